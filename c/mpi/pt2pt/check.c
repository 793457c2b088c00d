/* Every message of every round has data of its own, by sender and window slot. */
#include "link.h"

#include "check/region.h"
#include "run/watchdog.h"

#include <limits.h>

static struct vmb_pattern message_from(const struct pt2pt_link *link, int sender, int slot)
{
    return vmb_copy_pattern(link->type, vmb_round(link->run, link->round), sender, slot);
}

static unsigned char reply_of_round(const struct pt2pt_link *link)
{
    return (unsigned char)(link->round + 1);
}

void pt2pt_prepare_round(struct pt2pt_link *link)
{
    for (int slot = 0; slot < link->out.buffer_count; slot++) {
        const struct vmb_pattern data = message_from(link, link->run->job.rank, slot);
        vmb_fill(vmb_whole(&link->out.buffer[slot], link->type), &data);
    }
    for (int slot = 0; slot < link->in.buffer_count; slot++) {
        const struct vmb_pattern poison = vmb_poison_for(message_from(link, link->peer, slot));
        vmb_fill(vmb_whole(&link->in.buffer[slot], link->type), &poison);
        link->in.status[slot].MPI_SOURCE = link->in.status[slot].MPI_TAG = -1;
    }
    link->reply = (unsigned char)(link->leads ? ~reply_of_round(link) : reply_of_round(link));
}

static int64_t received_count(const struct pt2pt_link *link, const MPI_Status *status)
{
#ifdef HAVE_MPI_PUT_C
    if (link->message.count > INT_MAX) {
        MPI_Count large = 0;
        MPI_Get_count_c(status, link->message.datatype, &large);
        return large;
    }
#endif
    int count = 0;
    MPI_Get_count(status, link->message.datatype, &count);
    return count;
}

static bool check_status(const struct pt2pt_link *link, int slot)
{
    const MPI_Status *status = &link->in.status[slot];
    struct vmb_verdict *verdict = link->verdict;
    return vmb_check_number(verdict, "source in the status", link->peer, status->MPI_SOURCE) &&
           vmb_check_number(verdict, "tag in the status", pt2pt_tag(link, slot), status->MPI_TAG) &&
           vmb_check_number(verdict, "count in the status", (int64_t)link->message.count,
                            received_count(link, status));
}

static bool check_buffer(const struct pt2pt_link *link, const struct pt2pt_lane *lane, int slot)
{
    const bool received = lane == &link->in;
    const struct vmb_buffer *buffer = &lane->buffer[slot];
    const struct vmb_pattern data =
        message_from(link, received ? link->peer : link->run->job.rank, slot);
    const struct vmb_pattern poison = vmb_poison_for(data);
    char what[64];
    snprintf(what, sizeof what, lane->slots > 1 ? "%s buffer of window slot %d" : "%s buffer",
             received ? "receive" : "send", slot);
    vmb_watchdog_progress();
    return vmb_check_with_holes(vmb_whole(buffer, link->type), &data,
                                received ? link->message.layout : NULL, &poison, what,
                                link->verdict) &&
           vmb_check_guards(buffer, what, link->verdict);
}

void pt2pt_check_round(struct pt2pt_link *link)
{
    bool is_right = link->verdict->outcome != VMB_FAILED;
    if (link->peer == MPI_PROC_NULL || !is_right)
        return;
    for (int slot = 0; is_right && slot < link->in.slots; slot++)
        is_right = check_buffer(link, &link->in, slot) && check_status(link, slot);
    for (int slot = 0; is_right && slot < link->out.slots; slot++)
        is_right = check_buffer(link, &link->out, slot);
    if (is_right && link->operation->traffic == PT2PT_STREAM)
        is_right =
            vmb_check_number(link->verdict, "one-byte reply", reply_of_round(link), link->reply);
    if (!is_right)
        link->verdict->mismatch.round = link->round;
    link->verdict->checked_calls += (uint64_t)link->out.slots;
}
