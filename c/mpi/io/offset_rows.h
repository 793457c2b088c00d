/* The rows that --queries and --dense add. Each is timed once, and returns this rank's seconds. */
#ifndef VMB_IO_OFFSET_ROWS_H
#define VMB_IO_OFFSET_ROWS_H

#include "file.h"

#define IO_QUERY_INTS 100 /* the most that a query reads */
#define IO_DENSE_BYTES (UINT64_C(1) << 31)

/* NULL, or why the query cannot be made at this offset. */
const char *io_query_obstacle(enum io_query query, uint64_t offset);
double io_run_query(struct vmb_run *run, enum io_query which, uint64_t offset,
                    struct vmb_verdict *verdict);

/* The most that one rank holds of `bytes` written densely. */
uint64_t io_dense_footprint(uint64_t bytes, int ranks);
double io_run_dense(struct vmb_run *run, struct vmb_verdict *verdict);

#endif
