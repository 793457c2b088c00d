#include "report/event_counts.h"

#include "base/files.h"
#include "base/heap.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool cannot_write(const struct vmb_count_file *file, struct vmb_error *error)
{
    return vmb_fail(error, vmb_code_of_errno(errno), "cannot write '%s': %s", file->path,
                    strerror(errno));
}

bool vmb_count_file_open(struct vmb_count_file *file, const char *program,
                         const struct vmb_counter_choice *choice, struct vmb_error *error)
{
    file->path = choice->file ? choice->file : "papi_output.out";
    if (!choice->file)
        vmb_diagnose(program, "warning: -P names no file, so the counts go to %s", file->path);
    file->file = vmb_create_file(file->path, error);
    return file->file;
}

static void print_rule(FILE *to, const char *mark, int ranks)
{
    fputs(mark, to);
    for (int i = 0; i < VMB_COLUMN_WIDTH * (ranks + 1) - 4; i++)
        fputc('=', to);
    fprintf(to, "%s\n", mark);
}

/* `counts` has all events of one rank, then those of the next. */
static void print_block(FILE *to, const struct vmb_words *events, const long long *counts,
                        int ranks, uint64_t size)
{
    fprintf(to, "Size: %" PRIu64 "\n", size);
    print_rule(to, ">>", ranks);
    fprintf(to, "%-*s", VMB_COLUMN_WIDTH, "PAPI Event Name");
    for (int rank = 0; rank < ranks; rank++) {
        char title[24];
        snprintf(title, sizeof title, "Rank:%d", rank);
        fprintf(to, "%*s", VMB_COLUMN_WIDTH, title);
    }
    for (size_t i = 0; i < events->count; i++) {
        fprintf(to, "\n%-*s", VMB_COLUMN_WIDTH, events->word[i]);
        for (size_t rank = 0; rank < (size_t)ranks; rank++)
            fprintf(to, " %*lld", VMB_COLUMN_WIDTH - 1, counts[rank * events->count + i]);
    }
    fputc('\n', to);
    print_rule(to, "##", ranks);
    fputc('\n', to);
}

static void record_sums(const struct vmb_words *events, const long long *counts, int ranks,
                        struct vmb_record *fields)
{
    struct vmb_record sums = {0};
    for (size_t i = 0; i < events->count; i++) {
        int64_t sum = 0;
        for (size_t rank = 0; rank < (size_t)ranks; rank++)
            sum += counts[rank * events->count + i];
        vmb_record_integer(&sums, events->word[i], sum);
    }
    vmb_record_nest(fields, "papi", &sums);
}

void vmb_report_event_counts(const struct vmb_count_file *file, const struct vmb_words *events,
                             const struct vmb_comm *comm, uint64_t size, struct vmb_result *result,
                             struct vmb_error *error)
{
    const int count = (int)events->count;
    long long *counts =
        vmb_allocate(comm->rank == 0 ? (size_t)comm->ranks : 1, events->count * sizeof *counts);
    PMPI_Gather(result->timing.events, count, MPI_LONG_LONG, counts, count, MPI_LONG_LONG, 0,
                comm->harness);
    if (comm->rank == 0) {
        record_sums(events, counts, comm->ranks, &result->fields);
        print_block(file->file, events, counts, comm->ranks, size);
        if (fflush(file->file) != 0 || ferror(file->file))
            cannot_write(file, error);
    }
    free(counts);
}

void vmb_count_file_close(struct vmb_count_file *file)
{
    if (file->file)
        fclose(file->file);
}
