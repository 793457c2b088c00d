/* Merges the ranks' verdicts, and tells the user about a mismatch. */
#pragma once

#include "check/verdict.h"
#include "mpi/comm.h"
#include "options/case.h"
#include "report/result.h"

/* The folder of -clog, which must be new. */
bool vmb_make_log_folder(const char *folder, struct vmb_error *error);
void vmb_log_mismatch(const char *folder, const struct vmb_case *item,
                      const struct vmb_verdict *verdict, struct vmb_error *error);

/* Collective. Gives all ranks the worst outcome, the first rank's mismatch of that kind, and the
 * total of bytes checked. */
void vmb_merge_verdicts(const struct vmb_comm *comm, struct vmb_verdict *verdict);

/* The shell command that runs the case again, with the same counts of iterations. */
struct vmb_text vmb_repeat_command(const struct vmb_command *command, int ranks,
                                   const struct vmb_case *item, const struct vmb_timing *timing);
/* Prints the mismatch, and adds it to the record. */
void vmb_report_mismatch(const struct vmb_case *item, const struct vmb_verdict *verdict,
                         const char *repeat, struct vmb_record *record);
