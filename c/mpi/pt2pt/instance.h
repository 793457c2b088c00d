/* One rank's end of a pair during one case: its buffers, its traffic and its checks. */
#pragma once

#include "pt2pt.h"

#include "mpi/message.h"

/* Every library has tags up to 32767. The reply takes that one, and window slots those below. */
#define PT2PT_REPLY_TAG 32767

/* The messages that go one way in an iteration. */
struct pt2pt_messages {
    int slots;
    int buffer_count; /* one for each slot, or one for all */
    struct vmb_buffer *buffer;
    MPI_Request *request;
    MPI_Status *status;
};

struct pt2pt_instance {
    const struct vmb_context *context;
    const struct pt2pt_operation *operation;
    MPI_Comm comm;
    struct vmb_message message;
    int peer;   /* MPI_PROC_NULL on a rank without a pair, which has no slots */
    bool leads; /* sends first, and holds the clock */
    bool is_persistent, prints_rate;
    struct pt2pt_messages out, in;
    unsigned char reply;
    struct vmb_round round;
};

static inline struct vmb_buffer *pt2pt_buffer(const struct pt2pt_messages *messages, int slot)
{
    return &messages->buffer[messages->buffer_count > 1 ? slot : 0];
}

/* MPI_Startall may start requests in any order, so only their tags can tell slots apart. The other
 * programs use one tag, and so check that messages do not overtake each other. */
static inline int pt2pt_tag(const struct pt2pt_instance *pair, int slot)
{
    return pair->is_persistent ? slot % PT2PT_REPLY_TAG : 0;
}

/* instance.c */
struct vmb_needs pt2pt_needs(const void *self, const struct vmb_context *context);
void pt2pt_create(void *self, const struct vmb_context *context, struct vmb_instance *instance);

/* traffic.c. The first two are for persistent programs. */
void pt2pt_create_requests(struct pt2pt_instance *pair);
void pt2pt_free_requests(struct pt2pt_instance *pair);
void pt2pt_run(void *self, uint64_t iterations);

/* check.c */
void pt2pt_prepare(void *self, struct vmb_round round);
void pt2pt_verify(void *self);
