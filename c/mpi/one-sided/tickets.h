/* Atomicity of fetching sums: when origins add the same step at once, no two fetch the same. */
#ifndef VMB_ONE_SIDED_TICKETS_H
#define VMB_ONE_SIDED_TICKETS_H

#include "rma.h"

extern const struct vmb_pass rma_tickets_pass;

#endif
