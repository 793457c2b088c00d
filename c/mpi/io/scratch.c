#include "scratch.h"

#include "base/sizes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define TRIAL_HOLE_BYTES (UINT64_C(64) << 20) /* larger than any file system's block */
#define RESERVE_BYTES (UINT64_C(1) << 20)     /* a disk with less left counts as full */
#define RANDOM_CHARACTERS 6                   /* that end a name from mkstemp() */

bool io_length_is_possible(struct io_demand demand, struct vmb_error *error)
{
    return demand.length <= INT64_MAX ||
           vmb_fail(error, VMB_RUNTIME,
                    "--offset: the data would end past 2^63 - 1, the limit of a file's size");
}

bool io_check_size_limit(struct io_demand demand, struct vmb_error *error)
{
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    if (!io_length_is_possible(demand, error))
        return false;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
        limit.rlim_cur >= demand.length)
        return true;
    return vmb_fail(error, VMB_RUNTIME,
                    "the file must be %" PRIu64 " bytes long (%s, holes included), but the "
                    "file-size limit (ulimit -f) is %" PRIu64 " bytes",
                    demand.length, vmb_readable_size(demand.length).chars,
                    (uint64_t)limit.rlim_cur);
}

bool io_scratch_create(struct io_scratch *scratch, const char *folder, struct vmb_error *error)
{
    char path[sizeof scratch->path];
    errno = ENAMETOOLONG;
    const bool fits = snprintf(path, sizeof path, "%s/vmb-io-XXXXXX", folder) < (int)sizeof path;
    const int descriptor = fits ? mkstemp(path) : -1;
    if (descriptor < 0)
        return vmb_fail(error, vmb_code_of_errno(errno),
                        "--dir: cannot make a file in '%.1024s': %s", folder, strerror(errno));
    memcpy(scratch->folder, folder, strlen(folder) + 1);
    memcpy(scratch->path, path, strlen(path) + 1);
    close(descriptor);
    return true;
}

/* UINT64_MAX if the file system does not say. */
static uint64_t free_bytes(const struct io_scratch *scratch)
{
    struct statvfs status;
    if (statvfs(scratch->folder, &status) != 0 || status.f_blocks == 0)
        return UINT64_MAX;
    return vmb_size_product(status.f_bavail, status.f_frsize);
}

bool io_scratch_disk_is_full(const struct io_scratch *scratch)
{
    return free_bytes(scratch) < RESERVE_BYTES;
}

char *io_mount_point(const char *folder)
{
    struct stat own, above;
    char *path = stat(folder, &own) == 0 ? realpath(folder, NULL) : NULL;
    for (char *slash; path && path[1] && (slash = strrchr(path, '/'));) {
        char *end = slash + (slash == path);
        const char kept = *end;
        *end = '\0';
        if (stat(path, &above) != 0 || above.st_dev != own.st_dev) {
            *end = kept;
            break;
        }
    }
    return path;
}

static bool write_last_byte(int descriptor, uint64_t length, const char *folder,
                            struct vmb_error *error)
{
    if (pwrite(descriptor, "x", 1, (off_t)length - 1) == 1 && fsync(descriptor) == 0)
        return true;
    return vmb_fail(error, vmb_code_of_errno(errno),
                    "--dir: cannot make a sparse file of %" PRIu64 " bytes (%s) in '%s': %s",
                    length, vmb_readable_size(length).chars, folder, strerror(errno));
}

/* A small hole first: without holes, the real length could fill the disk. */
static bool try_holes(int descriptor, const char *folder, struct io_demand demand,
                      struct vmb_error *error)
{
    struct stat status;
    if (demand.length <= vmb_size_sum(demand.room, TRIAL_HOLE_BYTES))
        return true;
    const bool written =
        pwrite(descriptor, "x", 1, (off_t)TRIAL_HOLE_BYTES) == 1 && fsync(descriptor) == 0;
    if (!written && errno != ENOSPC && errno != EDQUOT)
        return vmb_fail(error, VMB_RUNTIME, "--dir: cannot write in '%s': %s", folder,
                        strerror(errno));
    if (written && fstat(descriptor, &status) == 0 &&
        (uint64_t)status.st_blocks * 512 < TRIAL_HOLE_BYTES / 2)
        return true;
    return vmb_fail(error, VMB_OUT_OF_DISK,
                    "--dir: the file system of '%s' %s, so the file would need %s of disk in "
                    "place of %s; choose another folder or a smaller --offset",
                    folder, written ? "makes no holes" : "is over its quota or makes no holes",
                    vmb_readable_size(demand.length).chars, vmb_readable_size(demand.room).chars);
}

bool io_scratch_probe(struct io_scratch *scratch, struct io_demand demand, struct vmb_error *error)
{
    const char *folder = scratch->folder;
    const uint64_t needed = vmb_size_sum(demand.room, 2 * RESERVE_BYTES);
    const uint64_t available = free_bytes(scratch);
    if (available < needed)
        return vmb_fail(
            error, VMB_OUT_OF_DISK, "--dir: the run needs %s of disk in '%s', where %s is free",
            vmb_readable_size(needed).chars, folder, vmb_readable_size(available).chars);
    const int descriptor = open(scratch->path, O_RDWR);
    if (descriptor < 0)
        return vmb_fail(error, VMB_RUNTIME, "cannot open '%s': %s", scratch->path, strerror(errno));
    if (try_holes(descriptor, folder, demand, error) &&
        write_last_byte(descriptor, demand.length, folder, error))
        scratch->tells_holes = lseek(descriptor, 0, SEEK_DATA) > 0;
    if (ftruncate(descriptor, 0) != 0)
        vmb_fail(error, VMB_RUNTIME, "cannot resize '%s': %s", scratch->path, strerror(errno));
    close(descriptor);
    return error->code == VMB_OK;
}

void io_scratch_remove(const struct io_scratch *scratch)
{
    if (scratch->path[0])
        unlink(scratch->path);
}

int64_t io_scratch_suffix(const struct io_scratch *scratch)
{
    int64_t suffix = 0;
    memcpy(&suffix, scratch->path + strlen(scratch->path) - RANDOM_CHARACTERS, RANDOM_CHARACTERS);
    return suffix;
}

void io_scratch_remove_sibling(const struct io_scratch *scratch, int64_t suffix)
{
    char path[sizeof scratch->path];
    memcpy(path, scratch->path, sizeof path);
    memcpy(path + strlen(path) - RANDOM_CHARACTERS, &suffix, RANDOM_CHARACTERS);
    unlink(path);
}

bool io_trial_write_finds_no_room(const char *path)
{
    static const char zeros[4096];
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    bool works = descriptor >= 0 && unlink(path) == 0;
    for (size_t i = 0; works && i < RESERVE_BYTES / sizeof zeros; i++)
        works = write(descriptor, zeros, sizeof zeros) >= 0;
    works = works && fsync(descriptor) == 0;
    const bool is_full = !works && (errno == ENOSPC || errno == EDQUOT);
    if (descriptor >= 0)
        close(descriptor);
    return is_full;
}
