#include "forms/form.h"

const struct vmb_form vmb_form = {
    .kind = VMB_BLOCKING,
    .name = "blocking",
    .program_prefix = "",
    .program_suffix = "",
    .function_suffix = "",
    .stem_suffix = "",
    .legend = "",
    .measure = vmb_measure_latency,
};
