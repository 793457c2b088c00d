/* The work of one kernel launch: pieces of buffers, and what each should hold. C, CUDA and HIP all
 * compile this. */
#pragma once

#include "data/layout.h"
#include "data/words.h"

enum vmb_piece_bytes {
    VMB_EVERY_BYTE,
    VMB_DATA_BYTES, /* of the layout */
    VMB_HOLE_BYTES,
};

/* A piece holds the bytes [start, end) of a pattern, at an address of any alignment. Its places in
 * the task's `extras` count words from 1. */
struct vmb_piece {
    unsigned char *address;
    uint64_t start, end;
    uint64_t blocks_before; /* in all earlier pieces */

    /* The recipe counts unless the words are spelled out: each is then followed by its padding. */
    struct vmb_word_recipe recipe;
    uint64_t spelled_at;

    enum vmb_piece_bytes bytes;
    struct vmb_layout layout; /* without its list, which is at `segments_at` */
    uint64_t segments_at, layout_start;
};

/* The one argument of the fill and compare kernels. Everything is in device memory. */
struct vmb_piece_task {
    const struct vmb_piece *pieces;
    uint64_t count, blocks;
    uint64_t *extras; /* the first starts as 0, and a comparison sets it if anything differs */
};

VMB_EVERYWHERE uint64_t vmb_first_block_of(const struct vmb_piece *piece)
{
    return piece->start / (8 * VMB_BLOCK_WORDS);
}
