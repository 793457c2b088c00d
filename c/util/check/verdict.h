/* What the checks of one case found. Plain bytes, so that ranks can send it to each other. */
#pragma once

#include "base/error.h"
#include "data/value.h"

/* In rising order of precedence. */
enum vmb_outcome {
    VMB_NOT_CHECKED,
    VMB_SKIPPED,
    VMB_PASSED,
    VMB_WARNING,
    VMB_FAILED,
};

struct vmb_mismatch {
    int rank;
    char host[256], device[320]; /* the second as in the run's record */
    uint64_t round;
    char call[64];
    char what[320];   /* the buffer, or the broken rule */
    char inputs[640]; /* may be empty, like the next two */
    struct vmb_element_text expected, observed;
    int64_t index;           /* of the first wrong element */
    uint64_t wrong_elements; /* in that call */
    bool is_fetched;         /* the wrong data is what a one-sided call fetched */
};

/* Starts zeroed. */
struct vmb_verdict {
    enum vmb_outcome outcome;
    uint64_t checked_calls; /* counted by the engine, on the ranks that make the calls */
    uint64_t checked_bytes;
    struct vmb_mismatch mismatch; /* the first of the worst kind */
};

/* Raises the outcome to at least `outcome`. If that is news, returns a mismatch, named by `format`,
 * for the caller to complete. Otherwise returns NULL. */
struct vmb_mismatch *vmb_verdict_note(struct vmb_verdict *verdict, enum vmb_outcome outcome,
                                      const char *format, ...) VMB_PRINTF(3);
/* Adds to `what`. */
void vmb_mismatch_add(struct vmb_mismatch *mismatch, const char *format, ...) VMB_PRINTF(2);
/* Adds checks that ran on a verdict of their own, with a failure of theirs as a warning. */
void vmb_verdict_add_as_warning(struct vmb_verdict *verdict, const struct vmb_verdict *part);
void vmb_verdict_pass(struct vmb_verdict *verdict, uint64_t bytes);
/* A rule about one number, such as a status count. */
bool vmb_check_number(struct vmb_verdict *verdict, const char *what, int64_t expected,
                      int64_t observed);
/* "passed", "failed", "warning", "skipped" or "off". */
const char *vmb_outcome_name(enum vmb_outcome outcome);
