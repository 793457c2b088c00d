/* --in-flight: a round of several non-blocking transfers on one file handle. */
#pragma once

#include "round.h"

/* Starts them in the order of their slots, as a file pointer deals those out, and waits for each.
 */
void io_fly(struct io_transfer *transfer);
