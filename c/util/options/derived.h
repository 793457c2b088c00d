/* The value of -D. */
#pragma once

#include "data/shape.h"
#include "options/parser.h"

vmb_option_reader vmb_read_derived;

void vmb_derived_free(struct vmb_derived *derived);
