/* Bitwise ops on 64-bit integers in a window from MPI_Win_create, through three calls. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT 17

static void apply(int call, const uint64_t *sent, uint64_t *fetched, MPI_Op op, MPI_Win win)
{
    MPI_Datatype type = MPI_UINT64_T;
    if (call == 0)
        MPI_Fetch_and_op(sent, fetched, type, 1, 0, op, win);
    else if (call == 1)
        MPI_Accumulate(sent, COUNT, type, 1, 0, COUNT, type, op, win);
    else
        MPI_Get_accumulate(sent, COUNT, type, fetched, COUNT, type, 1, 0, COUNT, type, op, win);
}

int main(int argc, char **argv)
{
    const char *calls[] = {"fetch-and-op", "accumulate", "get-accumulate"};
    const char *names[] = {"BAND", "BOR", "BXOR"};
    const uint64_t a = 0x1234567800000003, b = 0xff00ff0000000006;
    const uint64_t expected[] = {a & b, a | b, a ^ b};
    MPI_Op ops[] = {MPI_BAND, MPI_BOR, MPI_BXOR};
    uint64_t sent[COUNT], fetched[COUNT], *target;
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof sent, MPI_INFO_NULL, &target);
    MPI_Win_create(target, sizeof sent, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    for (int turn = 0; turn < 9; turn++) {
        const int call = turn / 3, op = turn % 3;
        for (int i = 0; i < COUNT; i++)
            target[i] = a, sent[i] = b;
        MPI_Win_fence(0, win);
        if (rank == 0)
            apply(call, sent, fetched, ops[op], win);
        MPI_Win_fence(0, win);
        if (rank == 1 && target[0] != expected[op]) {
            printf("%s, %s: expected %#llx, observed %#llx\n", calls[call], names[op],
                   (unsigned long long)expected[op], (unsigned long long)target[0]);
            wrong = 1;
        }
    }
    MPI_Win_free(&win);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong;
}
