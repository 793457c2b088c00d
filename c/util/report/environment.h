/* The variables that tune MPI libraries, without secrets: users paste them into bug trackers. */
#pragma once

#include "base/record.h"

/* Adds the field `environment`. Needs no MPI. */
void vmb_describe_environment(struct vmb_record *record);
