#include "run/accelerator.h"

#include "run/program.h"

static bool read_accelerator(const char *text, void *field, struct vmb_error *error)
{
    static const char *const kinds[] = {"cuda", "managed", "rocm", "openacc", "sycl", NULL};
    int kind = 0;
    (void)field;
    return vmb_parse_keyword(text, kinds, &kind, error) &&
           vmb_fail(error, VMB_UNSUPPORTED, "'%s' is not built into this VMB", text);
}

const struct vmb_option vmb_accelerator_options[] = {
    {'d', "accelerator", VMB_REQUIRED, "KIND", NULL, read_accelerator, 0, 0,
     "cuda, managed, rocm, openacc or sycl. Not built: exits with status 77."},
    {0},
};

bool vmb_accelerator_choose(struct vmb_run *run)
{
    static const char *const places[] = {"H", "D", "M", "MH", "MD", NULL};
    const struct vmb_words *words = &run->command.words;
    run->accelerator = (struct vmb_accelerator){"", {&vmb_host_memory, &vmb_host_memory}};
    /* Harnesses pass "D D" to builds without GPU support, and expect host memory. */
    for (size_t i = 0; i < words->count; i++) {
        struct vmb_error unknown = {0};
        int place = 0;
        if (i >= 2 || words->count == 1 ||
            !vmb_parse_keyword(words->word[i], places, &place, &unknown))
            return vmb_fail(&run->error, VMB_USAGE,
                            "'%s' is a stray word; besides options there can only be two of H, D "
                            "and M, and -z takes its list attached, as in -z50,95",
                            words->word[i]);
    }
    return true;
}

bool vmb_accelerator_place(struct vmb_run *run, struct vmb_placement *placement)
{
    *placement =
        (struct vmb_placement){.memory = run->accelerator.side[2 * run->job.rank >= run->job.ranks],
                               .bounce = &vmb_host_memory};
    return true;
}

bool vmb_accelerator_in_use(const struct vmb_accelerator *accelerator)
{
    return !accelerator->side[0]->is_host || !accelerator->side[1]->is_host;
}
