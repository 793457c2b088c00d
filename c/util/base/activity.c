#include "base/activity.h"

#include <math.h>
#include <stdio.h>

static struct vmb_activity activity = {.case_number = VMB_NO_NUMBER};

const struct vmb_activity *vmb_activity(void)
{
    return &activity;
}

void vmb_activity_rank(int rank)
{
    activity.rank = rank;
    vmb_activity_progress();
}

void vmb_activity_place(const char *host, const char *device)
{
    snprintf(activity.place, sizeof activity.place, " (on %s%s%s)", host, device ? ", " : "",
             device ? device : "");
    vmb_activity_progress();
}

void vmb_activity_command(const char *program, long number, double timeout, bool sends_events)
{
    vmb_activity_call("set-up");
    activity.program = program;
    activity.excuse = NULL;
    activity.command = number;
    activity.sends_events = sends_events;
    snprintf(activity.timeout_text, sizeof activity.timeout_text, "no progress for %g s", timeout);
    activity.timeout_microseconds = (unsigned long)ceil(fmin(timeout, 1e9) * 1e6);
}

void vmb_activity_case(const char *label, long number, uint64_t size)
{
    snprintf(activity.case_text, sizeof activity.case_text, "%s%s", *label ? ", " : "", label);
    activity.case_number = number;
    activity.case_size = size;
    activity.allows_refusal = false;
    vmb_activity_progress();
}

void vmb_activity_call(const char *call)
{
    activity.call = call;
    vmb_activity_progress();
}

void vmb_activity_excuse(const char *excuse)
{
    activity.excuse = excuse;
    vmb_activity_progress();
}

void vmb_activity_allow_refusal(void)
{
    activity.allows_refusal = true;
    vmb_activity_progress();
}

void vmb_activity_progress(void)
{
    activity.progress++;
}
