/* Faults of the file system under the MPI-IO programs' file.
 *
 *   small_disk,call=statvfs    `amount` bytes are free in "."
 *   no_holes,call=pwrite       a write past the end takes room for all that it skips */
#include "fault.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* MPI makes these calls too, before it has started and from threads of its own. */
static bool is_planned(const char *kind)
{
    const char *plan = getenv("VMB_FAULT");
    return plan && strncmp(plan, kind, strlen(kind)) == 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */
int statvfs(const char *path, struct statvfs *status)
{
    const int descriptor = open(path, O_PATH);
    if (descriptor < 0)
        return -1;
    const int outcome = fstatvfs(descriptor, status);
    close(descriptor);
    if (outcome == 0 && is_planned("small_disk") && strcmp(path, ".") == 0) {
        const struct fault fault = fault_begin("statvfs");
        if (fault_is(fault, "small_disk"))
            status->f_bavail = (fsblkcnt_t)fault.amount / status->f_frsize;
    }
    return outcome;
}

ssize_t pwrite(int descriptor, const void *from, size_t bytes, off_t offset)
{
    if (is_planned("no_holes") && bytes == 1 && fault_is(fault_begin("pwrite"), "no_holes"))
        posix_fallocate(descriptor, 0, offset);
    return syscall(SYS_pwrite64, descriptor, from, bytes, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
