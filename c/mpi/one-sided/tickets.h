/* Atomicity of fetching sums: when origins add the same step at once, no two fetch the same. */
#ifndef VMB_ONE_SIDED_TICKETS_H
#define VMB_ONE_SIDED_TICKETS_H

#include "rma.h"

/* Collective. */
void rma_check_tickets(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result);

#endif
