/* The life of a process: read the arguments, start MPI, run one command or many, end. */
#pragma once

struct vmb_job;
struct vmb_program;
struct vmb_task;

/* Both return the exit status. The catalogue ends with NULL. */
int vmb_run_program(const struct vmb_program *program, int argc, char **argv);
int vmb_run_commands(const struct vmb_program *const *catalogue, int argc, char **argv);

/* Starts MPI, and the handlers of failure/, as the task's options ask. */
void vmb_launch_start(struct vmb_job *job, struct vmb_task *task, long command);
/* Frees the task, ends MPI unless `job` is NULL, and returns the task's status. */
int vmb_launch_finish(struct vmb_job *job, struct vmb_task *task);
