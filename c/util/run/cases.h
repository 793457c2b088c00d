/* Turns the settings into the list of cases: types, then ops, then sizes. */
#ifndef VMB_RUN_CASES_H
#define VMB_RUN_CASES_H

#include "run/program.h"

bool vmb_plan_cases(struct vmb_run *run);
/* Applies --skip-cases, and refuses a run that would measure nothing. */
bool vmb_settle_cases(struct vmb_run *run);
void vmb_print_cases(const struct vmb_case_list *cases);
/* "size 8, MPI_INT, MPI_SUM" */
void vmb_describe_case(const struct vmb_case *item, struct vmb_text *text);

#endif
