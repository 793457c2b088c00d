/* One rank's end of a pair during one case: its buffers, its traffic and its checks. */
#ifndef VMB_PT2PT_LINK_H
#define VMB_PT2PT_LINK_H

#include "pt2pt.h"

#include "run/message.h"

/* Every library has tags up to 32767. The reply takes that one, and window slots those below. */
#define PT2PT_REPLY_TAG 32767

/* The messages that go one way in an iteration. */
struct pt2pt_lane {
    int slots;
    int buffer_count; /* one for each slot, or one for all */
    struct vmb_buffer *buffer;
    MPI_Request *request;
    MPI_Status *status;
};

struct pt2pt_link {
    struct vmb_run *run;
    const struct pt2pt_operation *operation;
    const struct vmb_type *type;
    struct vmb_message message;
    int peer;   /* MPI_PROC_NULL on a rank without a pair, whose lanes are empty */
    bool leads; /* sends first, and holds the clock */
    struct pt2pt_lane out, in;
    unsigned char reply;
    uint64_t round;
    struct vmb_verdict *verdict;
};

static inline struct vmb_buffer *pt2pt_buffer(const struct pt2pt_lane *lane, int slot)
{
    return &lane->buffer[lane->buffer_count > 1 ? slot : 0];
}

/* MPI_Startall may start requests in any order, so only their tags can tell slots apart. The other
 * programs use one tag, and so check that messages do not overtake each other. */
static inline int pt2pt_tag(const struct pt2pt_link *link, int slot)
{
    return link->operation->persistent ? slot % PT2PT_REPLY_TAG : 0;
}

/* link.c. The outline has everything but memory and the message. */
struct pt2pt_link pt2pt_outline(const struct vmb_run *run, int window);
uint64_t pt2pt_link_bytes(const struct pt2pt_link *outline, uint64_t size);
void pt2pt_link_allocate(struct pt2pt_link *link);
void pt2pt_link_release(struct pt2pt_link *link);

/* traffic.c. The first two do nothing unless the program is persistent. */
void pt2pt_create_requests(struct pt2pt_link *link);
void pt2pt_free_requests(struct pt2pt_link *link);
double pt2pt_time_iterations(struct pt2pt_link *link, uint64_t iterations);

/* check.c: fresh data and poison for the link's round, and the check of an iteration on them. */
void pt2pt_prepare_round(struct pt2pt_link *link);
void pt2pt_check_round(struct pt2pt_link *link);

#endif
