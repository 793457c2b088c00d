/* Rank 0 turns a result into a row of the table and a record. */
#ifndef VMB_RUN_EMIT_H
#define VMB_RUN_EMIT_H

#include "run/program.h"

/* `above` is the case of the row above, or NULL for the first row. */
void vmb_print_row(struct vmb_run *run, const struct vmb_case *item, const struct vmb_case *above,
                   struct vmb_result *result);
void vmb_write_result(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result);
bool vmb_flush_stdout(struct vmb_error *error);

#endif
