/* Faults in how a user-defined op is called. Use call=user_op.
 *
 *   reverse  the operands change places
 *   empty    one more call, of length 0
 *   handle   the op is given MPI_BYTE for its datatype */
#include "fault.h"

#include <stdlib.h>

static MPI_User_function *real_op; /* the programs have one op at a time */

/* Packs and unpacks, so that holes are neither read nor written. */
static void copy_data(const void *from, void *to, int count, MPI_Datatype type)
{
    int bytes = 0, written = 0, read = 0;
    PMPI_Pack_size(count, type, MPI_COMM_SELF, &bytes);
    void *packed = malloc((size_t)bytes + 1);
    PMPI_Pack(from, count, type, packed, bytes, &written, MPI_COMM_SELF);
    PMPI_Unpack(packed, written, &read, to, count, type, MPI_COMM_SELF);
    free(packed);
}

static void faulty_op(void *in, void *inout, int *length, MPI_Datatype *type)
{
    const struct fault fault = fault_begin("user_op");
    MPI_Datatype wrong_type = MPI_BYTE;
    int none = 0;
    if (fault_is(fault, "empty"))
        real_op(in, inout, &none, type);
    if (!fault_is(fault, "reverse")) {
        real_op(in, inout, length, fault_is(fault, "handle") ? &wrong_type : type);
        return;
    }
    void *result = calloc(fault_extent(*length, *type) + 1, 1);
    copy_data(in, result, *length, *type);
    real_op(inout, result, length, type);
    copy_data(result, inout, *length, *type);
    free(result);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libraries differ in them
int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
    real_op = function;
    return PMPI_Op_create(faulty_op, commutes, op);
}
