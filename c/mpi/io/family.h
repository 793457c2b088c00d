/* What the two engines share: their state, the file and buffer of a run, and the heading. */
#ifndef VMB_IO_FAMILY_H
#define VMB_IO_FAMILY_H

#include "binding.h"
#include "placement.h"
#include "run/program.h"
#include "scratch.h"
#include "settings.h"

/* A program's `operation`. */
struct io_operation {
    const struct io_binding *binding;
    enum io_direction direction; /* of a size sweep */
};

enum io_row_kind {
    IO_ROW_TRANSFER,
    IO_ROW_QUERY,
    IO_ROW_DENSE,
};

/* What a case's `variant` is the index of. */
struct io_variant {
    enum io_row_kind kind;
    enum io_access access;
    enum io_mode mode;
    enum io_layout layout;
    enum io_etype etype;
    enum io_query query;
    uint64_t offset;
    bool ends_at_offset; /* the start then depends on the rank count */
};

struct io_state {
    struct io_settings settings; /* first: the option table's offsets count from here */
    struct io_variant *variant;
    size_t variant_count;
    struct vmb_words titles;
    struct io_scratch scratch;
    struct vmb_buffer buffer;
    bool has_checked_hints;
};

extern const struct vmb_engine io_size_engine, io_offset_engine;
extern const struct vmb_default io_size_defaults[], io_offset_defaults[];

#define IO_SIZE_FEATURES (VMB_HAS_TYPES | VMB_HAS_DERIVED | VMB_HAS_CALL_CHECK | IO_SWEEPS_SIZES)
#define IO_OFFSET_FEATURES (VMB_HAS_TYPES | VMB_HAS_CALL_CHECK | IO_SWEEPS_OFFSETS)

/* Adds `item` to the run as a row of the table with this title. */
void io_add_case(struct vmb_run *run, struct vmb_case item, struct io_variant variant,
                 const char *title);
const struct io_variant *io_variant_of(const struct vmb_run *run, const struct vmb_case *item);

struct io_demand io_demand_of(const struct io_placement *placement);
/* Collective. Makes the file and the buffer for the most demanding case. */
bool io_open(struct vmb_run *run,
             struct io_demand (*demand_of)(const struct vmb_run *, const struct vmb_case *));
void io_close(struct vmb_run *run);

void io_print_heading(const struct vmb_run *run, bool writes, bool reads);
/* Adds the access and mode to the record and to the command that repeats the case. */
void io_report_method(const struct io_variant *variant, struct vmb_result *result);

#endif
