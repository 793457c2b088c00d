/* The KEY=VALUE pairs of --info, for windows and files. */
#pragma once

#include "options/parser.h"

#include <mpi.h>

/* Starts zeroed. */
struct vmb_info {
    struct vmb_words keys, values;
    struct vmb_text text; /* all pairs, with commas between them */
};

/* Adds one pair. */
vmb_option_reader vmb_read_info;

/* MPI_INFO_NULL without pairs. The second takes either. */
MPI_Info vmb_info_handle(const struct vmb_info *info);
void vmb_info_release(MPI_Info *handle);

void vmb_info_free(struct vmb_info *info);
