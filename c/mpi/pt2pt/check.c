/* Every message of every round has data of its own, by sender and window slot. */
#include "instance.h"

#include "check/region.h"
#include "config.h"
#include "failure/activity.h"

#include <limits.h>

static struct vmb_pattern message_from(const struct pt2pt_instance *pair, int sender, int slot)
{
    return vmb_copy_pattern(pair->context->item->type, pair->round, sender, slot);
}

static unsigned char reply_of_round(const struct pt2pt_instance *pair)
{
    return (unsigned char)(pair->round.number + 1);
}

void pt2pt_prepare(void *self, struct vmb_round round)
{
    struct pt2pt_instance *pair = self;
    pair->round = round;
    for (int slot = 0; slot < pair->out.buffer_count; slot++) {
        const struct vmb_pattern data = message_from(pair, pair->context->comm->rank, slot);
        vmb_fill(vmb_whole(&pair->out.buffer[slot], pair->context->item->type), &data);
    }
    for (int slot = 0; slot < pair->in.buffer_count; slot++) {
        const struct vmb_pattern poison = vmb_poison_for(message_from(pair, pair->peer, slot));
        vmb_fill(vmb_whole(&pair->in.buffer[slot], pair->context->item->type), &poison);
        pair->in.status[slot].MPI_SOURCE = pair->in.status[slot].MPI_TAG = -1;
    }
    pair->reply = (unsigned char)(pair->leads ? ~reply_of_round(pair) : reply_of_round(pair));
}

static int64_t received_count(const struct pt2pt_instance *pair, const MPI_Status *status)
{
#ifdef HAVE_MPI_PUT_C
    if (pair->message.count > INT_MAX) {
        MPI_Count large = 0;
        MPI_Get_count_c(status, pair->message.datatype, &large);
        return large;
    }
#endif
    int count = 0;
    MPI_Get_count(status, pair->message.datatype, &count);
    return count;
}

static bool check_status(const struct pt2pt_instance *pair, int slot)
{
    const MPI_Status *status = &pair->in.status[slot];
    struct vmb_verdict *verdict = pair->context->verdict;
    return vmb_check_number(verdict, "source in the status", pair->peer, status->MPI_SOURCE) &&
           vmb_check_number(verdict, "tag in the status", pt2pt_tag(pair, slot), status->MPI_TAG) &&
           vmb_check_number(verdict, "count in the status", (int64_t)pair->message.count,
                            received_count(pair, status));
}

static bool check_buffer(const struct pt2pt_instance *pair, const struct pt2pt_messages *messages,
                         int slot)
{
    const bool received = messages == &pair->in;
    const struct vmb_buffer *buffer = &messages->buffer[slot];
    const struct vmb_pattern data =
        message_from(pair, received ? pair->peer : pair->context->comm->rank, slot);
    const struct vmb_pattern poison = vmb_poison_for(data);
    char what[64];
    snprintf(what, sizeof what, messages->slots > 1 ? "%s buffer of window slot %d" : "%s buffer",
             received ? "receive" : "send", slot);
    vmb_activity_progress();
    return vmb_check_with_holes(vmb_whole(buffer, pair->context->item->type), &data,
                                received ? pair->message.layout : NULL, &poison, what,
                                pair->context->verdict) &&
           vmb_check_guards(buffer, what, pair->context->verdict);
}

void pt2pt_verify(void *self)
{
    const struct pt2pt_instance *pair = self;
    bool is_right = pair->context->verdict->outcome != VMB_FAILED;
    if (pair->peer == MPI_PROC_NULL || !is_right)
        return;
    for (int slot = 0; is_right && slot < pair->in.slots; slot++)
        is_right = check_buffer(pair, &pair->in, slot) && check_status(pair, slot);
    for (int slot = 0; is_right && slot < pair->out.slots; slot++)
        is_right = check_buffer(pair, &pair->out, slot);
    if (is_right && pair->operation->is_one_way)
        is_right = vmb_check_number(pair->context->verdict, "one-byte reply", reply_of_round(pair),
                                    pair->reply);
    if (!is_right)
        pair->context->verdict->mismatch.round = pair->round.number;
    pair->context->verdict->checked_calls += (uint64_t)pair->out.slots;
}
