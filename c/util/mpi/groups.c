#include "mpi/groups.h"

#include "base/activity.h"

#include <time.h>

#define IDLE_NAP 2000000 /* nanoseconds */
#define BRIDGE_TAG 1

/* Only a group's first rank counts it. */
static void count_groups(struct vmb_groups *groups)
{
    const struct vmb_comm *world = groups->world, *own = &groups->own;
    const int is_first = groups->is_active && own->rank == 0;
    groups->sizes = (struct vmb_group_sizes){
        .count = (int)vmb_comm_sum(world, is_first),
        .smallest = (int)-vmb_comm_max(world, groups->is_active ? -own->ranks : -world->ranks),
        .largest = (int)vmb_comm_max(world, groups->is_active ? own->ranks : 0)};
    PMPI_Scan(&is_first, &groups->number, 1, MPI_INT, MPI_SUM, world->harness);
    groups->number--;
    if (groups->is_active)
        vmb_comm_broadcast(own, &groups->number, sizeof groups->number, 0);
}

static MPI_Comm split(const struct vmb_comm *world, int colour, int key)
{
    MPI_Comm comm;
    vmb_activity_call("MPI_Comm_split");
    MPI_Comm_split(world->tested, colour, key, &comm);
    return comm;
}

static MPI_Comm of_node(const struct vmb_comm *world)
{
    MPI_Comm comm;
    vmb_activity_call("MPI_Comm_split_type");
    MPI_Comm_split_type(world->tested, MPI_COMM_TYPE_SHARED, world->rank, MPI_INFO_NULL, &comm);
    return comm;
}

static MPI_Comm of_leaders(const struct vmb_comm *world)
{
    MPI_Comm node = of_node(world);
    int rank_in_node = 0;
    PMPI_Comm_rank(node, &rank_in_node);
    MPI_Comm_free(&node);
    return split(world, rank_in_node == 0 ? 0 : MPI_UNDEFINED, world->rank);
}

static MPI_Comm intra_communicator(const struct vmb_comm_choice *choice,
                                   const struct vmb_comm *world)
{
    MPI_Comm comm = MPI_COMM_NULL;
    switch (choice->kind) {
    case VMB_COMM_REVERSED:
        return split(world, 0, -world->rank);
    case VMB_COMM_SPLIT:
        return split(world, (int)((int64_t)world->rank * choice->number / world->ranks),
                     world->rank);
    case VMB_COMM_STRIDED:
        return split(world, world->rank % choice->number, world->rank);
    case VMB_COMM_NODE:
        return of_node(world);
    case VMB_COMM_LEADERS:
        return of_leaders(world);
    default:
        vmb_activity_call("MPI_Comm_dup");
        MPI_Comm_dup(world->tested, &comm);
        return comm;
    }
}

static struct vmb_comm inter_communicator(const struct vmb_comm *world, int first_group)
{
    const bool is_second = world->rank >= first_group;
    struct vmb_comm comm = {.rank = world->rank, .ranks = world->ranks, .first_group = first_group};
    MPI_Comm local = split(world, is_second, world->rank);
    vmb_activity_call("MPI_Intercomm_create");
    MPI_Intercomm_create(local, 0, world->tested, is_second ? 0 : first_group, BRIDGE_TAG,
                         &comm.tested);
    MPI_Comm_free(&local);
    PMPI_Comm_dup(world->harness, &comm.harness);
    return comm;
}

void vmb_groups_open(struct vmb_groups *groups, const struct vmb_comm_choice *choice,
                     const struct vmb_comm *world)
{
    *groups = (struct vmb_groups){.world = world,
                                  .sizes = {1, world->ranks, world->ranks},
                                  .is_active = true,
                                  .own = *world,
                                  .everyone = *world};
    if (choice->kind == VMB_COMM_INTER) {
        groups->own = inter_communicator(world, vmb_first_group(choice, world->ranks));
    } else if (choice->kind != VMB_COMM_WORLD) {
        MPI_Comm tested = intra_communicator(choice, world);
        groups->is_active = tested != MPI_COMM_NULL;
        if (groups->is_active)
            groups->own = vmb_comm_of(tested);
        count_groups(groups);
        if (choice->kind == VMB_COMM_LEADERS)
            groups->everyone = groups->own;
        else if (groups->sizes.count == 1)
            groups->everyone.tested = tested; /* to line up on */
    }
    vmb_activity_call("set-up");
}

void vmb_groups_rejoin(const struct vmb_groups *groups)
{
    const struct vmb_group_sizes *sizes = &groups->sizes;
    if (sizes->count > 1 || sizes->largest == groups->world->ranks)
        return;
    MPI_Request request;
    PMPI_Ibarrier(groups->world->harness, &request);
    for (int has_ended = 0; !has_ended; PMPI_Test(&request, &has_ended, MPI_STATUS_IGNORE)) {
        nanosleep(&(struct timespec){.tv_nsec = IDLE_NAP}, NULL);
        if (!groups->is_active)
            vmb_activity_progress(); /* the active ranks have deadlines of their own */
    }
}

void vmb_groups_close(struct vmb_groups *groups)
{
    if (!groups->is_active || groups->own.tested == groups->world->tested)
        return;
    MPI_Comm_free(&groups->own.tested);
    PMPI_Comm_free(&groups->own.harness);
}
