/* Where the data of a derived datatype lies in one message, worked out without MPI. */
#pragma once

#include "base/pair_file.h"
#include "data/layout.h"
#include "data/types.h"

enum vmb_derived_kind {
    VMB_DERIVED_NONE,
    VMB_DERIVED_CONTIGUOUS,
    VMB_DERIVED_VECTOR,
    VMB_DERIVED_INDEXED,
    VMB_DERIVED_STRUCT,
};

/* What -D asks for, in elements. */
struct vmb_derived {
    enum vmb_derived_kind kind;
    const char *text; /* as the user wrote it */
    uint64_t stride, block;
    uint64_t members;
    bool one_member_type; /* as accumulates need; else the members are integers, and cases bytes */
    /* Displacements and lengths: as the file has them, and those with data by displacement. */
    struct vmb_pair_list entries, ascending;
};

struct vmb_shape {
    uint64_t payload, span; /* bytes */
    struct vmb_layout layout;
    struct vmb_segment *segments;  /* the layout's list */
    enum vmb_type_id *member_type; /* of a struct: one for each segment */
};

bool vmb_derived_mixes_types(const struct vmb_derived *derived);
uint64_t vmb_derived_fewest_elements(const struct vmb_derived *derived);

/* For a message of `count` elements, which must be at least the fewest. Linear in the blocks. */
struct vmb_shape *vmb_shape_of(const struct vmb_derived *derived, const struct vmb_type *type,
                               uint64_t count);
void vmb_shape_free(struct vmb_shape *shape);
