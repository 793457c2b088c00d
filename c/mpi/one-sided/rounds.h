/* Sets the buffers up for a scene, and checks them after it. All of these are collective. */
#ifndef VMB_ONE_SIDED_ROUNDS_H
#define VMB_ONE_SIDED_ROUNDS_H

#include "rma.h"

/* A new round, in which every origin acts. */
struct rma_scene rma_next_scene(struct vmb_run *run, const struct vmb_case *item);
/* The plan for the window of rank `target`. */
struct rma_plan rma_plan_for(const struct vmb_run *run, struct rma_scene scene, int target);

void rma_prepare(struct vmb_run *run, const struct rma_scene *scene);
/* For origins whose operations are complete and who hold no lock. */
void rma_verify(struct vmb_run *run, const struct rma_scene *scene, struct vmb_verdict *verdict);
/* Fresh data, one iteration of the timed loop, and a check of every buffer. */
void rma_play(struct vmb_run *run, const struct rma_scene *scene, struct vmb_verdict *verdict);
void rma_check_rounds(struct vmb_run *run, const struct vmb_case *item, uint64_t rounds,
                      struct vmb_verdict *verdict);

#endif
