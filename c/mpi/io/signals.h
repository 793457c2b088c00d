/* Removes the run's file when a signal asks the process to end. */
#ifndef VMB_IO_SIGNALS_H
#define VMB_IO_SIGNALS_H

#include "scratch.h"

/* Both from the main thread. `scratch` may get its file later. */
void io_remove_on_signals(const struct io_scratch *scratch);
void io_restore_signals(void);

#endif
