#include "mpi/message.h"

#include "mpi/handles.h"

#include <limits.h>

static struct vmb_message plain_message(const struct vmb_type *type, uint64_t count)
{
    const uint64_t bytes = count * type->size;
    return (struct vmb_message){
        .datatype = vmb_mpi_type(type), .count = count, .payload = bytes, .span = bytes};
}

const struct vmb_skip *vmb_message_skip(const struct vmb_derived *derived, uint64_t count)
{
    static const struct vmb_skip too_small = {VMB_SMALL_FOR_DATATYPE,
                                              "the size is too small for the datatype of -D"};
    return derived->kind != VMB_DERIVED_NONE && count < vmb_derived_fewest_elements(derived)
               ? &too_small
               : NULL;
}

uint64_t vmb_message_span(const struct vmb_derived *derived, const struct vmb_type *type,
                          uint64_t count, struct vmb_party party)
{
    if (derived->kind == VMB_DERIVED_NONE)
        return count * type->size;
    struct vmb_shape *shape = vmb_shape_of(derived, type, count, party);
    const uint64_t span = vmb_party_is_derived(derived, party) ? shape->span : shape->payload;
    vmb_shape_free(shape);
    return span;
}

void vmb_message_open(struct vmb_message *message, const struct vmb_derived *derived,
                      const struct vmb_type *type, uint64_t count, struct vmb_party party)
{
    *message = plain_message(type, count);
    if (derived->kind == VMB_DERIVED_NONE)
        return;
    struct vmb_shape *shape = vmb_shape_of(derived, type, count, party);
    if (!vmb_party_is_derived(derived, party)) {
        *message = plain_message(type, shape->payload / type->size);
        vmb_shape_free(shape);
        return;
    }
    const bool is_plain = shape->payload == shape->span && shape->layout.count == 1;
    *message = (struct vmb_message){.datatype = vmb_derived_type(derived, type, shape),
                                    .count = 1,
                                    .payload = shape->payload,
                                    .span = shape->span,
                                    .origin = shape->origin,
                                    .layout = shape->payload < shape->span ? &shape->layout : NULL,
                                    .owns_datatype = true,
                                    .shape = shape,
                                    .is_laid_out = derived->users != VMB_ON_ALL && !is_plain,
                                    .party = party};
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
