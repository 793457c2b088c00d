/* What a collective's buffers hold before a call, and what they must hold after it. */
#ifndef VMB_COLLECTIVE_CONTENTS_H
#define VMB_COLLECTIVE_CONTENTS_H

#include "engine/trial.h"

/* Without -c: inputs that stay valid however often the call is repeated. */
void vmb_contents_fill_once(const struct vmb_trial *trial);
/* With -c: fresh inputs and poisoned destinations, for the round trial->calls. */
void vmb_contents_prepare(const struct vmb_trial *trial);
/* Results, inputs, holes, gaps and guards. */
void vmb_contents_check(const struct vmb_trial *trial);

#endif
