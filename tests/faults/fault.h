/* A preloaded PMPI library that makes a correct MPI misbehave. Only tests use it.
 *
 *   VMB_FAULT=KIND[,call=MPI_Put][,rank=R][,at=N][,from=N][,until=N][,every=N][,amount=N]
 *
 * Each rank counts its calls of `call` (of every wrapped function if there is none) from 1. The
 * fault strikes at call `at`, from call `from` to call `until`, at each `every`th call, or else
 * always. A rank's first strike prints "fault struck", so that a test can tell a fault that was
 * missed from one that never happened.
 *
 * Any wrapped call can `hang`, `crash`, return an `error`, `delay` for `amount` microseconds, or be
 * `slow` by `amount` percent. It can also `kill`, `terminate` or `stop` its rank, or `cap-memory`
 * at `amount` MiB, or else 1, above what it has; `starve` does that and returns an error,
 * `reject` returns MPI_ERR_OP, and `decline` MPI_ERR_UNSUPPORTED_OPERATION. Each family's file
 * lists more kinds. */
#ifndef VMB_TESTS_FAULT_H
#define VMB_TESTS_FAULT_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

struct fault {
    const char *kind; /* "" if this call goes unharmed */
    long amount;      /* -1 if not given */
    double started;
};

/* Once at the top of each wrapper. Hangs or crashes if that is the fault. */
struct fault fault_begin(const char *call);
bool fault_is(struct fault fault, const char *kind);
/* Whether this kind may strike on this rank, for faults that must remember earlier calls. */
bool fault_planned(const char *kind);
bool fault_names(const char *call);
long fault_amount(void);
/* Once at the end, with the real call's code. Raises an `error` on MPI_COMM_WORLD. */
int fault_end(struct fault fault, int code);

size_t fault_extent(MPI_Count count, MPI_Datatype type);
/* Flips one bit, in byte `amount` or else in the last byte. */
void fault_flip_bit(struct fault fault, void *buffer, size_t bytes);
/* A copy that stays until the process ends, since MPI may read it long after the call. */
void *fault_copy(const void *buffer, size_t bytes);

#endif
