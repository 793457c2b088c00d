/* Which memory each rank uses: -d, and the H, D and M words. */
#pragma once

#include "gpu/gpu.h"
#include "gpu/promises.h"
#include "mpi/comm.h"
#include "options/parser.h"

enum vmb_check_place {
    VMB_CHECK_ANYWHERE = -1,
    VMB_CHECK_ON_DEVICE,
    VMB_CHECK_ON_HOST,
};

/* How the two words divide a family's ranks. */
enum vmb_sides {
    VMB_ONE_SIDE, /* they have no effect */
    VMB_HALVES,
    VMB_LAST_RANK_APART,
};

struct vmb_accelerator {
    const struct vmb_memory *chosen; /* by -d; NULL without it */
    int check_on, staged;            /* the enum and a truth value, as the options read them */
    bool assumes_gpu_aware;

    bool is_device_only; /* see VMB_NEEDS_DEVICE */
    const char *tag;     /* for the title: "" or "-CUDA" */
    enum vmb_sides sides;
    int first_group; /* the size of the first half, or 0 for an even split */
    const struct vmb_memory *side[2];
    bool needs_device; /* a family sets it for work on the device beside host buffers */
    struct vmb_device device;
    bool knows_local_rank;
    struct vmb_error device_error; /* counts only if this rank turns out to need the device */
};

extern const struct vmb_option vmb_accelerator_options[];

/* Reads the words that are no options. */
bool vmb_accelerator_choose(struct vmb_accelerator *accelerator, enum vmb_sides sides,
                            const struct vmb_words *words, struct vmb_error *error);
/* Best before MPI starts. Does nothing unless a device is needed. */
bool vmb_accelerator_take_device(struct vmb_accelerator *accelerator, struct vmb_error *error);
/* Fails if this rank got no device. */
bool vmb_accelerator_has_device(const struct vmb_accelerator *accelerator, struct vmb_error *error);
/* This rank's placement. `program` is for warnings. */
bool vmb_accelerator_place(const struct vmb_accelerator *accelerator, const char *program,
                           const struct vmb_comm *comm, struct vmb_placement *placement,
                           struct vmb_error *error);
/* For a failure of this MPI function. The same on all ranks. */
struct vmb_excuse vmb_accelerator_excuse(const struct vmb_accelerator *accelerator,
                                         const char *call);
bool vmb_accelerator_in_use(const struct vmb_accelerator *accelerator);

/* The header lines that name the memory. Nothing for an ordinary host run. */
void vmb_accelerator_print(const struct vmb_accelerator *accelerator, int ranks);
/* A result's fields `memory` and, for GPU memory, `staging` and `check_on`. */
void vmb_accelerator_record(const struct vmb_accelerator *accelerator, struct vmb_record *record);
/* This rank's entry in `devices`, given its memory. */
void vmb_accelerator_describe_device(const struct vmb_accelerator *accelerator,
                                     const struct vmb_memory *memory, struct vmb_text *text);
