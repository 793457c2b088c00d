#include "driver/launch.h"

#include "base/activity.h"
#include "driver/task.h"
#include "failure/events.h"
#include "failure/handlers.h"

#include <time.h>

#define HEAD_START_NANOSECONDS 10000000

/* Even a refused command starts MPI, so that one rank explains and all exit alike. */
void vmb_launch_start(struct vmb_job *job, struct vmb_task *task, long command)
{
    const struct vmb_settings *settings = &task->plan.settings;
    if (task->error.code == VMB_OK)
        vmb_accelerator_take_device(&task->plan.accelerator, &task->error);
    vmb_activity_rank(vmb_launcher_rank());
    vmb_activity_command(task->plan.program->name, command, settings->timeout, settings->events);
    vmb_activity_call("MPI_Init");
    vmb_ending_start(&task->error);
    vmb_watch_deadline(&task->error);
    vmb_job_start(job, settings->session, vmb_needs_threads(&task->plan), &task->error);
    vmb_activity_rank(job->world.rank);
    vmb_activity_call("set-up");
    vmb_catch_mpi_errors(&job->world);
    vmb_catch_crashes();
}

/* When a rank leaves with a failing status, a launcher kills those that are left, and Open MPI 5's
 * then idles for a quarter of a second. A supervisor would pay that for most of its launches. */
static int status_by_rank_0_last(int status)
{
    if (status == 0 || vmb_activity()->rank != 0)
        return 0;
    nanosleep(&(struct timespec){.tv_nsec = HEAD_START_NANOSECONDS}, NULL);
    return status;
}

int vmb_launch_finish(struct vmb_job *job, struct vmb_task *task)
{
    const int status = vmb_status_of(task->error.code);
    vmb_task_free(task);
    vmb_activity_call("MPI_Finalize");
    if (!job)
        return status;
    vmb_job_finish(job);
    vmb_tell("finalized");
    return vmb_activity()->sends_events ? status_by_rank_0_last(status) : status;
}

int vmb_run_program(const struct vmb_program *program, int argc, char **argv)
{
    struct vmb_task task;
    struct vmb_job job = {0};
    vmb_task_read(&task, program, argc, argv);
    if (vmb_answer_query(&task, vmb_launcher_rank() == 0))
        return vmb_launch_finish(NULL, &task);
    vmb_task_plan(&task);
    vmb_launch_start(&job, &task, 0);
    vmb_sweep(&task, &job);
    return vmb_launch_finish(&job, &task);
}
