/* Several nodes on one machine, each with a cache of the MPI-IO programs' file. These act beside
 * any fault.
 *
 *   VMB_FAULT_NODES=aab            a letter for each rank, which names its node
 *   VMB_FAULT_DISK=nfs             what a rank has once read stays the same until it takes a lock
 *   VMB_FAULT_DISK=nfs-lockless    locks are refused, and POSIX_FADV_DONTNEED empties that cache
 *
 * Only locks on the whole file count. Intel MPI locks ranges itself, and ends if it cannot. */
#include "io_nodes.h"

#include "fault.h"
#include "host_name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_CACHED_READS 256

static struct cached_read {
    off_t position;
    size_t bytes;
    const void *data;
} cached[MOST_CACHED_READS];
static size_t cached_count;

static char own_node(void)
{
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *nodes = getenv("VMB_FAULT_NODES");
    return *(nodes ? nodes + rank : "a");
}

static bool disk_is(const char *kind)
{
    const char *plan = getenv("VMB_FAULT_DISK");
    return plan && strncmp(plan, kind, strlen(kind)) == 0;
}

static bool is_the_file(int descriptor)
{
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "vmb-io-");
}

static FILE *open_node_cache(const char *mode)
{
    char path[32];
    snprintf(path, sizeof path, "cache-of-node-%c", own_node());
    return fopen(path, mode);
}

void fault_write_to_node_cache(int64_t position, const void *data, size_t bytes)
{
    FILE *cache = open_node_cache("w");
    fwrite(&position, sizeof position, 1, cache);
    fwrite(data, 1, bytes, cache);
    fclose(cache);
}

static void overlay_node_cache(unsigned char *to, size_t bytes, off_t start)
{
    FILE *cache = open_node_cache("r");
    int64_t position = 0;
    if (!cache)
        return;
    const bool has_write = fread(&position, sizeof position, 1, cache) == 1;
    for (int byte = 0; has_write && (byte = fgetc(cache)) != EOF; position++) {
        if (position >= start && position < start + (off_t)bytes)
            to[position - start] = (unsigned char)byte;
    }
    fclose(cache);
}

static void prefer_earlier_read(void *to, size_t bytes, off_t position)
{
    for (const struct cached_read *old = cached; old < cached + cached_count; old++) {
        if (old->position == position && old->bytes == bytes) {
            memcpy(to, old->data, bytes);
            return;
        }
    }
    if (cached_count < MOST_CACHED_READS)
        cached[cached_count++] = (struct cached_read){position, bytes, fault_copy(to, bytes)};
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libraries differ in them. */
int MPI_Init(int *argc, char ***argv)
{
    const int code = PMPI_Init(argc, argv);
    if (getenv("VMB_FAULT_NODES"))
        fault_name_host(own_node() - 'a');
    return code;
}

ssize_t pread(int descriptor, void *to, size_t bytes, off_t position)
{
    const ssize_t got = syscall(SYS_pread64, descriptor, to, bytes, position);
    if (got > 0 && getenv("VMB_FAULT_NODES") && is_the_file(descriptor))
        overlay_node_cache(to, (size_t)got, position);
    if (got > 0 && disk_is("nfs") && is_the_file(descriptor))
        prefer_earlier_read(to, (size_t)got, position);
    return got;
}

int fcntl(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    struct flock *lock = va_arg(arguments, struct flock *); /* or any other argument */
    va_end(arguments);
    if ((command == F_SETLK || command == F_SETLKW) && lock->l_type != F_UNLCK &&
        lock->l_len == 0 && disk_is("nfs") && is_the_file(descriptor)) {
        if (disk_is("nfs-lockless")) {
            errno = ENOLCK;
            return -1;
        }
        cached_count = 0;
    }
    return (int)syscall(SYS_fcntl, descriptor, command, lock);
}

int posix_fadvise(int descriptor, off_t start, off_t bytes, int advice)
{
    (void)start, (void)bytes;
    if (advice == POSIX_FADV_DONTNEED && disk_is("nfs-lockless") && is_the_file(descriptor))
        cached_count = 0;
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
