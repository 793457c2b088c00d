#include "memory/buffer.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

bool vmb_workspace_open(struct vmb_workspace *workspace, struct vmb_placement placement,
                        struct vmb_error *error)
{
    *workspace = (struct vmb_workspace){.placement = placement, .error = error};
    workspace->expected = vmb_allocate(VMB_CHUNK_BYTES, 1);
    workspace->scratch = vmb_allocate(VMB_CHUNK_BYTES, 1);
    if (!placement.memory->is_host)
        workspace->chunk = placement.bounce->allocate(VMB_CHUNK_BYTES, error);
    return placement.memory->is_host || workspace->chunk;
}

void vmb_workspace_close(struct vmb_workspace *workspace)
{
    if (workspace->chunk)
        workspace->placement.bounce->release(workspace->chunk);
    vmb_batch_free(&workspace->batch, &workspace->placement);
    free(workspace->expected);
    free(workspace->scratch);
    *workspace = (struct vmb_workspace){0};
}

/* The first page boundary that leaves room for the front guard. */
static unsigned char *past_guard(void *allocation, uint64_t page)
{
    unsigned char *guard_end = (unsigned char *)allocation + VMB_GUARD_BYTES;
    return guard_end + -(uintptr_t)guard_end % page;
}

bool vmb_buffer_allocate(struct vmb_buffer *buffer, struct vmb_workspace *workspace,
                         uint64_t capacity)
{
    const struct vmb_placement *placement = &workspace->placement;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t total = vmb_size_sum(capacity, page + VMB_GUARD_BYTES);
    *buffer = (struct vmb_buffer){.workspace = workspace, .capacity = capacity};
    buffer->allocation = placement->memory->allocate(total, workspace->error);
    if (!buffer->allocation)
        return false;
    buffer->data = buffer->mpi = past_guard(buffer->allocation, page);
    if (!placement->staged)
        return true;
    buffer->staged_allocation = placement->bounce->allocate(total, workspace->error);
    if (!buffer->staged_allocation)
        return false;
    buffer->mpi = past_guard(buffer->staged_allocation, page);
    return true;
}

void vmb_buffer_borrow(struct vmb_buffer *buffer, struct vmb_workspace *workspace, void *data,
                       uint64_t bytes)
{
    *buffer = (struct vmb_buffer){
        .workspace = workspace, .data = data, .mpi = data, .bytes = bytes, .capacity = bytes};
}

static struct vmb_guard common_guard;

static void make_guard(void)
{
    for (unsigned i = 0; i < sizeof common_guard; i++)
        common_guard.bytes[i] = vmb_guard_byte(i);
}

struct vmb_guard vmb_guard(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_guard);
    return common_guard;
}

void vmb_buffer_use(struct vmb_buffer *buffer, uint64_t bytes)
{
    buffer->bytes = bytes;
    vmb_buffer_guard(buffer);
}

void vmb_buffer_guard(const struct vmb_buffer *buffer)
{
    if (buffer->is_unguarded)
        return;
    const struct vmb_guard guard = vmb_guard();
    vmb_buffer_write(buffer, -VMB_GUARD_BYTES, sizeof guard, guard.bytes);
    vmb_buffer_write(buffer, (int64_t)buffer->bytes, sizeof guard, guard.bytes);
}

void vmb_buffer_release(struct vmb_buffer *buffer)
{
    if (buffer->allocation)
        buffer->workspace->placement.memory->release(buffer->allocation);
    if (buffer->staged_allocation)
        buffer->workspace->placement.bounce->release(buffer->staged_allocation);
    *buffer = (struct vmb_buffer){0};
}

void vmb_buffer_read(const struct vmb_buffer *buffer, int64_t offset, uint64_t bytes, void *to)
{
    vmb_buffer_copy(buffer, to, buffer->mpi + offset, bytes);
}

void vmb_buffer_write(const struct vmb_buffer *buffer, int64_t offset, uint64_t bytes,
                      const void *from)
{
    vmb_buffer_copy(buffer, buffer->data + offset, from, bytes);
    if (buffer->mpi != buffer->data)
        vmb_buffer_copy(buffer, buffer->mpi + offset, from, bytes);
}
