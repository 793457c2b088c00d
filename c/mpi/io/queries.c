/* Checks of the numbers that the library reports. The view counts in bytes throughout. */
#include "offset_rows.h"

#include "base/activity.h"
#include "check/region.h"
#include "mpi/handles.h"

#define INTS_IN_FILE 10 /* past the offset */
#define TAIL_BYTES ((int64_t)(INTS_IN_FILE * sizeof(int)))
#define SMALL_BLOCK_BYTES 16
#define GAP_BYTES 4096

static int64_t ask(struct io_query *query, enum io_question question, int64_t argument)
{
    vmb_activity_call(io_question_name(question));
    const double start = MPI_Wtime();
    const int code = query->file.binding->ask(query->file.handle, question, &argument);
    query->seconds = MPI_Wtime() - start;
    io_file_accept(&query->file, io_question_name(question), code);
    return argument;
}

static void expect(struct io_query *query, const char *call_name, const char *what,
                   int64_t expected, int64_t observed)
{
    vmb_check_number(query->file.context->verdict, what, expected, observed);
    io_file_blame(&query->file, call_name, 0);
    query->file.context->verdict->checked_calls++;
}

static void check_set_size(struct io_query *query)
{
    const struct vmb_comm *comm = query->file.context->comm;
    ask(query, IO_SET_SIZE, query->offset);
    io_file_sync(&query->file);
    vmb_comm_barrier(comm);
    struct io_posix posix = io_file_visit(&query->file);
    expect(query, "MPI_File_set_size", "size of the file", query->offset,
           (int64_t)io_posix_size(&posix));
    io_posix_close(&posix);
}

/* The row's time is that of the seek. */
static void check_shared_seek(struct io_query *query, enum io_whence whence, int64_t distance,
                              int64_t expected)
{
    static const char name[] = "MPI_File_seek_shared";
    struct io_file *file = &query->file;
    vmb_comm_barrier(file->context->comm); /* all have asked for the position before */
    vmb_activity_call(name);
    const double start = MPI_Wtime();
    const int code = file->binding->seek_shared(file->handle, distance, whence);
    const double seconds = MPI_Wtime() - start;
    io_file_accept(file, name, code);
    expect(query, name, "shared position after the seek", expected,
           ask(query, IO_GET_POSITION_SHARED, 0));
    query->seconds = seconds;
}

static void check_own_seek(struct io_query *query, enum io_whence whence, int64_t distance,
                           int64_t expected)
{
    struct io_file *file = &query->file;
    vmb_activity_call("MPI_File_seek");
    io_file_accept(file, "MPI_File_seek", file->binding->seek(file->handle, distance, whence));
    expect(query, "MPI_File_seek", "position after the seek", expected,
           ask(query, IO_GET_POSITION, 0));
}

typedef void seek_check(struct io_query *query, enum io_whence whence, int64_t distance,
                        int64_t expected);

static void check_seeks(struct io_query *query, seek_check *check_seek, enum io_whence whence)
{
    const int64_t offset = query->offset;
    if (whence == IO_FROM_START) {
        check_seek(query, whence, offset, offset);
    } else if (whence == IO_FROM_END) {
        check_seek(query, whence, 0, offset + TAIL_BYTES);
        check_seek(query, whence, -offset, TAIL_BYTES);
        check_seek(query, whence, -TAIL_BYTES, offset);
    } else {
        check_seek(query, whence, offset, offset);
        check_seek(query, whence, TAIL_BYTES, offset + TAIL_BYTES);
        check_seek(query, whence, -offset, TAIL_BYTES);
    }
}

/* Under a file type that shows the first `block` of every `extent` bytes. */
static void check_byte_offsets(struct io_query *query, int64_t block, int64_t extent)
{
    const int64_t displacement = 8;
    const int64_t positions[] = {1, block - 1, block, 2 * block + 3};
    MPI_Datatype data, filetype;
    if (block <= INT32_MAX)
        MPI_Type_contiguous((int)block, MPI_BYTE, &data);
    else
        data = vmb_large_contiguous_type(MPI_BYTE, (uint64_t)block);
    MPI_Type_create_resized(data, 0, (MPI_Aint)extent, &filetype);
    MPI_Type_commit(&filetype);
    const bool has_view =
        io_file_set_view(&query->file, displacement, MPI_BYTE, filetype, IO_NATIVE);
    for (size_t i = 0; has_view && i < VMB_LENGTH(positions); i++)
        expect(query, "MPI_File_get_byte_offset", "byte offset under a large file type",
               displacement + positions[i] / block * extent + positions[i] % block,
               ask(query, IO_GET_BYTE_OFFSET, positions[i]));
    MPI_Type_free(&filetype);
    MPI_Type_free(&data);
}

