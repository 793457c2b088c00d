/* The user-defined ops, their operands and their results, without MPI. */
#pragma once

#include "data/types.h"

/* One element of an op's datatype: a run of data, with holes on either side. */
struct vmb_user_element {
    const struct vmb_user_op *op;
    const struct vmb_type *type; /* that the data consists of */
    uint64_t extent, data_offset, data_bytes;
};

/* The operands of the ranks [first, end), reduced in rank order, at a cost that does not depend on
 * their number. */
struct vmb_user_operands {
    const struct vmb_user_element *element;
    uint64_t key;
    int first, end;
    uint64_t hole; /* what every word of a hole holds */
    /* Pivot record i is decided by rank (turn + i) % ranks. */
    int ranks;
    uint64_t turn;
};

struct vmb_user_op {
    const char *name;
    bool commutes;
    enum vmb_type_id type;
    /* An extent of 0 stands for a pivot record, which grows with the message. */
    unsigned extent, data_offset, data_bytes;
    /* inout = in op inout. Both point at the data of the first of `count` elements. */
    void (*combine)(const struct vmb_user_element *element, const void *in, void *inout,
                    size_t count);
    /* The words [first, first + count) of the data of element `index`. NULL for the sum, which
     * takes the type of -T and the operands of MPI_SUM. */
    void (*write)(const struct vmb_user_operands *operands, uint64_t index, uint64_t first,
                  uint64_t count, unsigned char *words);
};

#define VMB_USER_OP_TOTAL 7
#define VMB_SMALLEST_PIVOT_RECORD 16

extern const struct vmb_user_op vmb_user_ops[VMB_USER_OP_TOTAL];

/* `type` matters to the sum, and `record_bytes` to a pivot record. */
struct vmb_user_element vmb_user_element(const struct vmb_user_op *op, const struct vmb_type *type,
                                         uint64_t record_bytes);

/* The rounds after which every rank has decided one of `count` elements. */
uint64_t vmb_user_op_rounds(const struct vmb_user_op *op, uint64_t count, int ranks);

/* A vmb_generator of 64-bit words, holes included, for a struct vmb_user_operands. */
void vmb_write_user_operands(const void *context, uint64_t first, uint64_t count, void *words);
/* Says where a word lies, and what each rank put there. */
void vmb_describe_user_word(const struct vmb_user_operands *operands, uint64_t word, char *text,
                            size_t room);
