/* Point-to-point faults.
 *
 * In MPI_Send, MPI_Isend and MPI_Send_init:
 *   flip      one wrong bit in the message
 *   stale     the data of the first call that was struck, again and again
 *   short     the last element is left out
 *   scribble  the message is right, but one bit of the send buffer changes
 *   unread    the send is complete at once, though it has not read its buffer. A persistent one
 *             must be started by MPI_Startall
 *   one_comm  (not MPI_Send_init) every communicator is MPI_COMM_WORLD
 *   tag_bits  (not MPI_Send_init) the tag keeps its low `amount` bits
 * In MPI_Recv, MPI_Irecv and MPI_Recv_init:
 *   drop      the message never reaches the buffer
 *   extra     one bit changes `amount` bytes into the buffer: in a hole, or past the end
 *   underrun  one bit changes just before the buffer
 *   any_tag, any_source  the receive ignores that argument
 *   pad       (MPI_Recv) the part of the buffer that the message does not fill is zeroed
 *   full      (MPI_Recv) the status has the count that was posted
 *   tardy     (MPI_Recv) the data lands only in the next MPI_Send
 *   overtake  (MPI_Irecv) this receive is posted after the next
 *   source, tag, count  (MPI_Recv) that part of the status is wrong */
#include "fault.h"
#include "operands.h"

#include <string.h>

#define MOST_UNREAD_SENDS 64

/* The real sends behind idle persistent requests. */
static struct unread_send {
    const void *buffer;
    MPI_Request request;
    MPI_Datatype type;
    MPI_Comm comm;
    int count, dest, tag;
} unread[MOST_UNREAD_SENDS];

static struct {
    void *from, *to;
    size_t bytes;
} tardy;

static int send_unwatched(struct unread_send send)
{
    MPI_Request request;
    PMPI_Isend(send.buffer, send.count, send.type, send.dest, send.tag, send.comm, &request);
    return PMPI_Request_free(&request);
}

static void harm_address(struct fault fault, int *tag, MPI_Comm *comm)
{
    if (fault_is(fault, "one_comm"))
        *comm = MPI_COMM_WORLD;
    if (fault_is(fault, "tag_bits"))
        *tag &= (1 << fault.amount) - 1;
}

static void harm_match(struct fault fault, int *source, int *tag)
{
    if (fault_is(fault, "any_source"))
        *source = MPI_ANY_SOURCE;
    if (fault_is(fault, "any_tag"))
        *tag = MPI_ANY_TAG;
}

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
    if (fault_is(fault, "extra"))
        ((unsigned char *)buffer)[fault.amount] ^= 1;
    if (fault_is(fault, "underrun"))
        ((unsigned char *)buffer)[-1] ^= 1;
    return fault_is(fault, "drop") ? fault_copy(buffer, fault_extent(count, type)) : buffer;
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    const struct fault fault = fault_begin("MPI_Send");
    fault_harm_copy(&buf, count, datatype);
    buf = harm_send(fault, buf, &count, datatype);
    harm_address(fault, &tag, &comm);
    if (tardy.to)
        memcpy(tardy.to, tardy.from, tardy.bytes);
    tardy.to = NULL;
    if (fault_is(fault, "unread"))
        return send_unwatched(
            (struct unread_send){buf, MPI_REQUEST_NULL, datatype, comm, count, dest, tag});
    return fault_end(fault, PMPI_Send(buf, count, datatype, dest, tag, comm));
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    const struct fault fault = fault_begin("MPI_Isend");
    buf = harm_send(fault, buf, &count, datatype);
    harm_address(fault, &tag, &comm);
    *request = MPI_REQUEST_NULL;
    if (fault_is(fault, "unread"))
        return send_unwatched(
            (struct unread_send){buf, *request, datatype, comm, count, dest, tag});
    return fault_end(fault, PMPI_Isend(buf, count, datatype, dest, tag, comm, request));
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request *request)
{
    const struct fault fault = fault_begin("MPI_Send_init");
    buf = harm_send(fault, buf, &count, datatype);
    if (!fault_is(fault, "unread"))
        return fault_end(fault, PMPI_Send_init(buf, count, datatype, dest, tag, comm, request));
    PMPI_Send_init(buf, 0, datatype, MPI_PROC_NULL, tag, comm, request);
    unread[tag % MOST_UNREAD_SENDS] =
        (struct unread_send){buf, *request, datatype, comm, count, dest, tag};
    return MPI_SUCCESS;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libraries differ in them
int MPI_Startall(int count, MPI_Request requests[])
{
    for (int i = 0; i < count; i++) {
        for (struct unread_send *send = unread; send < unread + MOST_UNREAD_SENDS; send++) {
            if (send->buffer && send->request == requests[i])
                send_unwatched(*send);
        }
    }
    return PMPI_Startall(count, requests);
}

/* A later request may get the same handle. */
int MPI_Request_free(MPI_Request *request)
{
    for (struct unread_send *send = unread; send < unread + MOST_UNREAD_SENDS; send++) {
        if (send->request == *request)
            send->buffer = NULL;
    }
    return PMPI_Request_free(request);
}

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    const struct fault fault = fault_begin("MPI_Recv");
    buf = harm_receive(fault, buf, count, datatype);
    harm_match(fault, &source, &tag);
    if (fault_is(fault, "tardy")) {
        tardy.bytes = fault_extent(count, datatype);
        tardy.to = buf;
        buf = tardy.from = fault_copy(buf, tardy.bytes);
    }
    if (fault_is(fault, "pad"))
        memset(buf, 0, fault_extent(count, datatype));
    const int code = PMPI_Recv(buf, count, datatype, source, tag, comm, status);
    if (status != MPI_STATUS_IGNORE) {
        if (fault_is(fault, "full"))
            PMPI_Status_set_elements(status, datatype, count);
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
    harm_match(fault, &source, &tag);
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
    harm_match(fault, &source, &tag);
    return fault_end(fault, PMPI_Recv_init(buf, count, datatype, source, tag, comm, request));
}
