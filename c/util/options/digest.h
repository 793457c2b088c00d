#pragma once

#include "base/pair_file.h"

/* Tells the contents of two files apart, however each was saved. */
struct vmb_pair_digest {
    char chars[17];
};

struct vmb_pair_digest vmb_pair_digest(const struct vmb_pair_list *pairs);
