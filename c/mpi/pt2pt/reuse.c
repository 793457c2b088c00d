/* Rounds that take MPI at its word: a send buffer is overwritten as soon as its send is complete,
 * and a receive buffer is compared as soon as its receive is. */
#include "instance.h"

#include "base/sizes.h"

/* A late receiver makes sure that a send which completes too early has not moved its data yet. */
enum lateness {
    NOBODY_IS_LATE,
    FOLLOWER_IS_LATE,
    LEADER_IS_LATE,
    LATENESSES
};

static void be_late_in_turn(struct pt2pt_instance *pair)
{
    if (pair->turn % LATENESSES == (pair->leads ? LEADER_IS_LATE : FOLLOWER_IS_LATE))
        pt2pt_linger();
}

static uint64_t count_rounds(void *self, const struct vmb_passes *earlier)
{
    struct pt2pt_instance *pair = self;
    const struct vmb_case *item = pair->context->item;
    (void)earlier;
    pair->turn = 0;
    return vmb_max(LATENESSES, vmb_rounds_for_copy(item->type, item->count));
}

static void run(void *self, uint64_t iterations)
{
    static const struct pt2pt_moments at_once = {.before_receiving = be_late_in_turn,
                                                 .after_receiving = pt2pt_check_received,
                                                 .after_sending = pt2pt_overwrite_sent,
                                                 .after_receiving_one = pt2pt_check_slot,
                                                 .after_sending_one = pt2pt_overwrite_slot};
    struct pt2pt_instance *pair = self;
    pair->moments = &at_once;
    pt2pt_run(pair, iterations);
    pair->moments = NULL;
    pair->turn++;
}

const struct vmb_pass pt2pt_reuse_pass = {.enter = count_rounds,
                                          .prepare = pt2pt_prepare,
                                          .run = run,
                                          .verify = pt2pt_verify,
                                          .runs_alone = true};
