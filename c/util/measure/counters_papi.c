#include "measure/counters.h"

#include "base/heap.h"

#include <papi.h>
#include <stdlib.h>

/* The set runs all the time, since reading it costs less than starting and stopping it. */
struct vmb_counters {
    int set;
    size_t count;
    long long before[VMB_MOST_EVENTS], after[VMB_MOST_EVENTS];
    struct vmb_error *error;
};

static bool succeeded(int code, const char *call, struct vmb_error *error)
{
    return code == PAPI_OK ||
           vmb_fail(error, VMB_NO_COUNTERS, "-P (--papi): %s: %s", call, PAPI_strerror(code));
}

static bool add_event(int set, const char *name, struct vmb_error *error)
{
    int event = 0;
    if (PAPI_event_name_to_code(name, &event) != PAPI_OK)
        return vmb_fail(
            error, VMB_USAGE,
            "-P (--papi): '%s' is no event here; papi_avail and papi_native_avail list them", name);
    int code = PAPI_add_event(set, event);
    /* Multiplexed counts are estimates, so only for events that do not fit side by side. */
    if ((code == PAPI_ECNFLCT || code == PAPI_ECOUNT || code == PAPI_EINVAL) &&
        PAPI_multiplex_init() == PAPI_OK && PAPI_set_multiplex(set) == PAPI_OK)
        code = PAPI_add_event(set, event);
    return code == PAPI_OK ||
           vmb_fail(error, VMB_NO_COUNTERS, "Error adding %s: %s", name, PAPI_strerror(code));
}

struct vmb_counters *vmb_counters_open(const struct vmb_words *events, struct vmb_error *error)
{
    struct vmb_counters *counters = vmb_allocate(1, sizeof *counters);
    *counters = (struct vmb_counters){.set = PAPI_NULL, .count = events->count, .error = error};
    const int version = PAPI_library_init(PAPI_VER_CURRENT);
    bool is_ready = succeeded(version > 0 ? PAPI_OK : version, "PAPI_library_init", error) &&
                    succeeded(PAPI_create_eventset(&counters->set), "PAPI_create_eventset", error);
    for (size_t i = 0; is_ready && i < events->count; i++)
        is_ready = add_event(counters->set, events->word[i], error);
    if (is_ready && succeeded(PAPI_start(counters->set), "PAPI_start", error))
        return counters;
    vmb_counters_close(counters);
    return NULL;
}

void vmb_counters_begin(struct vmb_counters *counters)
{
    succeeded(PAPI_read(counters->set, counters->before), "PAPI_read", counters->error);
}

void vmb_counters_end(struct vmb_counters *counters, long long *totals)
{
    succeeded(PAPI_read(counters->set, counters->after), "PAPI_read", counters->error);
    for (size_t i = 0; i < counters->count; i++)
        totals[i] += counters->after[i] - counters->before[i];
}

void vmb_counters_close(struct vmb_counters *counters)
{
    if (!counters)
        return;
    PAPI_stop(counters->set, counters->after);
    PAPI_cleanup_eventset(counters->set);
    PAPI_destroy_eventset(&counters->set);
    free(counters);
}
