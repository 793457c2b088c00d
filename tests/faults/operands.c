#include "operands.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* NOLINTBEGIN(readability-non-const-parameter): MPI_User_function has these types */
static void through_float(void *in, void *inout, int *count, MPI_Datatype *type)
{
    for (int i = 0; i < *count && *type == MPI_INT; i++) {
        const int left = ((int *)in)[i], right = ((int *)inout)[i];
        ((int *)inout)[i] = (float)left > (float)right ? left : right;
    }
    for (int i = 0; i < *count && *type == MPI_LONG_DOUBLE; i++)
        ((long double *)inout)[i] =
            (double)((long double *)in)[i] + (double)((long double *)inout)[i];
}

static void low_half(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((uint64_t *)inout)[i] =
            (((uint64_t *)in)[i] & UINT32_MAX) * (((uint64_t *)inout)[i] & UINT32_MAX);
}
/* NOLINTEND(readability-non-const-parameter) */

/* The victim gets the operand of the rank below, among the first `ranks`. */
static void take_neighbors(const void **operand, int count, MPI_Datatype type, int victim,
                           int ranks)
{
    const int neighbor = (victim + ranks - 1) % ranks, tag = 77;
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == neighbor)
        PMPI_Send(*operand, count, type, victim, tag, MPI_COMM_WORLD);
    if (rank != victim)
        return;
    void *copy = fault_copy(*operand, fault_extent(count, type));
    PMPI_Recv(copy, count, type, neighbor, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *operand = copy;
}

static void harm_own(const void **operand, int count, MPI_Datatype type, MPI_Op op)
{
    void *copy = fault_copy(*operand, fault_extent(count, type));
    if (fault_planned("twice"))
        PMPI_Reduce_local(*operand, copy, count, type, op);
    else
        memset(copy, 0, fault_extent(count, type));
    for (int i = 0; fault_planned("left-out") && op == MPI_MAX && i < count; i++) {
        if (type == MPI_INT)
            ((int *)copy)[i] = INT32_MIN;
        else
            ((double *)copy)[i] = -INFINITY;
    }
    *operand = copy;
}

void fault_harm_operand(const void **operand, int count, MPI_Datatype type, MPI_Op *op, int ranks)
{
    static MPI_Op faulty = MPI_OP_NULL;
    const int victim = (int)fault_amount();
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (fault_planned("neighbor"))
        take_neighbors(operand, count, type, victim, ranks);
    if ((fault_planned("left-out") || fault_planned("twice")) && rank == victim)
        harm_own(operand, count, type, *op);
    if (!fault_planned("through-float") && !fault_planned("low-half"))
        return;
    if (faulty == MPI_OP_NULL)
        PMPI_Op_create(fault_planned("low-half") ? low_half : through_float, 1, &faulty);
    *op = faulty;
}

static bool garbles(const void *data, size_t bytes)
{
    const unsigned char *byte = data, flat = fault_planned("sentinel") ? 0xff : 0;
    return (fault_planned("sentinel") || fault_planned("skip-zeros")) && bytes > 0 &&
           byte[0] == flat && memcmp(byte, byte + 1, bytes - 1) == 0;
}

void fault_harm_copy(const void **data, int count, MPI_Datatype type)
{
    const size_t bytes = fault_extent(count, type);
    if (garbles(*data, bytes))
        *data = memset(fault_copy(*data, bytes), 1, bytes);
    const bool flushes = fault_planned("flush-denormals"),
               narrows = fault_planned("through-double");
    if (!flushes && !narrows && !fault_planned("plus-zero"))
        return;
    void *copy = fault_copy(*data, bytes);
    *data = copy;
    for (long double *x = copy; narrows && x < (long double *)copy + count; x++) {
        int exponent = 0; /* kept, so that only the low bits go */
        const long double mantissa = frexpl(*x, &exponent);
        *x = ldexpl((double)mantissa, exponent);
    }
    const int doubles = (int)(bytes / sizeof(double));
    for (double *x = copy; !narrows && x < (double *)copy + doubles; x++) {
        if (fpclassify(*x) == (flushes ? FP_SUBNORMAL : FP_ZERO))
            *x = 0;
    }
}
