/* One case of a collective: its calls, each prepared, timed and checked in the same way. */
#ifndef VMB_COLLECTIVE_TRIAL_H
#define VMB_COLLECTIVE_TRIAL_H

#include "engine/blocks.h"
#include "engine/engine.h"
#include "run/message.h"
#include "user_ops/algebra.h"

struct vmb_trial {
    struct vmb_run *run;
    struct vmb_collective_state *state;
    const struct vmb_collective *collective;
    unsigned traits;
    const struct vmb_case *item;
    struct vmb_verdict *verdict;

    struct vmb_message message;      /* one block */
    uint64_t extent;                 /* the bytes of one element of its datatype */
    struct vmb_user_element element; /* `op` is NULL unless it is user-defined */

    struct vmb_place place;
    struct vmb_arrangement arrangement;
    struct vmb_arguments arguments;
    MPI_Request request;
    uint64_t calls; /* so far, which makes it the number of the next round */
};

/* Sets the arrangement and the arguments for a root. */
void vmb_trial_aim(struct vmb_trial *trial, int root);
/* Around all calls with one op: they create and free a persistent request. */
void vmb_trial_begin(struct vmb_trial *trial);
void vmb_trial_end(struct vmb_trial *trial);

/* The two halves of one call. */
static inline void vmb_trial_start(struct vmb_trial *trial)
{
    const struct vmb_buffer *input =
        trial->arrangement.sends_in_place ? &trial->state->receive : &trial->state->send;
    vmb_stage_out(input, 0, input->bytes);
    if (trial->arguments.form == VMB_PERSISTENT)
        MPI_Start(&trial->request);
    else
        trial->collective->call(&trial->arguments);
}

static inline void vmb_trial_complete(struct vmb_trial *trial)
{
    if (trial->arguments.form != VMB_BLOCKING)
        MPI_Wait(&trial->request, MPI_STATUS_IGNORE);
    vmb_stage_in(&trial->state->receive, 0, trial->state->receive.bytes);
}

/* Makes one call, and returns its seconds. */
typedef double vmb_timed_call(struct vmb_trial *trial, void *context, bool counts);

/* Warms up and times `call`, or the bare call if that is NULL. With -c it checks every one. */
void vmb_trial_time(struct vmb_trial *trial, vmb_timed_call *call, void *context,
                    struct vmb_timing *timing);
void vmb_trial_untimed_call(struct vmb_trial *trial);

#endif
