/* A task: one command of one program, from its arguments to its list of cases. No MPI is needed. */
#ifndef VMB_DRIVER_PLAN_H
#define VMB_DRIVER_PLAN_H

#include "driver/program.h"

/* Only the driver sees this. A step does nothing once there is an error. */
struct vmb_task {
    struct vmb_plan plan;
    void *family; /* the `self` of its hooks */
    struct vmb_error error;
};

/* The task must stay where it is, and so must `argv`. */
bool vmb_task_read(struct vmb_task *task, const struct vmb_program *program, int argc,
                   char *const *argv);
/* Likewise, but of the options that programs share it takes only those in the NULL-ended list. */
bool vmb_task_read_only(struct vmb_task *task, const struct vmb_program *program,
                        const char *const *shared, int argc, char *const *argv);
/* Types, then ops, then sizes, as the family refines them, less those of --skip-cases. */
bool vmb_task_plan(struct vmb_task *task);
bool vmb_task_fit(struct vmb_task *task, int ranks);
void vmb_task_free(struct vmb_task *task);

#endif
