/* The runner's --commands file. */
#pragma once

#include "driver/program.h"

struct vmb_listed_command {
    const struct vmb_program *program;
    struct vmb_words words; /* its argv */
};

/* Starts zeroed. */
struct vmb_command_list {
    struct vmb_listed_command *command;
    size_t count;
};

/* Collective, unless `comm` is NULL; only rank 0 needs the file. An error leaves the list empty. */
bool vmb_read_commands(struct vmb_command_list *list, const char *path,
                       const struct vmb_program *const *catalogue, const struct vmb_comm *comm,
                       struct vmb_error *error);
void vmb_command_list_free(struct vmb_command_list *list);
