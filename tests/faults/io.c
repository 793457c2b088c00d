/* MPI-IO faults. All but the last three strike writes and reads alike, so that reading back through
 * MPI would agree with a wrong write. io_shared.c and io_views.c have more.
 *
 *   narrow_signed, narrow_unsigned   a displacement, offset or size keeps 32 bits. A negative
 *                outcome is refused here, since OMPIO crashes on one
 *   drop         no data moves, yet the status has the full count
 *   short        one element less moves, and the status says so
 *   miscount     all data moves, yet the status has one element less
 *   flip         one bit of the data is wrong
 *   overrun      one more byte moves, past the end of the buffer and of the data in the file
 *   io_error, no_space   the call returns that error
 *   stuck        the file pointer is where it was before a call without an offset
 *   seeks        a call with an offset leaves the file pointer behind its data, or at `amount`
 *   never_empty  a call without data moves one byte
 *   no_negative  data before the address given is taken to start at that address
 *   least_count  a blocking collective takes the smallest count above 0 of any rank
 *   spoils_end   the end of a split collective changes its buffer
 *   extra        a write also leaves a byte at offset `amount`
 *   scribble     a write changes its buffer
 *   unshared     a write with an offset stays in its node's cache: see io_nodes.c */
#include "io.h"
#include "io_nodes.h"
#include "operands.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

MPI_Offset fault_narrowed(struct fault fault, MPI_Offset offset)
{
    if (fault_is(fault, "narrow_signed"))
        return (int32_t)offset;
    if (fault_is(fault, "narrow_unsigned"))
        return (uint32_t)offset;
    return offset;
}

int MPI_File_seek(MPI_File fh, MPI_Offset offset, int whence)
{
    const struct fault fault = fault_begin("MPI_File_seek");
    if (whence == MPI_SEEK_SET && fault_narrowed(fault, offset) < 0)
        return MPI_ERR_ARG;
    return fault_end(fault, PMPI_File_seek(fh, fault_narrowed(fault, offset), whence));
}

int MPI_File_set_size(MPI_File fh, MPI_Offset size)
{
    const struct fault fault = fault_begin("MPI_File_set_size");
    return fault_end(fault, PMPI_File_set_size(fh, fault_narrowed(fault, size)));
}

int MPI_File_sync(MPI_File fh)
{
    const struct fault fault = fault_begin("MPI_File_sync");
    return fault_end(fault, PMPI_File_sync(fh));
}

static int answer(struct fault fault, int code, MPI_Offset *number)
{
    *number = fault_narrowed(fault, *number);
    return fault_end(fault, code);
}

int MPI_File_get_size(MPI_File fh, MPI_Offset *size)
{
    const struct fault fault = fault_begin("MPI_File_get_size");
    return answer(fault, PMPI_File_get_size(fh, size), size);
}

int MPI_File_get_byte_offset(MPI_File fh, MPI_Offset offset, MPI_Offset *disp)
{
    const struct fault fault = fault_begin("MPI_File_get_byte_offset");
    return answer(fault, PMPI_File_get_byte_offset(fh, offset, disp), disp);
}

struct transfer {
    struct fault fault;
    bool writes;
    void *own_buffer, *buffer;
    int own_count, count;
    MPI_Datatype own_type, type;
    size_t bytes;
    MPI_Offset pointer; /* where the call is to leave it, or -1 */
};

static MPI_Aint bytes_before_address(MPI_Datatype type)
{
    MPI_Aint lower_bound = 0, extent = 0;
    PMPI_Type_get_true_extent(type, &lower_bound, &extent);
    return lower_bound < 0 ? -lower_bound : 0;
}

static int least_count(int own)
{
    int least = own > 0 ? own : INT_MAX;
    PMPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return own > 0 ? least : 0;
}

static struct transfer begin_transfer(const char *call, bool writes, const void *buffer, int count,
                                      MPI_Datatype type)
{
    const struct fault fault = fault_begin(call);
    void *own = (void *)buffer;
    const size_t bytes = fault_extent(count, type);
    struct transfer transfer = {fault, writes, own, own, count, count, type, type, bytes, -1};
    if (writes && fault.kind[0]) {
        fault_harm_copy(&buffer, count, type);
        transfer.buffer = (void *)buffer;
    }
    if (fault_is(fault, "drop"))
        transfer.count = 0;
    if (fault_is(fault, "short"))
        transfer.count--;
    if (fault_is(fault, "overrun")) {
        transfer.count = (int)bytes + 1;
        transfer.type = MPI_BYTE;
    }
    MPI_Count size = 0;
    PMPI_Type_size_x(type, &size);
    if (fault_is(fault, "never_empty") && count * size == 0) {
        transfer.count = 1;
        transfer.type = MPI_BYTE;
    }
    if (fault_is(fault, "no_negative"))
        transfer.buffer = (char *)own + bytes_before_address(type);
    if (fault_is(fault, "least_count") && strstr(call, "_all"))
        transfer.count = least_count(count);
    if (fault_is(fault, "flip") && writes) {
        transfer.buffer = fault_copy(buffer, bytes);
        fault_flip_bit(fault, transfer.buffer, bytes);
    }
    return transfer;
}

static void before_call_at_pointer(struct transfer *transfer, MPI_File file)
{
    if (fault_is(transfer->fault, "stuck"))
        PMPI_File_get_position(file, &transfer->pointer);
}

