/* Turns a trial's arrangement into what MPI is given. */
#ifndef VMB_COLLECTIVE_ARGUMENTS_H
#define VMB_COLLECTIVE_ARGUMENTS_H

#include "engine/trial.h"

/* Replaces the parts of trial->arguments that depend on the arrangement. */
void vmb_arguments_build(struct vmb_trial *trial);
void vmb_arguments_free(struct vmb_trial *trial);
/* Whether a count or displacement that the call takes is past INT_MAX. */
bool vmb_arguments_overflow(const struct vmb_trial *trial);

#endif
