/* Which memory each rank uses: -d, and the H, D and M words. */
#ifndef VMB_RUN_ACCELERATOR_H
#define VMB_RUN_ACCELERATOR_H

#include "memory/memory.h"
#include "options/parser.h"

struct vmb_accelerator {
    const char *tag; /* for the title: "" or "-CUDA" */
    /* Of the first and of the second half of the ranks. Collectives use one kind for both. */
    const struct vmb_memory *side[2];
};

extern const struct vmb_option vmb_accelerator_options[];

struct vmb_run;

/* Before MPI starts: reads the words that are no options, and sets run->accelerator. */
bool vmb_accelerator_choose(struct vmb_run *run);
/* After MPI has started: this rank's placement. */
bool vmb_accelerator_place(struct vmb_run *run, struct vmb_placement *placement);
bool vmb_accelerator_in_use(const struct vmb_accelerator *accelerator);

#endif
