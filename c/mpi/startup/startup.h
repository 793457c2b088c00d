/* What osu_init and osu_hello share. */
#ifndef VMB_STARTUP_H
#define VMB_STARTUP_H

#include "driver/program.h"

#define STARTUP_PROGRAM                                                                            \
    .call = "MPI_Init", .operation = "init", .features = VMB_HAS_PLAIN_CHECK,                      \
    .rows = VMB_ROW_WITHOUT_SIZE, .ignores_bad_arguments = true

/* Records how long the ranks took to start. With -c, checks that each reaches the next. */
void startup_create(void *self, const struct vmb_context *context, struct vmb_instance *instance);

#endif
