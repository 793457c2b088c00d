/* What a benchmark gives the driver, and what the driver gives it. Engines start here. */
#ifndef VMB_RUN_PROGRAM_H
#define VMB_RUN_PROGRAM_H

#include "check/verdict.h"
#include "data/pattern.h"
#include "memory/buffer.h"
#include "options/settings.h"
#include "report/output.h"
#include "report/table.h"
#include "run/accelerator.h"
#include "run/job.h"
#include "run/timing.h"

/* One row of a table. */
struct vmb_case {
    const struct vmb_type *type; /* NULL without VMB_HAS_TYPES */
    enum vmb_op op;
    uint64_t size, count;
    /* For an engine that plans its own cases: a number, and a name that heads their table. */
    uint64_t variant;
    const char *variant_name;
};

struct vmb_case_list {
    struct vmb_case *item;
    size_t count;
};

void vmb_case_list_add(struct vmb_case_list *list, struct vmb_case item);

/* Starts zeroed. Only `verdict` matters on ranks other than 0; the driver merges it. */
struct vmb_result {
    struct vmb_timing timing;
    /* The figure is `bytes_per_iteration` / time if that is set, else time / `operations_per_
     * iteration` (2 for a round trip; 0 means 1). */
    double bytes_per_iteration, operations_per_iteration;
    struct vmb_verdict verdict;
    struct vmb_row columns;      /* those before Validation; left empty, size and figure */
    struct vmb_row last_columns; /* those after the percentiles */
    struct vmb_record fields;    /* the family's own, for the record */
    struct vmb_text repeat;      /* options that pick this case, if -m, -T and --op do not */
    const char *skipped;         /* on all ranks: why this case has a record but no row */
};

/* The figure for one iteration that took `seconds`, in microseconds or MB/s. */
double vmb_figure(const struct vmb_result *result, double seconds);

struct vmb_run {
    const struct vmb_program *program;
    int argc;
    char **argv;
    struct vmb_command command;
    struct vmb_settings settings;
    struct vmb_accelerator accelerator;
    void *state; /* the engine's own: zeroed, then filled by its option table */
    struct vmb_case_list cases;
    struct vmb_job job;
    struct vmb_workspace workspace;
    struct vmb_output output;
    struct vmb_error error; /* this rank's; vmb_agree() spreads it */
};

/* A family of benchmarks. A hook that fails sets run->error, and the driver then has the ranks
 * agree. Only `measure` is required. */
struct vmb_engine {
    const struct vmb_option *options;
    size_t state_size;
    enum vmb_sides sides;
    /* Before MPI starts: checks the options, and may edit run->cases. */
    bool (*plan)(struct vmb_run *run);
    /* Checks the job, such as its rank count, and may drop cases. Allocates no message buffer. */
    bool (*configure)(struct vmb_run *run);
    /* The bytes of buffers that this rank needs. Must not shrink as the size grows. */
    uint64_t (*footprint)(const struct vmb_run *run, const struct vmb_case *item);
    /* After the memory check: allocates what all cases share. */
    bool (*open)(struct vmb_run *run);
    /* Prepares, times with vmb_time(), and with -c validates, one case. */
    void (*measure)(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result);
    /* Rank 0 only. The lines above the datatype, for the first table and for each later one. Use
     * vmb_print_title(). The default is an empty line and the title, once. */
    void (*print_heading)(const struct vmb_run *run, bool is_first);
    /* Rank 0 only. For a program without a table: prints a case in place of heading and row. */
    void (*print_result)(const struct vmb_run *run, const struct vmb_result *result);
    /* On all ranks after the last row, unless the run met an error. */
    void (*summarize)(struct vmb_run *run);
    /* Frees what the hooks above took. Always called, so maybe before MPI has started. */
    void (*close)(struct vmb_run *run);
};

enum vmb_rows {
    VMB_ROW_PER_SIZE,
    VMB_ROW_OF_ONE_ELEMENT,
    VMB_ROW_WITHOUT_SIZE,
};

struct vmb_program {
    const char *name;
    const char *title;         /* '@' marks the place of the accelerator's tag */
    const char *call;          /* the MPI function under test */
    const char *latency_title; /* of the column; NULL for "Avg Latency(us)" */
    const struct vmb_engine *engine;
    const void *operation; /* the engine's description of this program */
    unsigned features;     /* enum vmb_feature */
    unsigned ops;          /* VMB_OP_BIT()s. Without VMB_HAS_OPS, none or the one it always uses */
    enum vmb_rows rows;
    uint64_t usual_largest_size;
    const struct vmb_default *defaults;
    bool hides_default_type;    /* no Datatype line unless -T is given */
    bool ignores_bad_arguments; /* with a warning: harnesses give all programs the same options */
};

/* Each program defines this, and the library's main() runs it. */
extern const struct vmb_program vmb_program;

int vmb_main(const struct vmb_program *program, int argc, char **argv);

/* Collective. True if no rank has an error; otherwise every rank gets the first rank's. */
bool vmb_agree(struct vmb_run *run);
struct vmb_round vmb_round(const struct vmb_run *run, uint64_t number);
void vmb_print_title(const struct vmb_run *run);

#endif
