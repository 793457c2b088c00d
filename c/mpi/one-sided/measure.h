#ifndef VMB_ONE_SIDED_MEASURE_H
#define VMB_ONE_SIDED_MEASURE_H

#include "rma.h"

/* One case: a new window, fresh rounds, the timed loop and its end state, fresh rounds again. */
void rma_measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result);

#endif
