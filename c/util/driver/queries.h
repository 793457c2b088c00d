/* What a program can say without MPI, and so without a launcher. */
#ifndef VMB_DRIVER_QUERIES_H
#define VMB_DRIVER_QUERIES_H

#include "driver/plan.h"

/* --help, --version, --list-cases and --describe. False if the task asks for none of them. */
bool vmb_answer_query(struct vmb_task *task, bool speaks);

/* Each prints a line of JSON. The second adds the cases of a task that has only been read. */
void vmb_describe_program(const struct vmb_program *program);
void vmb_describe_task(struct vmb_task *task, int ranks);

#endif
