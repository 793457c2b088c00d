#include "run/message.h"

#include "run/derived_type.h"
#include "run/handles.h"

#include <inttypes.h>
#include <limits.h>

const char *vmb_message_open(const struct vmb_run *run, const struct vmb_case *item,
                             struct vmb_message *message)
{
    const struct vmb_derived *derived = &run->settings.derived;
    const uint64_t bytes = item->count * item->type->size;
    *message = (struct vmb_message){.datatype = vmb_mpi_type(item->type),
                                    .count = item->count,
                                    .payload = bytes,
                                    .span = bytes};
    if (derived->kind == VMB_DERIVED_NONE)
        return NULL;
    if (item->count < vmb_derived_fewest_elements(derived))
        return "the size is too small for the datatype of -D";
    struct vmb_shape *shape = vmb_shape_of(derived, item->type, item->count);
    *message = (struct vmb_message){.datatype = vmb_derived_type(derived, item->type, shape),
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

void vmb_message_report(const struct vmb_run *run, const struct vmb_message *message,
                        struct vmb_result *result)
{
    if (!vmb_command_has(&run->command, "ddt"))
        return;
    vmb_row_cell(&result->last_columns, "Transmit Size", VMB_COLUMN_WIDTH, "%" PRIu64,
                 message->payload);
    vmb_record_integer(&result->fields, "transmit_size", (int64_t)message->payload);
}

void vmb_message_close(struct vmb_message *message)
{
    if (message->owns_datatype)
        MPI_Type_free(&message->datatype);
    vmb_shape_free(message->shape);
    *message = (struct vmb_message){0};
}
