/* Ends the process when the ranks can no longer agree on a status. Whatever follows vmb_arm() may
 * hang, on a file system, a full pipe or a lock in MPI, and the process still ends. */
#pragma once

#include "base/error.h"

/* Once, before MPI starts. */
void vmb_ending_start(struct vmb_error *error);

/* `has_failed` is false when the process was asked to end. Must be async-signal-safe. */
typedef void vmb_clean_up_hook(void *context, bool has_failed);
void vmb_ending_set_clean_up(vmb_clean_up_hook *hook, void *context);

/* The rest is async-signal-safe. */

/* The process ends with `status` within seconds. False if it was armed before: that status stays.
 */
bool vmb_arm(int status);
/* Exits now, if the process is armed. */
void vmb_exit_if_armed(void);
void vmb_clean_up(bool has_failed);
/* Gives the launcher time to forward what was written: Hydra drops the rest when a rank ends. */
void vmb_linger(int milliseconds);
/* Without MPI, and so from any thread. */
_Noreturn void vmb_end_process(enum vmb_code code);
