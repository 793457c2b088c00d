#include "transfer.h"

#include "base/heap.h"
#include "check/region.h"
#include "run/handles.h"
#include "run/watchdog.h"
#include "witness.h"

#include <math.h>
#include <stdlib.h>

struct series {
    struct vmb_run *run;
    const struct io_transfer *transfer;
    const struct vmb_buffer *buffer;
    struct io_file file;
    struct io_call call;
    struct io_aliases aliases;
    const struct vmb_layout *order; /* the layout with its segments as the file gets them */
    uint64_t round;
    double slowest_seconds; /* summed over the calls that count */
};

const char *io_message_open(const struct vmb_run *run, const struct vmb_case *item,
                            struct vmb_message *message)
{
    const struct io_operation *operation = run->program->operation;
    const char *skipped = vmb_message_open(run, item, message);
    if (!skipped && !operation->binding->takes_large_counts)
        vmb_message_fit_int(message);
    return skipped;
}

uint64_t io_file_bytes(const struct vmb_type *type, uint64_t payload)
{
    return payload / type->size * io_packed_size(type);
}

static struct io_payload payload_of(const struct series *series, int rank)
{
    const struct io_transfer *transfer = series->transfer;
    const struct vmb_round round = vmb_round(series->run, series->round);
    return (struct io_payload){
        vmb_copy_pattern(transfer->item->type, round, rank, (int)series->call.direction),
        transfer->message->span, series->order};
}

/* A rank's part of the file is written and checked by another, so that it must get there. */
static int neighbor(const struct series *series)
{
    return (series->run->job.rank + 1) % series->run->job.ranks;
}

static void lay_out_file(struct series *series)
{
    const struct io_placement *placement = &series->transfer->placement;
    struct vmb_run *run = series->run;
    struct io_payload payload = payload_of(series, neighbor(series));
    if (series->call.direction == IO_WRITE)
        payload.pattern = vmb_poison_for(payload.pattern);
    vmb_watchdog_call("the POSIX writes");
    struct io_witness witness = io_witness_open(series->file.scratch, &run->error);
    io_witness_write(&witness, placement, (uint64_t)neighbor(series), &payload);
    if (run->job.rank == 0)
        io_witness_guard(&witness, placement);
    io_witness_close(&witness);
    vmb_job_barrier(&run->job);
    io_file_sync(&series->file);
}

/* The first write extends an empty file. Later ones replace poison between guards. */
static bool is_laid_out(const struct series *series)
{
    return series->call.direction == IO_READ || series->round > 0;
}

static void prepare(struct series *series)
{
    const struct vmb_pattern own = payload_of(series, series->run->job.rank).pattern;
    const struct vmb_pattern start = series->call.direction == IO_WRITE ? own : vmb_poison_for(own);
    vmb_fill(vmb_whole(series->buffer, own.type), &start);
    if (is_laid_out(series))
        lay_out_file(series);
}

static void check_write(struct series *series)
{
    const struct io_placement *placement = &series->transfer->placement;
    struct vmb_run *run = series->run;
    struct vmb_verdict *verdict = series->file.verdict;
    const struct io_payload own = payload_of(series, run->job.rank);
    const struct io_payload other = payload_of(series, neighbor(series));
    vmb_watchdog_call("the POSIX check");
    struct io_witness witness = io_witness_open(series->file.scratch, &run->error);
    if (run->job.rank == 0)
        io_witness_check_rest(&witness, placement, &series->aliases, is_laid_out(series), &own,
                              verdict);
    io_witness_check(&witness, placement, (uint64_t)neighbor(series), &other, verdict);
    io_witness_close(&witness);
    vmb_check(vmb_whole(series->buffer, own.pattern.type), &own.pattern, "write buffer", verdict);
    vmb_check_guards(series->buffer, "write buffer", verdict);
}

static void check_read(struct series *series)
{
    const struct io_payload own = payload_of(series, series->run->job.rank);
    const struct vmb_pattern poison = vmb_poison_for(own.pattern);
    vmb_check_with_holes(vmb_whole(series->buffer, own.pattern.type), &own.pattern,
                         series->transfer->message->layout, &poison, "read buffer",
                         series->file.verdict);
    vmb_check_guards(series->buffer, "read buffer", series->file.verdict);
}

static double time_call(struct series *series)
{
    struct io_file *file = &series->file;
    const struct io_binding *binding = file->binding;
    const struct io_settings *settings = series->run->state;
    const bool writes = series->call.direction == IO_WRITE;
    struct io_call call = series->call;
    union io_status status = {0};
    int seek_code = MPI_SUCCESS, sync_code = MPI_SUCCESS;

    vmb_watchdog_call(io_call_name(&call));
    vmb_job_barrier(&series->run->job);
    const double start = MPI_Wtime();
    if (writes)
        vmb_stage_out(series->buffer, 0, series->buffer->bytes);
    else if (settings->sync)
        sync_code = binding->sync(file->handle);
    if (!call.has_offset)
        seek_code = binding->seek(file->handle, call.offset, IO_FROM_START);
    if (seek_code != MPI_SUCCESS)
        call.count = 0; /* other ranks may be waiting in the call */
    const int code = binding->transfer(file->handle, &call, &status);
    if (!writes)
        vmb_stage_in(series->buffer, 0, series->buffer->bytes);
    else if (settings->sync)
        sync_code = binding->sync(file->handle);
    const double seconds = MPI_Wtime() - start;

    io_file_accept(file, "MPI_File_seek", seek_code);
    io_file_judge(file, &call, code, &status, call.count);
    io_file_accept(file, "MPI_File_sync", sync_code);
    return seconds;
}

