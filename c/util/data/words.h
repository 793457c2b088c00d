/* The arithmetic behind copies and sums, eight bytes at a time. C, CUDA and HIP all compile it.
 *
 * A word holds several elements side by side. Masks leave room in each of these lanes, so one
 * 64-bit addition adds all of them with no carry between lanes. docs/validation.md has the idea. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define VMB_EVERYWHERE static inline __host__ __device__
#else
#define VMB_EVERYWHERE static inline __attribute__((always_inline, unused))
#endif

#define VMB_WORD_STEP UINT64_C(0x9e3779b97f4a7c15) /* 2^64 / golden ratio */
#define VMB_BLOCK_WORDS 512                        /* roles change from block to block */

/* In a reduction two ranks lead with large operands. The others share a small one. */
enum vmb_role {
    VMB_FIRST_LEAD,
    VMB_SECOND_LEAD,
    VMB_OTHERS,
    VMB_ROLES
};

enum vmb_lane {
    VMB_LANE_INTEGER,
    VMB_LANE_FLOAT,
    VMB_LANE_DOUBLE
};

/* The contributors [first, end) out of `ranks`. */
struct vmb_contributors {
    uint32_t ranks, first, end;
    uint32_t rotation;
};

struct vmb_word_recipe {
    uint64_t key[VMB_ROLES];
    uint64_t mask[VMB_ROLES];
    uint64_t shift[VMB_ROLES]; /* added with each use of the role, to centre it on zero */
    uint64_t uses[VMB_ROLES];  /* unless `rotating` has ranks, which then decide per block */
    struct vmb_contributors rotating;
    uint64_t base, flip; /* word = (base + sum of the roles' terms) ^ flip */
    enum vmb_lane lane;  /* for reals that word is an offset from `origin`, read as reals */
    double origin;
    uint64_t invert; /* all ones for poison */
};

VMB_EVERYWHERE uint64_t vmb_mix(uint64_t x)
{
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ (x >> 32);
}

/* Scrambles key + index * VMB_WORD_STEP with the widest multiply that AVX2 and NEON have. */
VMB_EVERYWHERE uint64_t vmb_scramble(uint64_t state)
{
    uint64_t product = (state & UINT32_MAX) * (state >> 32);
    return (product ^ (product >> 32)) + state;
}

/* The two ranks that lead at `place`, in rank order. Any `ranks` places in a row use every rank. */
VMB_EVERYWHERE void vmb_leads(const struct vmb_contributors *from, uint64_t place, uint32_t lead[2])
{
    uint32_t turn = (uint32_t)place + from->rotation;
    uint32_t one = turn % from->ranks;
    uint32_t other = one + 1 + (from->ranks > 2 ? turn / from->ranks % (from->ranks - 1) : 0);
    if (other >= from->ranks && from->ranks > 1)
        other -= from->ranks;
    lead[0] = one < other ? one : other;
    lead[1] = one < other ? other : one;
}

VMB_EVERYWHERE void vmb_count_roles(const struct vmb_contributors *from, uint64_t place,
                                    uint64_t uses[VMB_ROLES])
{
    uint32_t lead[2];
    vmb_leads(from, place, lead);
    uses[VMB_FIRST_LEAD] = from->first <= lead[0] && lead[0] < from->end;
    uses[VMB_SECOND_LEAD] = from->first <= lead[1] && lead[1] < from->end;
    uses[VMB_OTHERS] = from->end - from->first - uses[VMB_FIRST_LEAD] - uses[VMB_SECOND_LEAD];
}

/* What is constant within one block. */
struct vmb_word_block {
    uint64_t uses[VMB_ROLES];
    uint64_t base;
};

VMB_EVERYWHERE struct vmb_word_block vmb_word_block(const struct vmb_word_recipe *recipe,
                                                    uint64_t block_index)
{
    struct vmb_word_block block = {{recipe->uses[0], recipe->uses[1], recipe->uses[2]},
                                   recipe->base};
    if (recipe->rotating.ranks > 0) {
        vmb_count_roles(&recipe->rotating, block_index, block.uses);
        if (block_index & 1) { /* or the lower rank would always hold the larger operand */
            uint64_t first = block.uses[VMB_FIRST_LEAD];
            block.uses[VMB_FIRST_LEAD] = block.uses[VMB_SECOND_LEAD];
            block.uses[VMB_SECOND_LEAD] = first;
        }
    }
    for (int role = 0; role < VMB_ROLES; role++)
        block.base += block.uses[role] * recipe->shift[role];
    return block;
}

VMB_EVERYWHERE uint64_t vmb_word_term(const struct vmb_word_recipe *recipe, int role,
                                      uint64_t index)
{
    return vmb_scramble(recipe->key[role] + index * VMB_WORD_STEP) & recipe->mask[role];
}

/* The definition. The host's vector loops are tested against it. */
VMB_EVERYWHERE uint64_t vmb_word(const struct vmb_word_recipe *recipe,
                                 const struct vmb_word_block *block, uint64_t index)
{
    union {
        uint64_t bits;
        float floats[2];
        double real;
    } word;
    word.bits = block->base;
    for (int role = 0; role < VMB_ROLES; role++) {
        if (block->uses[role] > 0)
            word.bits += block->uses[role] * vmb_word_term(recipe, role, index);
    }
    word.bits ^= recipe->flip;
    if (recipe->lane == VMB_LANE_FLOAT) {
        word.floats[0] -= (float)recipe->origin;
        word.floats[1] -= (float)recipe->origin;
    } else if (recipe->lane == VMB_LANE_DOUBLE) {
        word.real -= recipe->origin;
    }
    return word.bits ^ recipe->invert;
}
