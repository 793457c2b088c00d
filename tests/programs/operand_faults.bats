#!/usr/bin/env bats
# Faults that only the right data can show: in one rank of many, in one bit, in one of two like blocks.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

# fails_every_row FAULT OPS: the reductions and a contended accumulate, on 32 ranks at count 1.
fails_every_row() {
    local program programs=(allreduce reduce scan reduce_scatter acc_latency)
    for program in "${programs[@]}"; do
        echo "osu_$program -c --keep-going --counts 1 -T int,double --op $2 -i 10 -x 2 --output $program.jsonl"
    done >commands
    # shellcheck disable=SC2086 # MPIEXEC may carry options
    run timeout -k 5 300 $MPIEXEC -n 32 env "VMB_FAULT=$1" \
        "$(preloading libvmb_faults.so)" "$BUILD/c/runner/vmb_runner" \
        --commands commands </dev/null
    [ "$status" -eq 1 ]
    for program in "${programs[@]}"; do
        # The last rank is the target of an accumulate, and no origin.
        [[ $program != acc_latency || $1 != *=31 ]] || continue
        cp "$program.jsonl" out.jsonl
        echo "$1, $program: $(results 'map([.datatype, .op, .validation])')"
        [ "$(results 'map([.validation, .deciding_ranks]) | unique')" = '[["failed",32]]' ]
    done
}

@test "one rank of 32 is left out, counted twice, or gives its neighbor's operand" {
    [[ $(mpi_library) == "Open MPI"* ]] || (($(nproc) >= 32)) ||
        skip "this library's ranks spin, and 32 of them would take hours here"
    local victim victims=(30)
    [ -z "${ALL_COMBINATIONS:-}" ] || victims=({0..31})
    for victim in "${victims[@]}"; do
        fails_every_row "neighbor,amount=$victim" sum,max,bxor
        fails_every_row "left-out,amount=$victim" sum,max,bxor
        fails_every_row "twice,amount=$victim" sum,bxor
    done
}

@test "an op that misses bits" {
    reported "MPI_MAX" through-float 2 osu_allreduce -T int --op max --counts 1 "${FEW[@]}"
    reported "MPI_SUM" through-float 2 osu_reduce -T long_double --counts 1 "${FEW[@]}"
    reported "MPI_PROD" low-half 2 osu_allreduce -T uint64_t --op prod --counts 1 "${FEW[@]}"
}

@test "a copy that loses denormals, the sign of zero, or a long double's low bits" {
    reported "observed 0;" flush-denormals 2 osu_allgather -T double --counts 1 "${FEW[@]}"
    reported "expected -0, observed 0;" plus-zero 2 osu_put_latency -T double -m 16:16 "${FEW[@]}"
    reported "receive buffer" plus-zero 2 osu_allgather -T c_double_complex --counts 1 "${FEW[@]}"
    reported "receive buffer" through-double 2 osu_allgather -T long_double --counts 1 "${FEW[@]}"
}

@test "a copy that mishandles a message of zeros, or of ones" {
    reported "expected 0," skip-zeros 2 osu_allgather -m 64k:64k "${FEW[@]}"
    reported "expected -1," sentinel 2 osu_put_latency -m 16:16 "${FEW[@]}"
    reported "expected -1," sentinel 2 osu_latency -m 8:8 "${FEW[@]}"
    reported "expected 0," skip-zeros 1 osu_io_write -m 4k:4k "${FEW[@]}"
}

@test "the blocks of a doubled edge differ" {
    printf '0,1\n0,1\n1,0\n1,0\n' >edges
    reported "block from rank" echo 2 osu_neighbor_alltoall -N graph:edges -m 64:64 "${FEW[@]}"
    expect_valid 2 osu_neighbor_alltoall -N graph:edges -m 64:64 "${FEW[@]}"
}

@test "a collective that is complete while its send buffer is in use" {
    reported "block from rank 1" lazy,at=7 2 osu_igather -m 16M:16M "${FEW[@]}"
}
