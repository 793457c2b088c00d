/* Blocking, non-blocking or persistent: how a collective is named, timed and shown. */
#ifndef VMB_COLLECTIVE_FORM_H
#define VMB_COLLECTIVE_FORM_H

#include "engine/trial.h"

struct vmb_form {
    enum vmb_form_kind kind;
    const char *name; /* in records */
    const char *program_prefix, *program_suffix, *function_suffix, *stem_suffix;
    const char *legend; /* the lines under the title */
    unsigned traits;
    /* Fills the result's timing and columns. Returns the timing of the bare call. */
    struct vmb_timing (*measure)(struct vmb_trial *trial, struct vmb_result *result);
};

extern const struct vmb_form vmb_form;

/* The `measure` of the blocking and persistent forms. */
struct vmb_timing vmb_measure_latency(struct vmb_trial *trial, struct vmb_result *result);
/* Starts a row with the size, if the program has one, and the main figure. */
void vmb_begin_row(const struct vmb_trial *trial, const char *title, struct vmb_result *result);

#endif
