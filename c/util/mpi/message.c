#include "mpi/message.h"

#include "mpi/handles.h"

#include <limits.h>

const char *vmb_message_open(struct vmb_message *message, const struct vmb_derived *derived,
                             const struct vmb_type *type, uint64_t count)
{
    const uint64_t bytes = count * type->size;
    *message = (struct vmb_message){
        .datatype = vmb_mpi_type(type), .count = count, .payload = bytes, .span = bytes};
    if (derived->kind == VMB_DERIVED_NONE)
        return NULL;
    if (count < vmb_derived_fewest_elements(derived))
        return "the size is too small for the datatype of -D";
    struct vmb_shape *shape = vmb_shape_of(derived, type, count);
    *message = (struct vmb_message){.datatype = vmb_derived_type(derived, type, shape),
                                    .count = 1,
                                    .payload = shape->payload,
                                    .span = shape->span,
                                    .layout = shape->payload < shape->span ? &shape->layout : NULL,
                                    .owns_datatype = true,
                                    .shape = shape};
    return NULL;
}

void vmb_message_fit_int(struct vmb_message *message)
{
    if (message->count <= INT_MAX)
        return;
    message->datatype = vmb_large_contiguous_type(message->datatype, message->count);
    message->count = 1;
    message->owns_datatype = true;
}

void vmb_message_close(struct vmb_message *message)
{
    if (message->owns_datatype)
        MPI_Type_free(&message->datatype);
    vmb_shape_free(message->shape);
    *message = (struct vmb_message){0};
}