static double run_round(struct series *series, bool counts)
{
    const struct io_settings *settings = series->run->state;
    const bool checks = series->run->settings.check.enabled;
    const bool writes = series->call.direction == IO_WRITE;
    if (checks || series->round == 0)
        prepare(series);
    const double seconds = time_call(series);
    if (checks && writes && !settings->sync)
        io_file_sync(&series->file);
    /* Also the barrier after which every rank's write is in the file. */
    const double slowest = vmb_job_reduce(&series->run->job, seconds, MPI_MAX);
    if (counts)
        series->slowest_seconds += slowest;
    if (checks) {
        (writes ? check_write : check_read)(series);
        io_file_blame(&series->file, io_call_name(&series->call), series->round);
        series->file.verdict->checked_calls++;
    }
    series->round++;
    return seconds;
}

static double run_iterations(void *context, uint64_t iterations, bool counts)
{
    struct series *series = context;
    const struct vmb_settings *settings = &series->run->settings;
    double seconds = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        for (uint64_t j = 0; settings->check.enabled && j < settings->validation_warmup; j++)
            run_round(series, false);
        seconds += run_round(series, counts);
    }
    return seconds;
}

static MPI_Datatype strided_filetype(const struct io_placement *placement, uint64_t lead)
{
    const int length = (int)placement->block;
    const MPI_Aint start = (MPI_Aint)lead;
    MPI_Datatype block, tile;
    MPI_Type_create_hindexed(1, &length, &start, MPI_BYTE, &block);
    MPI_Type_create_resized(block, 0, (MPI_Aint)(placement->block * placement->slots), &tile);
    MPI_Type_commit(&tile);
    MPI_Type_free(&block);
    return tile;
}

static bool set_view(struct series *series)
{
    const struct io_transfer *transfer = series->transfer;
    const struct io_placement *placement = &transfer->placement;
    const enum io_access access = transfer->variant->access;
    const struct vmb_type *unit =
        transfer->variant->etype == IO_ELEMENTS ? transfer->item->type : vmb_type(VMB_TYPE_BYTE);
    const struct io_address address =
        io_address(placement, (uint64_t)series->run->job.rank, access, unit->size);
    series->aliases = io_aliases(placement, access, unit->size);
    series->call.has_offset = access != IO_SEEK;
    series->call.offset = (int64_t)address.offset;

    MPI_Datatype etype = vmb_mpi_type(unit);
    MPI_Datatype filetype = placement->strided ? strided_filetype(placement, address.lead) : etype;
    const bool worked = io_file_set_view(&series->file, address.displacement, etype, filetype);
    if (placement->strided)
        MPI_Type_free(&filetype);
    return worked;
}

/* Only an indexed type can have its blocks out of order. NULL for any other. */
static struct vmb_segment *indexed_segments(const struct vmb_derived *derived, uint64_t element)
{
    if (derived->kind != VMB_DERIVED_INDEXED)
        return NULL;
    const struct vmb_pair_list *entries = &derived->entries;
    struct vmb_segment *segments = vmb_allocate(entries->count, sizeof *segments);
    for (size_t i = 0; i < entries->count; i++)
        segments[i] = (struct vmb_segment){entries->pair[i].first * element,
                                           entries->pair[i].second * element};
    return segments;
}

static double time_direction(struct series series, enum io_direction direction,
                             struct vmb_timing *timing)
{
    const struct vmb_loop loop = {
        .context = &series, .run = run_iterations, .times_each_call = true};
    series.call.direction = direction;
    vmb_time(series.run, series.transfer->item->size, &loop, timing);
    return series.slowest_seconds / (double)timing->iterations;
}

double io_time_transfers(struct vmb_run *run, const struct io_transfer *transfer,
                         struct vmb_timing *const timing[2], struct vmb_verdict *verdict)
{
    struct vmb_buffer *buffer = &((struct io_state *)run->state)->buffer;
    const struct vmb_message *message = transfer->message;
    const struct vmb_derived *derived = &run->settings.derived;
    struct vmb_segment *segments = indexed_segments(derived, transfer->item->type->size);
    const struct vmb_layout indexed = {.count = derived->entries.count, .list = segments};
    struct series series = {.run = run,
                            .transfer = transfer,
                            .buffer = buffer,
                            .order = segments ? &indexed : message->layout,
                            .call = {.mode = transfer->variant->mode,
                                     .buffer = buffer->mpi,
                                     .count = message->count,
                                     .datatype = message->datatype}};
    vmb_buffer_use(buffer, message->span);
    const bool is_open = io_file_open(&series.file, run, 0, verdict);
    const bool has_view = is_open && set_view(&series);
    double slowest = NAN;
    for (enum io_direction direction = IO_WRITE; direction <= IO_READ; direction++) {
        if (timing[direction] && has_view)
            slowest = time_direction(series, direction, timing[direction]);
        else if (timing[direction])
            timing[direction]->seconds = NAN;
    }
    if (is_open)
        io_file_close(&series.file);
    free(segments);
    return slowest;
}
