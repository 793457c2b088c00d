/* As in an application that once failed: 2 GiB written collectively, then one more integer
 * through a view at their end. */
#include "offset_rows.h"

#include "base/activity.h"
#include "check/region.h"

#include <math.h>

struct piece {
    struct io_placement placement;
    struct io_payload payload;
};

static struct piece piece_between(const struct io_query *dense, uint64_t start, uint64_t end,
                                  int name)
{
    const struct vmb_pattern pattern =
        vmb_copy_pattern(vmb_type(VMB_TYPE_INT), dense->round, name, 0);
    return (struct piece){io_contiguous(start, end - start, 1),
                          {.pattern = pattern, .span = end - start}};
}

static struct piece share_of(const struct io_query *dense, int rank)
{
    const uint64_t ints = IO_DENSE_BYTES / sizeof(int),
                   ranks = (uint64_t)dense->file.context->comm->ranks;
    return piece_between(dense, ints * (uint64_t)rank / ranks * sizeof(int),
                         ints * ((uint64_t)rank + 1) / ranks * sizeof(int), rank);
}

static struct piece last_integer(const struct io_query *dense)
{
    return piece_between(dense, IO_DENSE_BYTES, IO_DENSE_BYTES + sizeof(int),
                         dense->file.context->comm->ranks);
}

uint64_t io_dense_footprint(uint64_t bytes, int ranks)
{
    return bytes / (uint64_t)ranks + sizeof(int);
}

static double write_piece(struct io_file *file, const struct piece *piece, bool has_data)
{
    struct vmb_buffer *buffer = io_file_buffers(file, IO_WRITE);
    const struct vmb_pattern *pattern = &piece->payload.pattern;
    const struct io_call call = {.direction = IO_WRITE,
                                 .mode = IO_COLLECTIVE,
                                 .buffer = buffer->mpi,
                                 .count = has_data ? piece->payload.span / sizeof(int) : 0,
                                 .datatype = MPI_INT};
    vmb_buffer_use(buffer, piece->payload.span);
    vmb_fill(vmb_whole(buffer, pattern->type), pattern);
    if (!io_file_set_view(file, piece->placement.of.offset, MPI_INT, MPI_INT, IO_NATIVE))
        return NAN;
    const double seconds = io_file_transfer(file, &call, call.count);
    io_file_check_pointer(file, IO_GET_POSITION, "file pointer after the call",
                          (int64_t)call.count);
    file->context->verdict->checked_calls++;
    io_file_sync(file); /* MPI leaves writes under two views unordered without it */
    return seconds;
}

void io_run_dense(void *self, uint64_t iterations)
{
    struct io_query *dense = self;
    const int rank = dense->file.context->comm->rank;
    const struct piece share = share_of(dense, rank), last = last_integer(dense);
    (void)iterations;
    dense->seconds = write_piece(&dense->file, &share, true);
    dense->seconds += write_piece(&dense->file, &last, rank == 0);
    io_file_close(&dense->file);
}

void io_verify_dense(void *self)
{
    struct io_query *dense = self;
    const struct vmb_comm *comm = dense->file.context->comm;
    struct vmb_verdict *verdict = dense->file.context->verdict;
    const struct piece last = last_integer(dense);
    const struct io_parts *parts = &dense->file.shared->parts;
    vmb_comm_barrier(comm);
    vmb_activity_call("the POSIX check");
    struct io_posix posix = io_file_visit(&dense->file);
    for (int i = 0; i < parts->count; i++) {
        const struct piece share = share_of(dense, parts->owner[i]);
        if (parts->owner[i] == 0) { /* who also wrote the last integer */
            vmb_check_number(verdict, "size of the file", (int64_t)last.placement.end,
                             (int64_t)io_posix_size(&posix));
            io_posix_check(&posix, &last.placement, 0, &last.payload, verdict);
        }
        io_posix_check(&posix, &share.placement, 0, &share.payload, verdict);
        vmb_activity_progress();
    }
    io_posix_close(&posix);
    io_file_blame(&dense->file, "MPI_File_write_all", 0);
}
