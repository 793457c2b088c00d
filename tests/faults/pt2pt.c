/* Point-to-point faults.
 *
 * In MPI_Send, MPI_Isend and MPI_Send_init:
 *   flip      one wrong bit in the message
 *   stale     the data of the first call that was struck, again and again
 *   short     the last element is left out
 *   scribble  the message is right, but one bit of the send buffer changes
 * In MPI_Recv, MPI_Irecv and MPI_Recv_init:
 *   drop      the message never reaches the buffer
 *   stray     one bit changes `amount` bytes into the buffer: in a hole, or past the end
 *   underrun  one bit changes just before the buffer
 *   overtake  (MPI_Irecv) this receive is posted after the next
 *   source, tag, count  (MPI_Recv) that part of the status is wrong */
#include "fault.h"

static const void *harm_send(struct fault fault, const void *buffer, int *count, MPI_Datatype type)
{
    static const void *first_struck;
    const size_t bytes = fault_extent(*count, type);
    if (fault_is(fault, "short"))
        --*count;
    if (fault_is(fault, "stale"))
        return first_struck ? first_struck : (first_struck = fault_copy(buffer, bytes));
    if (!fault_is(fault, "flip") && !fault_is(fault, "scribble"))
        return buffer;
    void *copy = fault_copy(buffer, bytes);
    fault_flip_bit(fault, fault_is(fault, "flip") ? copy : (void *)buffer, bytes);
    return copy;
}

static void *harm_receive(struct fault fault, void *buffer, int count, MPI_Datatype type)
{
    if (fault_is(fault, "stray"))
        ((unsigned char *)buffer)[fault.amount] ^= 1;
    if (fault_is(fault, "underrun"))
        ((unsigned char *)buffer)[-1] ^= 1;
    return fault_is(fault, "drop") ? fault_copy(buffer, fault_extent(count, type)) : buffer;
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    const struct fault fault = fault_begin("MPI_Send");
    buf = harm_send(fault, buf, &count, datatype);
    return fault_end(fault, PMPI_Send(buf, count, datatype, dest, tag, comm));
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    const struct fault fault = fault_begin("MPI_Isend");
    buf = harm_send(fault, buf, &count, datatype);
    return fault_end(fault, PMPI_Isend(buf, count, datatype, dest, tag, comm, request));
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request *request)
{
    const struct fault fault = fault_begin("MPI_Send_init");
    buf = harm_send(fault, buf, &count, datatype);
    return fault_end(fault, PMPI_Send_init(buf, count, datatype, dest, tag, comm, request));
}

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    const struct fault fault = fault_begin("MPI_Recv");
    buf = harm_receive(fault, buf, count, datatype);
    const int code = PMPI_Recv(buf, count, datatype, source, tag, comm, status);
    if (status != MPI_STATUS_IGNORE) {
        status->MPI_SOURCE += fault_is(fault, "source");
        status->MPI_TAG += fault_is(fault, "tag");
        if (fault_is(fault, "count"))
            PMPI_Status_set_elements(status, datatype, count - 1);
    }
    return fault_end(fault, code);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    static void *held_buffer;
    static MPI_Request *held_request;
    const struct fault fault = fault_begin("MPI_Irecv");
    if (fault_is(fault, "overtake") && !held_request) {
        held_buffer = buf;
        held_request = request;
        return MPI_SUCCESS;
    }
    buf = harm_receive(fault, buf, count, datatype);
    const int code = PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
    if (held_request)
        PMPI_Irecv(held_buffer, count, datatype, source, tag, comm, held_request);
    held_request = NULL;
    return fault_end(fault, code);
}

int MPI_Recv_init(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    const struct fault fault = fault_begin("MPI_Recv_init");
    buf = harm_receive(fault, buf, count, datatype);
    return fault_end(fault, PMPI_Recv_init(buf, count, datatype, source, tag, comm, request));
}
