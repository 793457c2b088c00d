/* The point-to-point family: what a program says of itself, and the options of the family. */
#ifndef VMB_PT2PT_H
#define VMB_PT2PT_H

#include "driver/program.h"

enum pt2pt_trait {
    PT2PT_HAS_PAIRS = VMB_FIRST_FAMILY_FEATURE << 0, /* runs on more than two ranks */
    PT2PT_HAS_RATE = VMB_FIRST_FAMILY_FEATURE << 1,  /* -p, -R, -V, and a table of its own */
    PT2PT_IS_PERSISTENT = VMB_FIRST_FAMILY_FEATURE << 2,
};

struct pt2pt_instance;

/* A program's `definition`: one iteration, on the first rank of a pair and on the second. */
struct pt2pt_operation {
    void (*lead)(struct pt2pt_instance *pair), (*follow)(struct pt2pt_instance *pair);
    bool is_one_way; /* only a one-byte reply comes back */
};

/* One message there and one back; a window there; a window each way at once. */
extern const struct pt2pt_operation pt2pt_ping_pong, pt2pt_stream, pt2pt_exchange;

struct pt2pt_settings {
    bool buffer_per_slot, prints_rate, varies_window;
    uint64_t pairs; /* 0 until the rank count is known, unless -p is given */
    uint64_t test_calls;
};

extern const struct vmb_option pt2pt_options[];
extern const struct vmb_dimension pt2pt_pairs_dimension, pt2pt_window_dimension;
extern const struct vmb_option_value pt2pt_latency_defaults[], pt2pt_bandwidth_defaults[];
extern const struct vmb_family pt2pt_family;

#define PT2PT_PROGRAM(operation_name, more_features)                                               \
    .family = &pt2pt_family, .operation = #operation_name, .definition = &pt2pt_##operation_name,  \
    .features = VMB_HAS_TYPES | VMB_HAS_DERIVED | VMB_HAS_CALL_CHECK | (more_features),            \
    .fewest_ranks = 2, .most_ranks = (more_features)&PT2PT_HAS_PAIRS ? 0 : 2,                      \
    .usual_largest_size = UINT64_C(4) << 20
#define PT2PT_LATENCY(operation, traits)                                                           \
    PT2PT_PROGRAM(operation, traits), .defaults = pt2pt_latency_defaults
#define PT2PT_BANDWIDTH(operation, traits)                                                         \
    PT2PT_PROGRAM(operation, VMB_HAS_WINDOW | (traits)), .defaults = pt2pt_bandwidth_defaults

#endif
