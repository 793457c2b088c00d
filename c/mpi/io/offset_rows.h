/* The rows that --queries and --dense add. Each is one round, which times the call in question. */
#pragma once

#include "file.h"

#define IO_QUERY_INTS 100 /* the most that a query reads */
#define IO_DENSE_BYTES (UINT64_C(1) << 31)

struct io_query {
    struct io_file file;
    enum io_query_kind kind;
    int64_t offset;
    struct vmb_round round;
    double seconds;
};

/* NULL, or why the query cannot be made at this offset. */
const struct vmb_skip *io_query_skip(enum io_query_kind kind, uint64_t offset);
/* The length that the file must have before a query. */
uint64_t io_query_file_size(uint64_t offset);
void io_run_query(void *self, uint64_t iterations);

/* The most that one rank holds of `bytes` written densely. */
uint64_t io_dense_footprint(uint64_t bytes, int ranks);
void io_run_dense(void *self, uint64_t iterations);
void io_verify_dense(void *self);
