/* The buffers that a task's cases share, and the refusal of a task that cannot fit in memory. */
#ifndef VMB_DRIVER_BUFFERS_H
#define VMB_DRIVER_BUFFERS_H

#include "driver/plan.h"

/* Collective. Raises the zeroed `most` to what every case needs. False on all ranks if that does
 * not fit on one of them. */
bool vmb_check_memory(const struct vmb_task *task, const struct vmb_context *context,
                      struct vmb_needs *most);
/* Both work on context->buffers. */
void vmb_allocate_buffers(struct vmb_context *context, const struct vmb_needs *needs);
void vmb_release_buffers(const struct vmb_context *context, const struct vmb_needs *needs);

#endif
