/* The `run` record: what someone needs to understand or repeat a measurement. */
#pragma once

#include "mpi/comm.h"
#include "options/parser.h"

#define VMB_FORMAT_VERSION 1

/* Collective, and complete on rank 0. `device` is this rank's. */
void vmb_describe_run(const char *program, const struct vmb_command *command,
                      const struct vmb_comm *comm, const char *device, struct vmb_record *record);
