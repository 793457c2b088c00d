/* MPI's point-to-point family, with the messages moved by NCCL or RCCL. */
#include "instance.h"
#include "library.h"

struct shared {
    struct pt2pt_settings pt2pt; /* first, since MPI's hooks get the same `self` */
    struct xccl_library library;
    void *reply;         /* a byte on the device */
    ncclDataType_t type; /* of the current case */
};

static const struct shared *shared_of(const struct pt2pt_instance *pair)
{
    return (const struct shared *)pair->shared;
}

static void queue_sends(const struct pt2pt_instance *pair)
{
    const struct shared *shared = shared_of(pair);
    for (int slot = 0; slot < pair->out.slots; slot++)
        xccl_require(ncclSend(pt2pt_buffer(&pair->out, slot)->mpi, pair->context->item->count,
                              shared->type, pair->peer, shared->library.comm,
                              shared->library.stream));
}

static void queue_receives(const struct pt2pt_instance *pair)
{
    const struct shared *shared = shared_of(pair);
    for (int slot = 0; slot < pair->in.slots; slot++)
        xccl_require(ncclRecv(pt2pt_buffer(&pair->in, slot)->mpi, pair->context->item->count,
                              shared->type, pair->peer, shared->library.comm,
                              shared->library.stream));
}

static void send_all(struct pt2pt_instance *pair)
{
    queue_sends(pair);
    xccl_wait(&shared_of(pair)->library);
    PT2PT_AT_MOMENT(pair, after_sending);
}

static void receive_all(struct pt2pt_instance *pair)
{
    PT2PT_AT_MOMENT(pair, before_receiving);
    queue_receives(pair);
    xccl_wait(&shared_of(pair)->library);
    PT2PT_AT_MOMENT(pair, after_receiving);
}

static void ping(struct pt2pt_instance *pair)
{
    send_all(pair);
    receive_all(pair);
}

static void pong(struct pt2pt_instance *pair)
{
    receive_all(pair);
    send_all(pair);
}

static void stream_out(struct pt2pt_instance *pair)
{
    const struct shared *shared = shared_of(pair);
    send_all(pair);
    xccl_require(ncclRecv(shared->reply, 1, ncclInt8, pair->peer, shared->library.comm,
                          shared->library.stream));
    xccl_wait(&shared->library);
}

static void stream_in(struct pt2pt_instance *pair)
{
    const struct shared *shared = shared_of(pair);
    receive_all(pair);
    xccl_require(ncclSend(shared->reply, 1, ncclInt8, pair->peer, shared->library.comm,
                          shared->library.stream));
    xccl_wait(&shared->library);
}

/* Outside a group, each rank's first call would block its stream. */
static void exchange(struct pt2pt_instance *pair)
{
    PT2PT_AT_MOMENT(pair, before_receiving);
    xccl_require(ncclGroupStart());
    queue_receives(pair);
    queue_sends(pair);
    xccl_require(ncclGroupEnd());
    xccl_wait(&shared_of(pair)->library);
    PT2PT_AT_MOMENT(pair, after_sending);
    PT2PT_AT_MOMENT(pair, after_receiving);
}

static const struct pt2pt_operation xccl_ping_pong = {ping, pong, .is_other_library = true};
static const struct pt2pt_operation xccl_stream = {stream_out, stream_in, .is_one_way = true,
                                                   .is_other_library = true};
static const struct pt2pt_operation xccl_exchange = {exchange, exchange, .is_other_library = true};

static bool open_shared(void *self, const struct vmb_plan *plan, const struct vmb_groups *groups,
                        struct vmb_error *error)
{
    struct shared *shared = self;
    (void)plan;
    shared->reply = vmb_gpu()->device->allocate(1, error);
    return xccl_open(&shared->library, &groups->own, error);
}

static void close_shared(void *self)
{
    struct shared *shared = self;
    xccl_close(&shared->library);
    if (shared->reply)
        vmb_gpu()->device->release(shared->reply);
}

static void create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    struct shared *shared = self;
    shared->type = xccl_type(context->item->type);
    pt2pt_create(self, context, instance);
}

static void print_heading(const void *self, const struct vmb_plan *plan, int ranks, bool is_first)
{
    (void)self, (void)ranks;
    if (!is_first)
        return;
    xccl_print_name();
    vmb_print_title(plan);
}

static const struct vmb_family family = {
    .name = "xccl-pt2pt",
    .options = pt2pt_options,
    .dimensions = pt2pt_dimensions,
    .size = sizeof(struct shared),
    .sides = VMB_HALVES,
    .plan = pt2pt_plan,
    .fit = pt2pt_fit,
    .open = open_shared,
    .close = close_shared,
    .describe = xccl_describe,
    .needs = pt2pt_needs,
    .create = create,
    .print_heading = print_heading,
};

#define PROGRAM(suffix, operation_name, stem, window)                                              \
    const struct vmb_program osu_xccl_##suffix = {.name = "osu_xccl_" #suffix,                     \
                                                  .counterpart = "osu_" #suffix,                   \
                                                  .title = XCCL_TITLE(stem),                       \
                                                  .call = "ncclSend/ncclRecv",                     \
                                                  .operation = #operation_name,                    \
                                                  .latency_title = "Latency (us)",                 \
                                                  .family = &family,                               \
                                                  .definition = &xccl_##operation_name,            \
                                                  .features = XCCL_FEATURES | (window),            \
                                                  .takes_type = xccl_takes_type,                   \
                                                  .fewest_ranks = 2,                               \
                                                  .most_ranks = 2,                                 \
                                                  .usual_largest_size = UINT64_C(4) << 20,         \
                                                  .defaults = (window) ? pt2pt_bandwidth_defaults  \
                                                                       : pt2pt_latency_defaults,   \
                                                  .hides_default_type = true}

PROGRAM(latency, ping_pong, "Latency", 0);
PROGRAM(bw, stream, "Bandwidth", VMB_HAS_WINDOW);
PROGRAM(bibw, exchange, "Bi-Directional Bandwidth", VMB_HAS_WINDOW);
