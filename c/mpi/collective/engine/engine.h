/* What a collective program keeps from its first case to its last. */
#ifndef VMB_COLLECTIVE_ENGINE_H
#define VMB_COLLECTIVE_ENGINE_H

#include "collective.h"
#include "engine/compute.h"
#include "engine/options.h"
#include "engine/topology.h"
#include "run/program.h"

struct vmb_collective_state {
    struct vmb_collective_options options;
    struct vmb_compute compute;
    struct vmb_topology topology;
    struct vmb_buffer send, receive;
};

extern const struct vmb_engine vmb_collective_engine;

/* This rank's part in a call with the given root. */
struct vmb_place vmb_place_in(const struct vmb_run *run, int root, uint64_t count);

#endif
