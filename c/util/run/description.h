/* The `run` record: what someone needs to understand or repeat a measurement. */
#ifndef VMB_RUN_DESCRIPTION_H
#define VMB_RUN_DESCRIPTION_H

#include "run/program.h"

/* Collective. Complete on rank 0. */
void vmb_describe_run(const struct vmb_run *run, struct vmb_record *record);

#endif
