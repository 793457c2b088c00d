/* Measures one case of a collective, from its datatype to the fields of its record. */
#ifndef VMB_COLLECTIVE_MEASURE_H
#define VMB_COLLECTIVE_MEASURE_H

#include "run/program.h"

void vmb_measure_collective(struct vmb_run *run, const struct vmb_case *item,
                            struct vmb_result *result);

#endif
