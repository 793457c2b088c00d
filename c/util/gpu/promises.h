/* The calls for which a library has never promised to take device memory. */
#pragma once

#include <stdbool.h>

/* Zeroed if every failure of the call is a fault. */
struct vmb_excuse {
    const char *reason;     /* why a crash, a hang or an MPI error is none */
    bool covers_wrong_data; /* never where a call only moves data */
};

/* `version` is the first line of MPI_Get_library_version, and `call` such as "MPI_Put". Also reads
 * the variables that choose Open MPI's components. */
struct vmb_excuse vmb_excuse_for(const char *version, bool is_cuda, const char *call);
