/* Hands a user-defined op and its datatype to MPI, and audits the calls that MPI makes to it. */
#ifndef VMB_USER_OPS_BINDING_H
#define VMB_USER_OPS_BINDING_H

#include "instance.h"

/* Sets the instance's element, message and op. Returns NULL, or why the case must be skipped. */
const char *vmb_user_op_open(struct collective_instance *call);
/* Collective. Adds the audit of the calls so far to the record and the verdict. */
void vmb_user_op_report(const struct collective_instance *call, struct vmb_record *fields);
void vmb_user_op_close(void);

#endif
