#!/usr/bin/env bats
# The collectives on a library that is left alone: results, tables, records and refusals.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

@test "every operation that moves data passes: plain, and in place with another root and gaps" {
    local name form options
    for name in "${MOVERS[@]}"; do
        options=()
        [[ $name == bcast ]] || options+=(-l)
        [[ $name == all* ]] || options+=(-k fixed:1)
        [[ $name != *[vw] ]] || options+=(--uneven)
        expect_valid 2 "osu_$name" -T char,double_int --counts 1,17,20000 "${FEW[@]}"
        for form in $(other_forms "$name"); do
            expect_valid 2 "$form" -T short --counts 1,2,4,9,20000 "${options[@]}" "${FEW[@]}"
        done
    done
}

@test "every reduction passes with every op, and in place in its other forms" {
    local name form types
    for name in "${REDUCTIONS[@]}"; do
        types=int,unsigned_char,double,short_int
        [[ $name != allreduce ]] || types=every
        expect_valid 2 "osu_$name" -T "$types" --op all --counts 2,131 "${FEW[@]}"
        for form in $(other_forms "$name"); do
            expect_valid 2 "$form" -l -T all --counts 1,17,20000 "${FEW[@]}"
        done
    done
}

@test "three ranks: rotating roots, uneven counts and a ring" {
    expect_valid 3 osu_gatherv -k rotate --uneven -m 1:8 "${FEW[@]}"
    expect_valid 3 osu_ireduce_scatter --uneven --counts 100 "${FEW[@]}"
    expect_valid 3 osu_neighbor_alltoall -m 10:10 "${FEW[@]}"
    [ "${lines[0]}" = "Dimensions size = 3 " ]
    [[ ${lines[1]} =~ ^"Time took to create topology graph:"[0-9]+\.[0-9]{2}" us."$ ]]
    [ "$(results '.[0].checked_bytes')" = $(((5 * 4 + 2) * 3 * 10)) ] # blocks in 6 calls, ranks, bytes
}

@test "every neighborhood program passes on a graph with a loop and a doubled edge" {
    printf '0,1\n1,0\n1,1\n0,1\n' >edges
    local name options
    for name in "${NEIGHBORHOOD[@]}"; do
        options=()
        [[ $name != *[vw] ]] || options+=(--uneven)
        expect_valid 2 "osu_$name" -N graph:edges -m 1:8 "${options[@]}" "${FEW[@]}"
        expect_valid 2 "osu_i$name" -N graph:edges -m 1,70000 "${FEW[@]}"
    done
}

@test "a graph file is read as people save it, and a bad one is named with its line" {
    printf '\xef\xbb\xbfsource;destination\r\n\r\n 0 ; 1 \r\n1;1' >'my: edges.csv'
    expect_valid 2 osu_neighbor_alltoall -N 'Graph:my: edges.csv' -m 10:10 -i 1 -x 0
    [ "$(results '.[0].checked_bytes')" = 140 ]
    printf '0,1\n\n1,2\n' >edges
    expect_refusal 2 "'edges', line 3: '2' is not a rank" 2 osu_neighbor_alltoall -N graph:edges
    expect_refusal 2 "'absent'" 2 osu_neighbor_alltoall -N graph:absent
}

@test "derived types pass, in place and with gaps too" {
    expect_valid 2 osu_bcast -D struct:70000 -m 4M:4M "${FEW[@]}"
    [[ ${lines[2]} == *"Validation     Transmit Size" ]]
    expect_valid 2 osu_ialltoall -D vect:5:3 -l -m 40,4100 "${FEW[@]}"
    expect_valid 2 osu_allgatherv -D vect:5:3 -T int --uneven -m 40,4100 "${FEW[@]}"
}

@test "tables have OMB's headings" {
    launch 2 osu_allreduce -f -c -z50 -m 4:4 "${FEW[@]}"
    [[ $output == $'\n# OSU MPI Allreduce Latency Test v'*$'\n# Datatype: MPI_INT.\n'* ]]
    [ "${lines[2]}" = "# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations        Validation  P50 Tail Lat(us)" ]
    [ "${#lines[3]}" -eq "${#lines[2]}" ]
    launch 2 osu_ibcast -f -t 2 -m 4:4 "${FEW[@]}"
    [[ $output == *" Non-Blocking Broadcast "*$'MPI_Test + MPI_Wait\n\n# Datatype: MPI_CHAR.\n'* ]]
    [ "${lines[3]}" = "# Size           Overall(us)       Compute(us)    Coll. Init(us)      MPI_Test(us)      MPI_Wait(us)    Pure Comm.(us)     Min Comm.(us)     Max Comm.(us)        Overlap(%)" ]
    expect_valid 2 osu_barrier "${FEW[@]}"
    [ "${lines[1]}" = "# Avg Latency(us)        Validation" ]
    expect_valid 2 osu_ibarrier "${FEW[@]}"
    [[ ${lines[2]} == "# Overall(us)       Compute(us)    Pure Comm.(us) "* ]]
}

@test "records count every call, and their figures fit together" {
    expect_valid 2 osu_iallgather -m 1000:1000 -i 4 -x 1 -u 1 -t 3
    [ "$(results '.[0] | [.checked_calls, .checked_bytes]')" = "[23,$((2 * (22 * 3000 + 2000)))]" ]
    [ "$(results '.[0] | (.start_us + .compute_us + .test_us + .wait_us) / .latency_us * 1000 | round')" = 1000 ]
    [ "$(results '.[0] | .compute_us >= .pure_us and .slowest_rank_us >= .pure_us')" = true ]
    [ "$(results '.[0] | .bus_bandwidth_mb_s * .pure_us | round')" = 1000 ]
    expect_valid 2 osu_allreduce --counts 1 -i 1 -x 0
    [ "$(results '.[0] | [.iterations, .checked_calls, .deciding_ranks]')" = "[1,33,2]" ]
}

@test "-M drops the largest sizes with a warning" {
    warning="-M leaves out the sizes above 524288" expect_valid 2 osu_alltoall -M 1M -m 256k:4M -i 1 -x 0
    [ "$(results 'map(.size)')" = "[262144,524288]" ]
}

@test "what cannot run is refused with its cause" {
    expect_refusal 2 "at least 2 ranks" 1 osu_bcast
    expect_refusal 2 "'2' is not a rank" 2 osu_reduce -k fixed:2
    expect_refusal 2 "'rotate' cannot apply" 2 osu_gather_persistent -k rotate
    expect_refusal 2 "at least 3 ranks along every dimension" 2 osu_neighbor_allgather
    expect_refusal 3 "the largest size that fits" 2 osu_alltoall -m 1T:1T
    if has_persistent; then
        expect_valid 2 osu_barrier_persistent "${FEW[@]}"
    else
        expect_refusal 77 "MPI_Barrier_init is missing" 2 osu_barrier_persistent
    fi
}

@test "a graph's file may name its columns in either order" {
    printf '0,1\n' >plain
    printf 'to,from\n1,0\n' >swapped
    printf 'Receiving rank;Sending rank\n1;0\n' >spelled
    printf 'b,a\n1,0\n' >unclear
    local file digests=()
    for file in plain swapped spelled; do
        launch 2 osu_neighbor_allgather -N "graph:$file" -m 8:8 -i 1 -x 0 --output out.jsonl
        digests+=("$(jq -ers '.[0].identity.conditions["nhbr-file"]' out.jsonl)")
    done
    [ "${digests[*]}" = "${digests[0]} ${digests[0]} ${digests[0]}" ]
    expect_refusal 2 "line 1: 'b,a' does not say" 2 osu_neighbor_allgather -N graph:unclear
}
