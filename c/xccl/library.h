/* A communicator of NCCL or RCCL, and the stream that takes its work. */
#pragma once

#include "driver/program.h"
#include "vendor.h"

/* Starts zeroed. */
struct xccl_library {
    ncclComm_t comm;
    gpu_stream stream;
    MPI_Comm harness;
};

#define XCCL_TITLE(stem) "OSU " XCCL_NAME GPU_TAG " " stem " Test"
#define XCCL_FEATURES                                                                              \
    (VMB_NEEDS_DEVICE | VMB_HAS_TYPES | VMB_HAS_CALL_CHECK | VMB_HAS_COMM | VMB_HAS_BUFFERS)
#define XCCL_OPS                                                                                   \
    (VMB_OP_BIT(VMB_OP_SUM) | VMB_OP_BIT(VMB_OP_PROD) | VMB_OP_BIT(VMB_OP_MAX) |                   \
     VMB_OP_BIT(VMB_OP_MIN))

bool xccl_takes_type(const struct vmb_type *type);
ncclDataType_t xccl_type(const struct vmb_type *type);
ncclRedOp_t xccl_op(enum vmb_op op);

/* Collective, on the current device. The ranks keep their numbers. */
bool xccl_open(struct xccl_library *library, const struct vmb_comm *comm, struct vmb_error *error);
void xccl_close(struct xccl_library *library);
void xccl_describe(const void *self, struct vmb_record *run, struct vmb_record *conditions);
void xccl_print_name(void);

/* Both end the job at an error, as an MPI call does. */
void xccl_require(ncclResult_t result);
void xccl_wait(const struct xccl_library *library);
