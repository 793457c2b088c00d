/* This rank's part in a call with a given root. */
#include "instance.h"

struct vmb_place collective_place(const struct vmb_context *context, int root, uint64_t count)
{
    const struct vmb_comm *comm = context->comm;
    const struct vmb_case *item = context->item;
    const unsigned traits = context->program->features;
    const bool may_be_in_place = !(traits & VMB_ROOTED) || comm->rank == root;
    /* The two groups' vectors must be equally long. */
    if (comm->first_group && (traits & VMB_REDUCES) && (traits & VMB_PERSONAL) &&
        !(traits & VMB_PEER_COUNTS))
        count -= count % vmb_shortest_even_split(comm->ranks, comm->first_group);
    return (struct vmb_place){.rank = comm->rank,
                              .ranks = comm->ranks,
                              .root = root,
                              .count = count,
                              .in_place =
                                  vmb_case_get(item, &vmb_in_place_dimension) && may_be_in_place,
                              .uneven = vmb_case_get(item, &vmb_uneven_dimension),
                              .has_empty_ranks = vmb_case_get(item, &vmb_empty_ranks_dimension),
                              .first_group = comm->first_group};
}

void collective_aim(struct collective_instance *call, int root)
{
    call->place = collective_place(call->context, root, call->units);
    vmb_arrangement_build(&call->arrangement, call->collective, &call->place,
                          &call->shared->topology.neighbors);
    vmb_buffer_use(&call->send.buffer, call->arrangement.send.extent * call->send.extent);
    vmb_buffer_use(&call->receive.buffer, call->arrangement.receive.extent * call->receive.extent);
    vmb_arguments_build(call);
}
