/* What this process is doing, so that a hang, a crash or an MPI error can be given a name.
 *
 * There is one for the process, because signal and MPI error handlers take no argument of ours. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

#define VMB_NO_NUMBER (-1)

struct vmb_activity {
    _Atomic(const char *) program, call;
    _Atomic(const char *) excuse; /* if set, why a failure is no fault of the library */
    atomic_int rank;
    atomic_long command, case_number; /* or VMB_NO_NUMBER */
    atomic_ulong progress, timeout_microseconds;
    atomic_bool sends_events;
    atomic_bool allows_refusal;            /* the library may refuse this case's type or op */
    char timeout_text[48], case_text[256]; /* their last bytes stay 0, so they need no lock */
    char place[256];                       /* likewise: " (on HOST)", once it is known */
    uint64_t case_size;
};

const struct vmb_activity *vmb_activity(void);

/* All count as progress. `program`, `call` and `excuse` must be strings that stay. */
void vmb_activity_rank(int rank);
void vmb_activity_place(const char *host, const char *device); /* `device` may be NULL */
void vmb_activity_command(const char *program, long number, double timeout, bool sends_events);
void vmb_activity_case(const char *label, long number, uint64_t size);
void vmb_activity_call(const char *call);
void vmb_activity_excuse(const char *excuse);
void vmb_activity_allow_refusal(void); /* until the next case */
void vmb_activity_progress(void);
