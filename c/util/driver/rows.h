/* Rank 0 turns a finished case into a row of the table and a record. */
#ifndef VMB_DRIVER_ROWS_H
#define VMB_DRIVER_ROWS_H

#include "driver/plan.h"
#include "report/output.h"

/* `above` is the case of the row above, or NULL for the first row. */
void vmb_print_row(const struct vmb_task *task, const struct vmb_context *context,
                   const struct vmb_case *above, struct vmb_result *result);
/* `skipped` is NULL, or the reason. */
void vmb_write_result(const struct vmb_plan *plan, const struct vmb_context *context,
                      const char *skipped, struct vmb_result *result, struct vmb_output *output);

#endif
