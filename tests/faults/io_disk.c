/* Faults of the file system under the MPI-IO programs' file.
 *
 *   small_disk,call=statvfs    `amount` bytes are free in "."
 *   no_holes,call=pwrite       a write past the end takes room for all that it skips
 *
 * Beside any fault, VMB_FAULT_DISK=hung makes the removal of the file block without taking signals,
 * as a dead NFS server does, and VMB_FAULT_DISK=full leaves no room for any new file. */
#include "fault.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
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

static bool disk_is(const char *state, const char *path)
{
    const char *plan = getenv("VMB_FAULT_DISK");
    return plan && strcmp(plan, state) == 0 && strstr(path, "vmb-io-");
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

int unlink(const char *path)
{
    sigset_t all;
    sigfillset(&all);
    while (disk_is("hung", path) && !strchr(strstr(path, "vmb-io-"), '.')) /* not MPI's files */
        sigsuspend(&all);
    return unlinkat(AT_FDCWD, path, 0);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (!(flags & O_EXCL) || !disk_is("full", path))
        return openat(AT_FDCWD, path, flags, mode);
    errno = ENOSPC;
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
