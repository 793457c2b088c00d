/* Merges the ranks' verdicts, and tells the user about a mismatch. */
#ifndef VMB_RUN_FINDINGS_H
#define VMB_RUN_FINDINGS_H

#include "run/program.h"

/* Collective. Makes the folder of -clog. */
bool vmb_open_mismatch_log(struct vmb_run *run);
/* Collective. Logs this rank's mismatch, then gives all ranks the worst outcome, the first rank's
 * mismatch of that kind, and the total of bytes checked. */
void vmb_merge_verdicts(struct vmb_run *run, const struct vmb_case *item,
                        struct vmb_verdict *verdict);
/* Prints the mismatch, and adds it to the record. */
void vmb_report_mismatch(const struct vmb_run *run, const struct vmb_case *item,
                         const struct vmb_result *result, struct vmb_record *record);

#endif
