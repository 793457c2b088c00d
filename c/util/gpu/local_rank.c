#include "gpu/gpu.h"

#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool vmb_local_rank(uint64_t *rank, bool *is_known, struct vmb_error *error)
{
    /* The user's choice, then MPI's launchers, then the schedulers that they may run under. */
    static const char *const variables[] = {"LOCAL_RANK",
                                            "MV2_COMM_WORLD_LOCAL_RANK",
                                            "MVP_COMM_WORLD_LOCAL_RANK",
                                            "OMPI_COMM_WORLD_LOCAL_RANK",
                                            "MPI_LOCALRANKID",
                                            "PALS_LOCAL_RANKID",
                                            "FLUX_TASK_LOCAL_ID",
                                            "SLURM_LOCALID"};
    struct vmb_error cause = {0};
    *rank = 0;
    *is_known = false;
    for (size_t i = 0; i < VMB_LENGTH(variables) && !*is_known; i++) {
        const char *value = getenv(variables[i]);
        if (!value)
            continue;
        char *number = vmb_trimmed(value, strlen(value));
        *is_known = *number != '\0';
        if (*is_known && !vmb_parse_number(number, 0, INT32_MAX, rank, &cause))
            vmb_fail(error, cause.code, "%s: %s", variables[i], cause.message);
        free(number);
    }
    return cause.code == VMB_OK;
}
