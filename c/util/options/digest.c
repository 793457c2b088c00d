#include "options/digest.h"

#include "data/mix.h"

#include <inttypes.h>
#include <stdio.h>

struct vmb_pair_digest vmb_pair_digest(const struct vmb_pair_list *pairs)
{
    struct vmb_pair_digest digest;
    uint64_t hash = 0;
    for (size_t i = 0; i < pairs->count; i++)
        hash = vmb_hash(vmb_hash(hash, pairs->pair[i].first), pairs->pair[i].second);
    snprintf(digest.chars, sizeof digest.chars, "%016" PRIx64, hash);
    return digest;
}