static void check_count_at_end(struct io_query *query, enum io_mode mode)
{
    struct io_file *file = &query->file;
    const struct vmb_comm *comm = file->context->comm;
    struct vmb_buffer *buffer = io_file_buffers(file, IO_READ);
    const struct vmb_type *type = vmb_type(VMB_TYPE_INT);
    const struct io_payload tail = {.pattern = vmb_copy_pattern(type, query->round, 0, 0),
                                    .span = TAIL_BYTES};
    const struct vmb_pattern poison = vmb_poison_for(tail.pattern);
    if (comm->rank == 0) {
        const struct io_placement placement = io_contiguous((uint64_t)query->offset, TAIL_BYTES, 1);
        struct io_posix posix = io_file_visit(file);
        io_posix_write(&posix, &placement, 0, &tail);
        io_posix_close(&posix);
    }
    vmb_comm_barrier(comm);
    io_file_sync(file);
    vmb_buffer_use(buffer, IO_QUERY_INTS * sizeof(int));
    vmb_fill(vmb_whole(buffer, type), &poison);

    const struct io_call call = {
        IO_READ, mode, IO_EXPLICIT_OFFSET, query->offset, buffer->mpi, IO_QUERY_INTS, MPI_INT};
    query->seconds = io_file_transfer(file, &call, INTS_IN_FILE);
    vmb_stage_in(buffer, 0, buffer->bytes);
    vmb_check((struct vmb_region){.buffer = buffer, .count = INTS_IN_FILE}, &tail.pattern,
              "read buffer", file->context->verdict);
    vmb_check_guards(buffer, "read buffer", file->context->verdict);
    io_file_blame(file, io_call_name(&call), 0);
    file->context->verdict->checked_calls++;
}

const struct vmb_skip *io_query_skip(enum io_query_kind kind, uint64_t offset)
{
    static const struct vmb_skip out_of_range = {
        VMB_QUERY_OFFSET, "the file types of this query take an offset from 16 to 2^40"};
    const bool has_filetype = kind == IO_QUERY_LARGE_EXTENT || kind == IO_QUERY_LARGE_BLOCK;
    if (has_filetype && (offset < SMALL_BLOCK_BYTES || offset > UINT64_C(1) << 40))
        return &out_of_range;
    return NULL;
}

uint64_t io_query_file_size(uint64_t offset)
{
    return offset + TAIL_BYTES;
}

void io_run_query(void *self, uint64_t iterations)
{
    struct io_query *query = self;
    const enum io_query_kind which = query->kind;
    (void)iterations;
    switch (which) {
    case IO_QUERY_GET_SIZE:
        expect(query, "MPI_File_get_size", "reported size", query->offset + TAIL_BYTES,
               ask(query, IO_GET_SIZE, 0));
        break;
    case IO_QUERY_SET_SIZE:
        check_set_size(query);
        break;
    case IO_QUERY_SEEK_SET:
    case IO_QUERY_SEEK_CUR:
    case IO_QUERY_SEEK_END:
        check_seeks(query, check_own_seek, (enum io_whence)(which - IO_QUERY_SEEK_SET));
        break;
    case IO_QUERY_SHARED_SET:
    case IO_QUERY_SHARED_CUR:
    case IO_QUERY_SHARED_END:
        check_seeks(query, check_shared_seek, (enum io_whence)(which - IO_QUERY_SHARED_SET));
        break;
    case IO_QUERY_LARGE_EXTENT:
        check_byte_offsets(query, SMALL_BLOCK_BYTES, query->offset);
        break;
    case IO_QUERY_LARGE_BLOCK:
        check_byte_offsets(query, query->offset, query->offset + GAP_BYTES);
        break;
    case IO_QUERY_COUNT:
    case IO_QUERY_COUNT_COLLECTIVE:
    case IO_QUERY_COUNT_NONBLOCKING:
        check_count_at_end(query, (enum io_mode)(which - IO_QUERY_COUNT));
        break;
    case IO_DENSE:
        break;
    }
}
