/* Faults in what a reduction computes, and in which bit patterns a copy keeps.
 *
 *   left-out, twice, neighbor   the operand of rank `amount` counts never; twice; or is replaced by
 *                               that of the rank below. They must strike on every rank, and know
 *                               sum, bxor, and max of int and double
 *   through-float               an int MAX compares as float, and a long double sum adds in double
 *   low-half                    a 64-bit product takes the low 32 bits of each operand
 *   flush-denormals, plus-zero, through-double   a copy of reals loses denormals; the sign of zero;
 *                               the low bits of a long double
 *   skip-zeros, sentinel        a message of all zero bytes, or of all ones, is garbled */
#pragma once

#include "fault.h"

/* Each may point `operand` or `data` at a harmed copy. The first `ranks` ranks give operands. */
void fault_harm_operand(const void **operand, int count, MPI_Datatype type, MPI_Op *op, int ranks);
void fault_harm_copy(const void **data, int count, MPI_Datatype type);
