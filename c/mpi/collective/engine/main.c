/* Composes the program from the operation and the form that were linked in. */
#include "engine/engine.h"
#include "forms/form.h"

#include <ctype.h>
#include <string.h>

struct names {
    char program[64], function[64], title[128];
};

static struct names names_of(const struct vmb_collective *collective, const struct vmb_form *form)
{
    struct names names;
    const bool nonblocking = form->kind == VMB_NONBLOCKING;
    const bool has_own_stem = nonblocking && collective->nonblocking_stem;
    const char *stem = collective->stem ? collective->stem : collective->function;
    snprintf(names.title, sizeof names.title, "OSU MPI@ %s%s%s Latency Test",
             nonblocking && !has_own_stem ? "Non-blocking " : "",
             has_own_stem ? collective->nonblocking_stem : stem, form->stem_suffix);
    snprintf(names.program, sizeof names.program, "osu_%s%s%s", form->program_prefix,
             collective->name ? collective->name : collective->function, form->program_suffix);
    snprintf(names.function, sizeof names.function, "MPI_%s%s%s", form->program_prefix,
             collective->function, form->function_suffix);
    for (char *c = names.program; *c; c++)
        *c = (char)tolower(*c);
    char *const first = names.function + strlen("MPI_");
    for (char *c = first; *c; c++)
        *c = (char)(c == first ? toupper(*c) : tolower(*c));
    return names;
}

static unsigned common_features(unsigned traits)
{
    if (traits & VMB_NO_DATA)
        return 0;
    if (traits & VMB_REDUCES)
        return VMB_HAS_TYPES | (traits & VMB_USER_OP_ONLY ? 0 : VMB_HAS_OPS);
    return VMB_HAS_TYPES | VMB_HAS_DERIVED;
}

int main(int argc, char **argv)
{
    static const struct vmb_default reduction[] = {{"type", "mpi_int"}, {0}};
    static const struct vmb_default user_op[] = {{"type", "mpi_int"}, {"user-op", "sum"}, {0}};
    const unsigned traits = vmb_collective.traits | vmb_form.traits;
    const struct names names = names_of(&vmb_collective, &vmb_form);
    struct vmb_program program = {
        .name = names.program,
        .title = names.title,
        .call = names.function,
        .engine = &vmb_collective_engine,
        .operation = &vmb_collective,
        .features = traits | common_features(traits) | VMB_HAS_CALL_CHECK,
        .rows = traits & VMB_NO_DATA ? VMB_ROW_WITHOUT_SIZE : VMB_ROW_PER_SIZE,
        .usual_largest_size = 1 << 20,
    };
    if (traits & VMB_REDUCES) {
        program.ops = traits & VMB_USER_OP_ONLY ? VMB_OP_BIT(VMB_OP_SUM) : VMB_REDUCTION_OPS;
        program.defaults = traits & VMB_USER_OP_ONLY ? user_op : reduction;
    }
    return vmb_main(&program, argc, argv);
}
