/* Learns by a trial call whether the algorithm that the user has forced takes a case. */
#include "instance.h"

#include "mpi/variables.h"

#include <sys/mman.h>
#include <unistd.h>

/* The class of error that all ranks got, or else MPI_SUCCESS. */
static int try_call(struct collective_instance *call)
{
    const struct vmb_comm *comm = call->context->comm;
    MPI_Errhandler usual;
    int error_class = MPI_SUCCESS;
    MPI_Comm_get_errhandler(call->arguments.comm, &usual);
    MPI_Comm_set_errhandler(call->arguments.comm, MPI_ERRORS_RETURN);
    const int code = call->collective->call(&call->arguments);
    MPI_Comm_set_errhandler(call->arguments.comm, usual);
    MPI_Errhandler_free(&usual);
    if (code == MPI_SUCCESS && call->arguments.form == VMB_NONBLOCKING)
        MPI_Wait(&call->request, MPI_STATUS_IGNORE);
    else if (code == MPI_SUCCESS && call->arguments.form == VMB_PERSISTENT)
        MPI_Request_free(&call->request);
    call->request = MPI_REQUEST_NULL;
    MPI_Error_class(code, &error_class);
    return vmb_comm_first_rank(comm, code == MPI_SUCCESS) < 0 ? (int)vmb_comm_max(comm, error_class)
                                                              : MPI_SUCCESS;
}

/* Collective. Whether the library writes to stderr on any rank. */
static bool complains(struct collective_instance *call)
{
    const int usual = dup(STDERR_FILENO), captured = memfd_create("complaints", 0);
    dup2(captured, STDERR_FILENO);
    try_call(call);
    dup2(usual, STDERR_FILENO);
    const bool has_written = lseek(captured, 0, SEEK_END) > 0;
    close(captured);
    close(usual);
    return vmb_comm_first_rank(call->context->comm, has_written) >= 0;
}

/* A setting that made a fallback an error could hang: an inner call fails on some ranks only. */
static bool tells_of_fallback(struct collective_instance *call)
{
    const struct vmb_refusal_choice *choice = &call->shared->options.refusals;
    int value = choice->value;
    if (!vmb_swap_variable(choice->variable, &value))
        return vmb_fail(call->context->error, VMB_NO_VARIABLE,
                        "--skip-refused: this library cannot set a control variable '%s'",
                        choice->variable);
    const bool tells = complains(call);
    vmb_swap_variable(choice->variable, &value);
    return tells;
}

/* Any other error is left for the real calls to meet. */
const struct vmb_skip *collective_refusal(struct collective_instance *call)
{
    static const struct vmb_skip refused = {VMB_REFUSED,
                                            "refused: outside the algorithm's precondition"};
    static const struct vmb_skip fell_back = {VMB_FELL_BACK, "fell back to another algorithm"};
    if (vmb_root_rotates(call->context->item))
        collective_aim(call, 0);
    vmb_contents_fill_once(call);
    const int error_class = try_call(call);
    if (error_class == MPI_ERR_UNSUPPORTED_OPERATION)
        return &refused;
    const bool can_tell = error_class == MPI_SUCCESS && call->shared->options.refusals.variable[0];
    return can_tell && tells_of_fallback(call) ? &fell_back : NULL;
}
