/* Where each rank's bytes belong in the shared file, and how MPI is told so. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum io_access {
    IO_VIEW,
    IO_AT,
    IO_SEEK,
};

/* From `offset` on the file is a row of tiles. A tile is `slots` blocks, and block r is rank r's.
 */
struct io_placement {
    uint64_t offset;
    uint64_t bytes; /* of each rank */
    uint64_t block;
    uint64_t ranks, slots;
    bool strided;
};

struct io_placement io_contiguous(uint64_t offset, uint64_t bytes, int ranks);
/* A lone rank takes every other block, so that its file view has gaps too. */
struct io_placement io_strided(uint64_t offset, uint64_t bytes, int ranks, uint64_t block);

/* The file offset of byte `index` of `rank`. Like the next, it saturates. */
uint64_t io_position(const struct io_placement *placement, uint64_t rank, uint64_t index);
uint64_t io_end(const struct io_placement *placement);

struct io_stretch {
    bool is_data;
    uint64_t end; /* UINT64_MAX after the last data */
};

/* Whether `position` holds some rank's data, and how far that stays so at least. */
struct io_stretch io_stretch_at(const struct io_placement *placement, uint64_t position);

/* The argument that carries the large number is the same on all ranks. A library that refuses it
 * then does so on all of them, and leaves none waiting in a collective call. */
struct io_address {
    uint64_t displacement; /* of the view, in bytes */
    uint64_t lead;         /* the bytes before the rank's block in a strided file type */
    uint64_t offset;       /* for the explicit offset or the file pointer, in etypes */
};

struct io_address io_address(const struct io_placement *placement, uint64_t rank,
                             enum io_access access, uint64_t etype_bytes);

#define IO_MOST_ALIASES 4

/* Where the data starts if its offset, in bytes or in etypes, keeps only its low 32 or 31 bits. */
struct io_aliases {
    struct {
        uint64_t offset;
        unsigned bits;
    } item[IO_MOST_ALIASES];
    size_t count;
};

struct io_aliases io_aliases(const struct io_placement *placement, enum io_access access,
                             uint64_t etype_bytes);
