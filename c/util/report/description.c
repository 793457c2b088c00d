#include "report/description.h"

#include "base/host.h"
#include "config.h"
#include "mpi/job.h"
#include "report/environment.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* "0-3,8" */
static void describe_binding(struct vmb_text *text)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        const size_t first = cpu;
        while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, &allowed))
            cpu++;
        vmb_text_add(text, "%s%zu", text->length ? "," : "", first);
        if (cpu > first)
            vmb_text_add(text, "-%zu", cpu);
    }
}

static void add_library(struct vmb_record *record)
{
    const struct vmb_library_version library = vmb_library_version();
    char standard[32];
    int version = 0, subversion = 0;
    MPI_Get_version(&version, &subversion);
    snprintf(standard, sizeof standard, "%d.%d", version, subversion);
    char *first_line = vmb_trimmed(library.chars, strlen(library.chars));
    vmb_record_text(record, "mpi_library", first_line);
    vmb_record_text(record, "mpi_standard", standard);
    free(first_line);
}

void vmb_describe_run(const char *program, const struct vmb_command *command,
                      const struct vmb_comm *comm, const char *device, struct vmb_record *record)
{
    char started[32];
    const time_t now = time(NULL);
    struct tm utc;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    struct vmb_record settings = {0};
    vmb_command_record(command, &settings);
    struct vmb_text binding = {0};
    describe_binding(&binding);

    vmb_record_text(record, "record", "run");
    vmb_record_integer(record, "format_version", VMB_FORMAT_VERSION);
    vmb_record_text(record, "vmb_version", PACKAGE_VERSION);
    vmb_record_text(record, "benchmark", program);
    vmb_record_text(record, "started", started);
    vmb_record_list(record, "command", command->argv, (size_t)command->argc);
    vmb_record_nest(record, "settings", &settings);
    add_library(record);
    vmb_record_integer(record, "ranks", comm->ranks);
    vmb_record_words(record, "hosts", vmb_comm_gather_text(comm, vmb_host_name().chars));
    vmb_record_words(record, "binding", vmb_comm_gather_text(comm, vmb_text_string(&binding)));
    vmb_record_words(record, "devices", vmb_comm_gather_text(comm, device));
    vmb_describe_environment(record);
    vmb_text_free(&binding);
}
