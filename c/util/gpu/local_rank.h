/* A process's rank within its node, as launchers announce it before MPI starts. */
#ifndef VMB_GPU_LOCAL_RANK_H
#define VMB_GPU_LOCAL_RANK_H

#include "base/error.h"

#include <stdint.h>

/* Sets `is_known` to false and `rank` to 0 if no variable has it. */
bool vmb_local_rank(uint64_t *rank, bool *is_known, struct vmb_error *error);

#endif
