/* The family's options, and how its choices appear in headings and records. */
#ifndef VMB_ONE_SIDED_PRESENTATION_H
#define VMB_ONE_SIDED_PRESENTATION_H

#include "rma.h"

extern const struct vmb_option rma_options[];

const char *rma_sync_keyword(enum rma_sync sync);
void rma_print_heading(const struct vmb_run *run, bool is_first);
void rma_record_choices(const struct vmb_run *run, struct vmb_record *fields);
/* Collective. OMB's block of validation results for each rank. */
void rma_summarize(struct vmb_run *run);

#endif
