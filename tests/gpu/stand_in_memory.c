#include "stand_in.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SPACING (UINT64_C(1) << 16) /* a multiple of any page size */
#define DEVICE_ALIGNMENT 256        /* all that the vendors promise, so give no more */
/* The same in every rank, or a peer's address in a dynamic window could look like a local one. */
#define ARENA_ADDRESS ((void *)(UINT64_C(1) << 45))

struct allocation {
    struct allocation *next;
    enum stand_in_kind kind;
    char *start;
    size_t bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation *allocations;
static char *arena;
static uint64_t arena_used;

static char *map(void *at, size_t bytes, int access, int flags, int file)
{
    void *mapping = mmap(at, bytes, access, flags | MAP_NORESERVE, file, 0);
    if (mapping == MAP_FAILED)
        abort();
    return mapping;
}

static size_t with_spacing(size_t bytes)
{
    return (bytes / SPACING + 2) * SPACING;
}

static char *take_from_arena(size_t bytes)
{
    if (!arena) {
        const int file = memfd_create("device", 0);
        if (file < 0 || ftruncate(file, STAND_IN_ARENA_BYTES) != 0)
            abort();
        arena = map(ARENA_ADDRESS, 2 * STAND_IN_ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
                    -1);
        map(arena + STAND_IN_ARENA_BYTES, STAND_IN_ARENA_BYTES, PROT_READ | PROT_WRITE,
            MAP_SHARED | MAP_FIXED, file);
        close(file);
    }
    char *start = arena + arena_used + DEVICE_ALIGNMENT;
    arena_used += with_spacing(bytes);
    if (arena_used > STAND_IN_ARENA_BYTES)
        abort();
    return start;
}

void *stand_in_allocate(enum stand_in_kind kind, size_t bytes)
{
    struct allocation *made = malloc(sizeof *made);
    if (!made)
        abort();
    pthread_mutex_lock(&lock);
    char *start = kind == STAND_IN_DEVICE
                      ? take_from_arena(bytes)
                      : map(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    *made = (struct allocation){allocations, kind, start, bytes};
    allocations = made;
    pthread_mutex_unlock(&lock);
    return start;
}

bool stand_in_release(void *address, bool is_pinned)
{
    pthread_mutex_lock(&lock);
    struct allocation **link = &allocations;
    while (*link && (*link)->start != address)
        link = &(*link)->next;
    struct allocation *found = *link;
    const bool is_right = found && (found->kind == STAND_IN_PINNED) == is_pinned;
    if (is_right) {
        if (found->kind == STAND_IN_DEVICE)
            madvise(stand_in_reach(found->start - DEVICE_ALIGNMENT), with_spacing(found->bytes),
                    MADV_REMOVE);
        else
            munmap(found->start, found->bytes);
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return is_right;
}

uint64_t stand_in_bytes_in_use(enum stand_in_kind kind)
{
    uint64_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (const struct allocation *one = allocations; one; one = one->next)
        bytes += one->kind == kind ? one->bytes : 0;
    pthread_mutex_unlock(&lock);
    return bytes;
}

static struct allocation holder_of(const void *address)
{
    struct allocation holder = {.kind = STAND_IN_PAGEABLE};
    pthread_mutex_lock(&lock);
    for (const struct allocation *one = allocations; one; one = one->next) {
        if ((uintptr_t)address - (uintptr_t)one->start < one->bytes)
            holder = *one;
    }
    pthread_mutex_unlock(&lock);
    return holder;
}

enum stand_in_kind stand_in_kind_of(const void *address)
{
    return holder_of(address).kind;
}

bool stand_in_is_valid(const void *address, size_t bytes)
{
    const struct allocation holder = holder_of(address);
    if (holder.kind == STAND_IN_PAGEABLE)
        return stand_in_reach(address) == address;
    return (const char *)address + bytes <= holder.start + holder.bytes;
}

void *stand_in_reach(const void *address)
{
    const bool is_hidden = arena && (uintptr_t)address - (uintptr_t)arena < STAND_IN_ARENA_BYTES;
    return (void *)((uintptr_t)address + (is_hidden ? STAND_IN_ARENA_BYTES : 0));
}

void *stand_in_hide(const void *address)
{
    void *twin = (void *)((uintptr_t)address - STAND_IN_ARENA_BYTES);
    return stand_in_reach(twin) == address ? twin : (void *)address;
}
