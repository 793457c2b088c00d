/* --user-op: which ops run, and at which sizes. */
#pragma once

#include "driver/program.h"
#include "user_ops/algebra.h"

/* Adds to an unsigned that has a bit for each of vmb_user_ops. */
extern const struct vmb_dimension vmb_user_op_dimension;
vmb_option_reader vmb_read_user_ops;

/* Replaces the cases of MPI_SUM by those of the chosen ops. */
bool vmb_plan_user_ops(struct vmb_plan *plan, unsigned chosen, struct vmb_error *error);
/* NULL for a case with a predefined op. */
const struct vmb_user_op *vmb_user_op_of(const struct vmb_case *item);
/* The element of a case, and how many of them make its vector: 0 if the size is too small. */
struct vmb_user_element vmb_user_element_in(const struct vmb_context *context, uint64_t *count);
const struct vmb_skip *vmb_user_op_skip(const struct vmb_context *context); /* or NULL */
