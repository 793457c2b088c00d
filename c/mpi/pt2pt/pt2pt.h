/* The point-to-point family: what a program says of itself, and the options of the family. */
#ifndef VMB_PT2PT_H
#define VMB_PT2PT_H

#include "run/program.h"

enum pt2pt_traffic {
    PT2PT_PING_PONG, /* one message there, one back */
    PT2PT_STREAM,    /* a window of messages there, one byte back */
    PT2PT_EXCHANGE,  /* a window each way at once */
};

struct pt2pt_operation {
    enum pt2pt_traffic traffic;
    bool persistent;
};

enum pt2pt_feature {
    PT2PT_HAS_PAIRS = VMB_FIRST_FAMILY_FEATURE << 0, /* runs on more than two ranks */
    PT2PT_HAS_RATE = VMB_FIRST_FAMILY_FEATURE << 1,  /* -p, -R, -V, and a table of its own */
};

struct pt2pt_settings {
    bool buffer_per_slot, prints_rate, varies_window;
    uint64_t pairs; /* 0 until the rank count is known, unless -p is given */
    uint64_t test_calls;
};

extern const struct vmb_option pt2pt_options[];
extern const struct vmb_default pt2pt_latency_defaults[], pt2pt_bandwidth_defaults[];
extern const struct vmb_engine pt2pt_engine;

#define PT2PT_PROGRAM(more_features, default_counts)                                               \
    .engine = &pt2pt_engine, .usual_largest_size = UINT64_C(4) << 20,                              \
    .defaults = (default_counts),                                                                  \
    .features = VMB_HAS_TYPES | VMB_HAS_DERIVED | VMB_HAS_CALL_CHECK | (more_features)
#define PT2PT_LATENCY(more_features) PT2PT_PROGRAM(more_features, pt2pt_latency_defaults)
#define PT2PT_BANDWIDTH(more_features)                                                             \
    PT2PT_PROGRAM(VMB_HAS_WINDOW | (more_features), pt2pt_bandwidth_defaults)

#endif
