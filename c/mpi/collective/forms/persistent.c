#include "forms/form.h"

const struct vmb_form vmb_form = {
    .kind = VMB_PERSISTENT,
    .name = "persistent",
    .program_prefix = "",
    .program_suffix = "_persistent",
    .function_suffix = "_init",
    .stem_suffix = " Persistent",
    .legend = "",
    .measure = vmb_measure_latency,
};
