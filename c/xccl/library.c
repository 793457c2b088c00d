#include "library.h"

#include "base/activity.h"
#include "failure/handlers.h"

static const struct {
    enum vmb_number_kind number;
    unsigned size;
    ncclDataType_t type;
} types[] = {
    {VMB_NUMBER_SIGNED, 1, ncclInt8},  {VMB_NUMBER_UNSIGNED, 1, ncclUint8},
    {VMB_NUMBER_SIGNED, 4, ncclInt32}, {VMB_NUMBER_UNSIGNED, 4, ncclUint32},
    {VMB_NUMBER_SIGNED, 8, ncclInt64}, {VMB_NUMBER_UNSIGNED, 8, ncclUint64},
    {VMB_NUMBER_REAL, 4, ncclFloat32}, {VMB_NUMBER_REAL, 8, ncclFloat64},
};

ncclDataType_t xccl_type(const struct vmb_type *type)
{
    for (size_t i = 0; type->number_size == type->size && i < VMB_LENGTH(types); i++) {
        if (types[i].number == type->number && types[i].size == type->size)
            return types[i].type;
    }
    return ncclNumTypes;
}

bool xccl_takes_type(const struct vmb_type *type)
{
    return xccl_type(type) != ncclNumTypes;
}

ncclRedOp_t xccl_op(enum vmb_op op)
{
    return op == VMB_OP_PROD  ? ncclProd
           : op == VMB_OP_MAX ? ncclMax
           : op == VMB_OP_MIN ? ncclMin
                              : ncclSum;
}

static bool has_started(ncclResult_t result, const char *call, struct vmb_error *error)
{
    if (result == ncclInvalidUsage)
        return vmb_fail(error, VMB_SHARED_DEVICE,
                        "%s: %s; " XCCL_NAME
                        " needs a GPU for each rank, and tells more with NCCL_DEBUG=WARN",
                        call, ncclGetErrorString(result));
    return result == ncclSuccess ||
           vmb_fail(error, VMB_RUNTIME, "%s: %s", call, ncclGetErrorString(result));
}

bool xccl_open(struct xccl_library *library, const struct vmb_comm *comm, struct vmb_error *error)
{
    ncclUniqueId id = {0};
    /* It does not wait for the default stream, like those that fill and compare the buffers. */
    const gpu_status status = GPU(StreamCreateWithFlags)(&library->stream, GPU(StreamNonBlocking));
    if (status != GPU(Success))
        vmb_fail(error, VMB_RUNTIME, GPU_PREFIX "StreamCreateWithFlags: %s",
                 GPU(GetErrorString)(status));
    vmb_activity_call("ncclCommInitRank");
    if (comm->rank == 0)
        has_started(ncclGetUniqueId(&id), "ncclGetUniqueId", error);
    if (!vmb_agree(comm, error))
        return false;
    vmb_comm_broadcast(comm, &id, sizeof id, 0);
    library->harness = comm->harness;
    ncclComm_t made = NULL;
    if (has_started(ncclCommInitRank(&made, comm->ranks, id, comm->rank), "ncclCommInitRank",
                    error))
        library->comm = made;
    return library->comm != NULL;
}

void xccl_close(struct xccl_library *library)
{
    if (library->comm)
        ncclCommDestroy(library->comm);
    if (library->stream)
        (void)GPU(StreamDestroy)(library->stream);
}

void xccl_describe(const void *self, struct vmb_record *run, struct vmb_record *conditions)
{
    (void)self, (void)conditions;
    int version = 0;
    ncclGetVersion(&version);
    const int major = version < 10000 ? 1000 : 10000; /* the code changed with 2.9 */
    char text[48];
    snprintf(text, sizeof text, XCCL_NAME " %d.%d.%d", version / major, version % major / 100,
             version % 100);
    vmb_record_text(run, "xccl_library", text);
}

void xccl_print_name(void)
{
    printf("#Using " XCCL_NAME "\n");
}

void xccl_require(ncclResult_t result)
{
    if (result != ncclSuccess)
        vmb_abort_on_error(XCCL_NAME " error", ncclGetErrorString(result));
}

/* A blocking wait would miss errors of the network. It could also starve a peer that has not left
 * its barrier, which may need this rank to call MPI. */
void xccl_wait(const struct xccl_library *library)
{
    gpu_status status;
    while ((status = GPU(StreamQuery)(library->stream)) == GPU(ErrorNotReady)) {
        ncclResult_t state = ncclSuccess;
        int has_message = 0;
        xccl_require(ncclCommGetAsyncError(library->comm, &state));
        xccl_require(state);
        PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, library->harness, &has_message, MPI_STATUS_IGNORE);
    }
    if (status != GPU(Success))
        vmb_abort_on_error("GPU error", GPU(GetErrorString)(status));
}
