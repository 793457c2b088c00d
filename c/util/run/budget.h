/* Refuses a run that cannot fit in memory, before its first row. */
#ifndef VMB_RUN_BUDGET_H
#define VMB_RUN_BUDGET_H

#include "run/program.h"

/* Collective. */
bool vmb_check_memory(struct vmb_run *run);

#endif
