#include "placement.h"

#include "base/sizes.h"

struct io_placement io_contiguous(uint64_t offset, uint64_t bytes, int ranks)
{
    return (struct io_placement){offset, bytes, bytes, (uint64_t)ranks, (uint64_t)ranks, false};
}

struct io_placement io_strided(uint64_t offset, uint64_t bytes, int ranks, uint64_t block)
{
    return (struct io_placement){
        offset, bytes, vmb_min(block, bytes), (uint64_t)ranks, vmb_max((uint64_t)ranks, 2), true};
}

uint64_t io_position(const struct io_placement *placement, uint64_t rank, uint64_t index)
{
    const uint64_t block = placement->block;
    const uint64_t blocks = vmb_size_sum(vmb_size_product(index / block, placement->slots), rank);
    return vmb_size_sum(vmb_size_sum(placement->offset, vmb_size_product(blocks, block)),
                        index % block);
}

uint64_t io_end(const struct io_placement *placement)
{
    return vmb_size_sum(io_position(placement, placement->ranks - 1, placement->bytes - 1), 1);
}

struct io_stretch io_stretch_at(const struct io_placement *placement, uint64_t position)
{
    if (position < placement->offset)
        return (struct io_stretch){false, placement->offset};
    if (position >= io_end(placement))
        return (struct io_stretch){false, UINT64_MAX};
    const uint64_t block = placement->block, number = (position - placement->offset) / block;
    const uint64_t start = placement->offset + number * block;
    const uint64_t earlier = number / placement->slots * block;
    const uint64_t used = number % placement->slots < placement->ranks
                              ? vmb_min(block, placement->bytes - earlier)
                              : 0;
    if (position < start + used)
        return (struct io_stretch){true, start + used};
    return (struct io_stretch){false, start + block};
}

/* The bytes of file that one etype of offset moves the data by. */
static uint64_t bytes_per_etype(const struct io_placement *placement, uint64_t etype_bytes)
{
    return etype_bytes * (placement->strided ? placement->slots : 1);
}

struct io_address io_address(const struct io_placement *placement, uint64_t rank,
                             enum io_access access, uint64_t etype_bytes)
{
    const uint64_t own = rank * placement->block;
    const uint64_t lead = placement->strided ? own : 0, skipped = own - lead;
    if (access == IO_VIEW)
        return (struct io_address){placement->offset, lead, skipped / etype_bytes};
    const uint64_t step = placement->strided ? placement->block * placement->slots : etype_bytes;
    const uint64_t rest = placement->offset % step;
    return (struct io_address){
        rest + skipped, lead, (placement->offset - rest) / bytes_per_etype(placement, etype_bytes)};
}

static void add_alias(struct io_aliases *aliases, uint64_t true_offset, uint64_t number,
                      uint64_t unit, unsigned bits)
{
    const uint64_t offset = true_offset - (number >> bits << bits) * unit;
    bool is_new = offset != true_offset;
    for (size_t i = 0; i < aliases->count; i++)
        is_new &= aliases->item[i].offset != offset;
    if (!is_new)
        return;
    aliases->item[aliases->count].offset = offset;
    aliases->item[aliases->count++].bits = bits;
}

struct io_aliases io_aliases(const struct io_placement *placement, enum io_access access,
                             uint64_t etype_bytes)
{
    const uint64_t etypes = io_address(placement, 0, access, etype_bytes).offset;
    struct io_aliases aliases = {0};
    for (unsigned bits = 32; bits >= 31; bits--) {
        add_alias(&aliases, placement->offset, placement->offset, 1, bits);
        add_alias(&aliases, placement->offset, etypes, bytes_per_etype(placement, etype_bytes),
                  bits);
    }
    return aliases;
}
