/* Tells people on stderr, and with --events a supervising program on stdout, how the run is going.
 * Each line is one write. All of these are async-signal-safe. */
#pragma once

#include "base/error.h"

/* Both speak on rank 0 only. The first is for "progress" and "finalized". */
void vmb_tell(const char *name);
void vmb_tell_end(const struct vmb_error *outcome, long results);
/* On the rank that has made a file which must not outlast the launch. */
void vmb_tell_scratch_file(const char *path);

struct vmb_abort {
    enum vmb_code code;
    const char *what;
    const char *detail, *error_class; /* either may be NULL */
    int signal;                       /* of a crash */
};

/* "rank 1: WHAT in MPI_Put, size 8: DETAIL", which is also returned. */
struct vmb_error vmb_tell_abort(struct vmb_abort cause);
