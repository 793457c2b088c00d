/* The MPI calls under test. */
#include "link.h"

#include <limits.h>

/* Calls `function` on the message of one slot. The arguments after the communicator follow. */
#define WITH_COUNT(function, count, link, lane, slot, ...)                                         \
    function(pt2pt_buffer(lane, slot)->mpi, count, (link)->message.datatype, (link)->peer,         \
             pt2pt_tag(link, slot), __VA_ARGS__)
#ifdef HAVE_MPI_PUT_C
#define ON_SLOT(function, link, ...)                                                               \
    ((link)->message.count > INT_MAX                                                               \
         ? WITH_COUNT(function##_c, (MPI_Count)(link)->message.count, link, __VA_ARGS__)           \
         : WITH_COUNT(function, (int)(link)->message.count, link, __VA_ARGS__))
#else
#define ON_SLOT(function, link, ...)                                                               \
    WITH_COUNT(function, (int)(link)->message.count, link, __VA_ARGS__)
#endif

void pt2pt_create_requests(struct pt2pt_link *link)
{
    MPI_Comm comm = link->run->job.comm;
    if (!link->operation->persistent)
        return;
    for (int slot = 0; slot < link->out.slots; slot++)
        ON_SLOT(MPI_Send_init, link, &link->out, slot, comm, &link->out.request[slot]);
    for (int slot = 0; slot < link->in.slots; slot++)
        ON_SLOT(MPI_Recv_init, link, &link->in, slot, comm, &link->in.request[slot]);
}

void pt2pt_free_requests(struct pt2pt_link *link)
{
    if (!link->operation->persistent)
        return;
    for (int slot = 0; slot < link->out.slots; slot++)
        MPI_Request_free(&link->out.request[slot]);
    for (int slot = 0; slot < link->in.slots; slot++)
        MPI_Request_free(&link->in.request[slot]);
}

static void start_and_wait(struct pt2pt_lane *lane)
{
    MPI_Start(lane->request);
    MPI_Wait(lane->request, lane->status);
}

static void send_one(struct pt2pt_link *link)
{
    vmb_stage_out(link->out.buffer, 0, link->message.span);
    if (link->operation->persistent)
        start_and_wait(&link->out);
    else
        ON_SLOT(MPI_Send, link, &link->out, 0, link->run->job.comm);
}

static void receive_one(struct pt2pt_link *link)
{
    if (link->operation->persistent)
        start_and_wait(&link->in);
    else
        ON_SLOT(MPI_Recv, link, &link->in, 0, link->run->job.comm, link->in.status);
    vmb_stage_in(link->in.buffer, 0, link->message.span);
}

static void start_sends(struct pt2pt_link *link)
{
    struct pt2pt_lane *out = &link->out;
    /* Before any send starts, since slots may share a buffer. */
    for (int slot = 0; out->buffer->mpi != out->buffer->data && slot < out->slots; slot++)
        vmb_stage_out(pt2pt_buffer(out, slot), 0, link->message.span);
    if (link->operation->persistent) {
        MPI_Startall(out->slots, out->request);
        return;
    }
    for (int slot = 0; slot < out->slots; slot++)
        ON_SLOT(MPI_Isend, link, out, slot, link->run->job.comm, &out->request[slot]);
}

static void finish_sends(struct pt2pt_link *link)
{
    MPI_Waitall(link->out.slots, link->out.request, link->out.status);
}

static void start_receives(struct pt2pt_link *link)
{
    struct pt2pt_lane *in = &link->in;
    if (link->operation->persistent) {
        MPI_Startall(in->slots, in->request);
        return;
    }
    for (int slot = 0; slot < in->slots; slot++)
        ON_SLOT(MPI_Irecv, link, in, slot, link->run->job.comm, &in->request[slot]);
}

static void finish_receives(struct pt2pt_link *link)
{
    struct pt2pt_lane *in = &link->in;
    MPI_Waitall(in->slots, in->request, in->status);
    for (int slot = 0; in->buffer->mpi != in->buffer->data && slot < in->slots; slot++)
        vmb_stage_in(pt2pt_buffer(in, slot), 0, link->message.span);
}

static void ping(struct pt2pt_link *link)
{
    send_one(link);
    receive_one(link);
}

static void pong(struct pt2pt_link *link)
{
    receive_one(link);
    send_one(link);
}

static void stream_out(struct pt2pt_link *link)
{
    start_sends(link);
    finish_sends(link);
    MPI_Recv(&link->reply, 1, MPI_BYTE, link->peer, PT2PT_REPLY_TAG, link->run->job.comm,
             MPI_STATUS_IGNORE);
}

static void stream_in(struct pt2pt_link *link)
{
    start_receives(link);
    finish_receives(link);
    MPI_Send(&link->reply, 1, MPI_BYTE, link->peer, PT2PT_REPLY_TAG, link->run->job.comm);
}

static void exchange(struct pt2pt_link *link)
{
    start_receives(link);
    start_sends(link);
    finish_sends(link);
    finish_receives(link);
}

double pt2pt_time_iterations(struct pt2pt_link *link, uint64_t iterations)
{
    typedef void iteration(struct pt2pt_link *);
    static iteration *const following_and_leading[][2] = {
        [PT2PT_PING_PONG] = {pong, ping},
        [PT2PT_STREAM] = {stream_in, stream_out},
        [PT2PT_EXCHANGE] = {exchange, exchange},
    };
    if (link->peer == MPI_PROC_NULL)
        return 0;
    iteration *const iterate = following_and_leading[link->operation->traffic][link->leads];
    const double start = MPI_Wtime();
    for (uint64_t i = 0; i < iterations; i++)
        iterate(link);
    return MPI_Wtime() - start;
}
