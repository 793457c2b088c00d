/* Turns an instance's arrangement into what MPI is given. */
#ifndef VMB_COLLECTIVE_ARGUMENTS_H
#define VMB_COLLECTIVE_ARGUMENTS_H

#include "instance.h"

/* Replaces the parts of call->arguments that depend on the arrangement. */
void vmb_arguments_build(struct collective_instance *call);
void vmb_arguments_free(struct collective_instance *call);
/* Whether a count or displacement that the call takes is past INT_MAX. */
bool vmb_arguments_overflow(const struct collective_instance *call);

#endif
