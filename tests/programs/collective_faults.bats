#!/usr/bin/env bats
# Each check of the collectives, against the fault that it is there for.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

@test "every operation: one wrong bit in one call out of a hundred" {
    printf '0,1\n1,0\n' >edges
    local name turn=0 forms options
    for name in "${MOVERS[@]}" "${REDUCTIONS[@]}" "${NEIGHBORHOOD[@]}"; do
        # The forms take turns, since they share their checks.
        mapfile -t forms < <(other_forms "$name")
        forms=("osu_$name" "${forms[@]}")
        options=()
        [[ $name != neighbor* ]] || options=(-N graph:edges) forms=("${forms[@]:0:2}")
        reported "round 72, " flip,at=73 2 "${forms[turn++ % ${#forms[@]}]}" "${options[@]}" \
            -m 400:400 -i 100 -x 0
        [[ $stderr == *"receive buffer"*"; 1 wrong"* ]]
    done
}

@test "a failure ends the sweep, is logged, and gives a command that repeats it" {
    expect_caught flip,rank=1,at=5 2 osu_allreduce -clog:found -m 400:1600 "${FEW[@]}"
    [[ ${lines[4]} == 800*Fail ]]
    [[ ${lines[5]} == "DATA VALIDATION ERROR: "*" on message size 800." ]]
    [[ $stderr == *"repeat with: mpiexec -n 2 "*" -m 800:800 -T MPI_INT --op MPI_SUM -i 2 -x 1"* ]]
    grep -q 'rank 1, MPI_Allreduce, size 800.*index 199: .*; inputs ' found/log-1.log
}

@test "the pass with dummy work is checked too" {
    reported "round 5, " flip,at=6 2 osu_iscan -m 400:400 -t 2 "${FEW[@]}"
}

@test "blocks from two peers exchanged" {
    reported "block from rank 0" swap 2 osu_alltoall -m 64:64 "${FEW[@]}"
    reported "block from rank 0, root 1" swap,at=2 2 osu_gather -k rotate -l -m 64:64 "${FEW[@]}"
    reported "block from rank" swap 3 osu_ineighbor_allgather -m 64:64 "${FEW[@]}"
}

@test "data that never arrives, or is that of an earlier call" {
    reported "; 64 wrong" drop,rank=1,at=2 2 osu_bcast -m 64:64 "${FEW[@]}"
    reported "round 1, " stale 2 osu_allreduce -l -m 400:400 "${FEW[@]}"
}

@test "writes outside the result: guards, send buffer, gaps and holes" {
    reported "guard bytes after the receive" extra,amount=64 2 osu_scatter -m 64:64 "${FEW[@]}"
    reported "guard bytes before the receive" underrun 2 osu_reduce -m 64:64 "${FEW[@]}"
    reported ": send buffer" scribble,amount=9 2 osu_reduce_scatter -m 64:64 "${FEW[@]}"
    reported "gap in the receive" extra,amount=0 2 osu_alltoallw --uneven -m 64:64 "${FEW[@]}"
    reported "gap in the send" scribble 2 osu_alltoallv --uneven -m 64:64 "${FEW[@]}"
    reported "a hole in the datatype" extra,amount=4 2 osu_allgather -D vect:5:3 -m 64:64 "${FEW[@]}"
}

@test "a barrier that lets a rank through" {
    local program
    for program in osu_barrier $(other_forms barrier); do
        reported "left before rank" early 2 "$program" -i 6 -x 1
    done
}

@test "a barrier that overlooks any one rank, on all ranks or on any one" {
    local late early
    for late in 0 1 2; do
        reported "before rank $late had entered" "overlook,call=barrier,amount=$late" 3 osu_barrier -i 1 -x 1
        for early in $(((late + 1) % 3)) $(((late + 2) % 3)); do
            reported "rank $early left before rank $late had entered" \
                "overlook,call=barrier,amount=$late,rank=$early" 3 osu_barrier -i 1 -x 1
        done
    done
}

@test "the check of a barrier sends one message for each rank" {
    launch_with_fault census,call=barrier 6 osu_barrier -c -i 1 -x 0
    [ "$status" -eq 0 ]
    [ "$(grep -c '^messages sent: 1$' <<<"$stderr")" -eq 6 ]
}

@test "with --wrap, saturation is a warning and anything else a failure" {
    local sums=(osu_allreduce -T uint8_t --wrap -m 4096:4096 "${FEW[@]}")
    launch_with_fault saturate 2 "${sums[@]}" -c --output out.jsonl
    [ "$status" -eq 0 ]
    [ "$(results '.[0] | [.validation, .mismatch.observed]')" = '["warning","255"]' ]
    reported "receive buffer" flip 2 "${sums[@]}"
}