static void before_call_at(struct transfer *transfer, MPI_File file, MPI_Offset offset)
{
    const struct fault fault = transfer->fault;
    MPI_Offset position = 0;
    if (fault_is(fault, "seeks"))
        transfer->pointer = fault.amount >= 0 ? fault.amount : offset + (MPI_Offset)transfer->bytes;
    if (!fault_is(fault, "unshared") || !transfer->writes)
        return;
    PMPI_File_get_byte_offset(file, offset, &position);
    fault_write_to_node_cache(position, transfer->buffer, transfer->bytes);
    transfer->count = 0;
}

static int after_start(const struct transfer *transfer, MPI_File file, int code)
{
    if (transfer->pointer >= 0)
        PMPI_File_seek(file, transfer->pointer, MPI_SEEK_SET);
    return fault_end(transfer->fault, code);
}

static int end_transfer(const struct transfer *transfer, MPI_File file, MPI_Status *status,
                        int code)
{
    const struct fault fault = transfer->fault;
    if (fault_is(fault, "drop") || fault_is(fault, "overrun") || fault_is(fault, "unshared"))
        PMPI_Status_set_elements(status, transfer->own_type, transfer->own_count);
    if (fault_is(fault, "never_empty") && transfer->type != transfer->own_type)
        PMPI_Status_set_elements(status, MPI_BYTE, 0);
    if (fault_is(fault, "miscount"))
        PMPI_Status_set_elements(status, transfer->own_type, transfer->own_count - 1);
    if (fault_is(fault, transfer->writes ? "scribble" : "flip"))
        fault_flip_bit(fault, transfer->own_buffer, transfer->bytes);
    if (fault_is(fault, "extra") && transfer->writes)
        PMPI_File_write_at(file, fault.amount, "x", 1, MPI_BYTE, MPI_STATUS_IGNORE);
    if (fault_is(fault, "io_error"))
        return MPI_ERR_IO;
    return fault_is(fault, "no_space") ? MPI_ERR_NO_SPACE : after_start(transfer, file, code);
}

/* The blocking calls of one name, without and with an offset. */
#define WRAP_BLOCKING(verb, suffix, constant, writes)                                              \
    int MPI_File_##verb##suffix(MPI_File fh, constant void *buf, int count, MPI_Datatype datatype, \
                                MPI_Status *status)                                                \
    {                                                                                              \
        struct transfer t = begin_transfer(__func__, writes, buf, count, datatype);                \
        before_call_at_pointer(&t, fh);                                                            \
        return end_transfer(&t, fh, status,                                                        \
                            PMPI_File_##verb##suffix(fh, t.buffer, t.count, t.type, status));      \
    }                                                                                              \
    int MPI_File_##verb##_at##suffix(MPI_File fh, MPI_Offset offset, constant void *buf,           \
                                     int count, MPI_Datatype datatype, MPI_Status *status)         \
    {                                                                                              \
        struct transfer t = begin_transfer(__func__, writes, buf, count, datatype);                \
        before_call_at(&t, fh, offset);                                                            \
        if (fault_narrowed(t.fault, offset) < 0)                                                   \
            return MPI_ERR_ARG;                                                                    \
        return end_transfer(&t, fh, status,                                                        \
                            PMPI_File_##verb##_at##suffix(fh, fault_narrowed(t.fault, offset),     \
                                                          t.buffer, t.count, t.type, status));     \
    }

WRAP_BLOCKING(write, , const, true)
WRAP_BLOCKING(write, _all, const, true)
WRAP_BLOCKING(read, , , false)
WRAP_BLOCKING(read, _all, , false)

/* These take only the faults that need no status. */
#define WRAP_NONBLOCKING(verb, constant, writes)                                                   \
    int MPI_File_i##verb(MPI_File fh, constant void *buf, int count, MPI_Datatype datatype,        \
                         MPI_Request *request)                                                     \
    {                                                                                              \
        struct transfer t = begin_transfer(__func__, writes, buf, count, datatype);                \
        before_call_at_pointer(&t, fh);                                                            \
        return after_start(&t, fh, PMPI_File_i##verb(fh, t.buffer, t.count, t.type, request));     \
    }                                                                                              \
    int MPI_File_i##verb##_at(MPI_File fh, MPI_Offset offset, constant void *buf, int count,       \
                              MPI_Datatype datatype, MPI_Request *request)                         \
    {                                                                                              \
        struct transfer t = begin_transfer(__func__, writes, buf, count, datatype);                \
        before_call_at(&t, fh, offset);                                                            \
        if (fault_narrowed(t.fault, offset) < 0)                                                   \
            return MPI_ERR_ARG;                                                                    \
        return after_start(&t, fh,                                                                 \
                           PMPI_File_i##verb##_at(fh, fault_narrowed(t.fault, offset), t.buffer,   \
                                                  t.count, t.type, request));                      \
    }

WRAP_NONBLOCKING(write, const, true)
WRAP_NONBLOCKING(read, , false)

#define WRAP_END(name, constant)                                                                   \
    int MPI_File_##name##_end(MPI_File fh, constant void *buf, MPI_Status *status)                 \
    {                                                                                              \
        const struct fault fault = fault_begin(__func__);                                          \
        const int code = PMPI_File_##name##_end(fh, buf, status);                                  \
        if (fault_is(fault, "spoils_end"))                                                         \
            fault_flip_bit(fault, (void *)buf, 1);                                                 \
        return fault_end(fault, code);                                                             \
    }

WRAP_END(write_all, const)
WRAP_END(write_at_all, const)
WRAP_END(write_ordered, const)
WRAP_END(read_all, )
WRAP_END(read_at_all, )
WRAP_END(read_ordered, )
