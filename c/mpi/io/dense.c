/* The report that this family began with: 2 GiB written collectively, then one more integer
 * through a view at their end. */
#include "offset_rows.h"

#include "check/region.h"
#include "run/watchdog.h"
#include "witness.h"

#include <math.h>

struct piece {
    struct io_placement placement;
    struct io_payload payload;
};

static struct piece piece_between(const struct vmb_run *run, uint64_t start, uint64_t end, int name)
{
    const struct vmb_pattern pattern =
        vmb_copy_pattern(vmb_type(VMB_TYPE_INT), vmb_round(run, 0), name, 0);
    return (struct piece){io_contiguous(start, end - start, 1), {pattern, end - start, NULL}};
}

static struct piece share_of(const struct vmb_run *run, int rank)
{
    const uint64_t ints = IO_DENSE_BYTES / sizeof(int), ranks = (uint64_t)run->job.ranks;
    return piece_between(run, ints * (uint64_t)rank / ranks * sizeof(int),
                         ints * ((uint64_t)rank + 1) / ranks * sizeof(int), rank);
}

static struct piece last_integer(const struct vmb_run *run)
{
    return piece_between(run, IO_DENSE_BYTES, IO_DENSE_BYTES + sizeof(int), run->job.ranks);
}

uint64_t io_dense_footprint(uint64_t bytes, int ranks)
{
    return bytes / (uint64_t)ranks + sizeof(int);
}

static double write_piece(struct io_file *file, const struct piece *piece, bool has_data)
{
    struct vmb_buffer *buffer = &((struct io_state *)file->run->state)->buffer;
    const struct vmb_pattern *pattern = &piece->payload.pattern;
    const struct io_call call = {.direction = IO_WRITE,
                                 .mode = IO_COLLECTIVE,
                                 .buffer = buffer->mpi,
                                 .count = has_data ? piece->payload.span / sizeof(int) : 0,
                                 .datatype = MPI_INT};
    vmb_buffer_use(buffer, piece->payload.span);
    vmb_fill(vmb_whole(buffer, pattern->type), pattern);
    if (!io_file_set_view(file, piece->placement.offset, MPI_INT, MPI_INT))
        return NAN;
    const double seconds = io_file_transfer(file, &call, call.count);
    file->verdict->checked_calls++;
    io_file_sync(file); /* MPI leaves writes under two views unordered without it */
    return seconds;
}

static void check_file(struct io_file *file)
{
    struct vmb_run *run = file->run;
    const struct piece last = last_integer(run);
    const struct piece share = share_of(run, (run->job.rank + 1) % run->job.ranks);
    vmb_job_barrier(&run->job);
    vmb_watchdog_call("the POSIX check");
    struct io_witness witness = io_witness_open(file->scratch, &run->error);
    if (run->job.rank == 0) {
        vmb_check_number(file->verdict, "size of the file", (int64_t)io_end(&last.placement),
                         (int64_t)io_witness_size(&witness));
        io_witness_check(&witness, &last.placement, 0, &last.payload, file->verdict);
    }
    io_witness_check(&witness, &share.placement, 0, &share.payload, file->verdict);
    io_witness_close(&witness);
    io_file_blame(file, "MPI_File_write_all", 0);
}

double io_run_dense(struct vmb_run *run, struct vmb_verdict *verdict)
{
    const struct piece share = share_of(run, run->job.rank), last = last_integer(run);
    struct io_file file;
    if (!io_file_open(&file, run, 0, verdict))
        return NAN;
    double seconds = write_piece(&file, &share, true);
    seconds += write_piece(&file, &last, run->job.rank == 0);
    io_file_close(&file);
    check_file(&file);
    return seconds;
}
