/* What a collective's buffers hold before a call, and what they must hold after it. */
#ifndef VMB_COLLECTIVE_CONTENTS_H
#define VMB_COLLECTIVE_CONTENTS_H

#include "instance.h"

/* Without -c. Any bytes can be moved, but their pages must exist before the clock starts. */
void vmb_contents_touch(const struct vmb_buffer *buffer, uint64_t bytes);
/* Without -c: inputs that stay valid however often the call is repeated. */
void vmb_contents_fill_once(const struct collective_instance *call);
/* With -c: fresh inputs and poisoned destinations, for the current round. */
void vmb_contents_prepare(const struct collective_instance *call);
/* Results, inputs, holes, gaps and guards. */
void vmb_contents_check(const struct collective_instance *call);

#endif
