/* A kind of memory that buffers can live in. Every call has finished when it returns. */
#pragma once

#include "base/error.h"
#include "data/words.h"

struct vmb_memory {
    const char *name;  /* in records: "host", "cuda" */
    const char *label; /* in headers: "HOST (H)" */
    bool is_host;      /* the harness may use plain loads and stores */

    void *(*allocate)(uint64_t bytes, struct vmb_error *error); /* aligned to 256 or more */
    void (*release)(void *bytes);
    /* Either side may be host memory. */
    bool (*copy)(void *to, const void *from, uint64_t bytes, struct vmb_error *error);

    /* Optional: vmb_word() where the data lives, for the words [first, first + count) at an address
     * that is a multiple of 8. `compare` counts the words that differ and finds the first. */
    bool (*fill)(void *words, const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                 struct vmb_error *error);
    bool (*compare)(const void *words, const struct vmb_word_recipe *recipe, uint64_t first,
                    uint64_t count, uint64_t *wrong_words, uint64_t *first_wrong,
                    struct vmb_error *error);
    /* Optional: moves pages that migrate back to where they belong, after a fill or a check. */
    bool (*settle)(const void *bytes, uint64_t count, struct vmb_error *error);
    /* Optional: true if the host cannot touch this address, which may be any that MPI hands over.
     */
    bool (*hides)(const void *address);
};

extern const struct vmb_memory vmb_host_memory;

/* Where one rank keeps its buffers, and how it reaches them. */
struct vmb_placement {
    const struct vmb_memory *memory;
    const struct vmb_memory *bounce; /* host memory for chunks and staged copies */
    bool staged;                     /* MPI is given host copies */
    bool check_in_place;             /* use `fill` and `compare` */
};
