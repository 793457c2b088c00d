#!/usr/bin/env bats
# Other communicators, buffers that move, operations in flight, threads and mixed datatypes.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

SIZES=(-m "24,40000" "${FEW[@]}")

# all_pass RANKS OPTIONS PROGRAM...: one launch of the runner, in which every row passes.
all_pass() {
    local ranks=$1 options=$2 program
    shift 2
    for program; do echo "$program -c ${SIZES[*]} $options"; done >commands
    # shellcheck disable=SC2086 # MPIEXEC may carry options
    run timeout -k 5 120 $MPIEXEC -n "$ranks" "$BUILD/c/runner/vmb_runner" --commands commands \
        --thread-multiple </dev/null
    echo "$options: $output" | grep -v Pass
    [ "$status" -eq 0 ]
    [ "$(grep -c ' Pass' <<<"$output")" -ge $((2 * $#)) ]
}

# all_pass_but PROGRAMS RANKS OPTIONS PROGRAM...: the first have known faults, and are judged alone.
all_pass_but() {
    local alone=$1 ranks=$2 options=$3 program others=()
    for program in "${@:4}"; do [[ " $alone " == *" $program "* ]] || others+=("$program"); done
    all_pass "$ranks" "$options" "${others[@]}"
    for program in $alone; do
        # shellcheck disable=SC2086 # several words
        expect_valid "$ranks" "$program" "${SIZES[@]}" $options
    done
}

BLOCKING=("${MOVERS[@]/#/osu_}" "${REDUCTIONS[@]/#/osu_}")
PAIRS=(osu_latency osu_bw osu_bibw osu_latency_persistent osu_bibw_persistent)

# refused TEXT RANKS PROGRAM ARGUMENT...: as --describe tells it, without a launch.
refused() {
    local text=$1 ranks=$2 program=$3
    shift 3
    run "$(program_path "$program")" --describe="$ranks" "$@"
    [ "$(jq .status <<<"$output")" -eq 2 ]
    [[ $(jq -r .message <<<"$output") == *"$text"* ]]
}

@test "collectives pass in groups of unequal size, and in reverse" {
    all_pass 5 "--comm strided:2" "${BLOCKING[@]}"
    all_pass 3 "--comm reversed" "${BLOCKING[@]}"
    all_pass 2 "--comm node" osu_allreduce osu_ibcast
}

@test "collectives pass between unequal groups, with a root in each" {
    all_pass 5 "--comm inter:2" osu_{allgather,allgatherv,alltoall,alltoallw,allreduce} \
        osu_reduce_scatter{,_block}
    all_pass 3 "--comm inter:1 -k rotate" osu_{bcast,gather,gatherv,scatter,scatterv,reduce}
    expect_valid 5 osu_reduce_scatter_block --comm inter:2 --user-op matmul,pivot -m 960:960 "${FEW[@]}"
    expect_valid 3 osu_barrier --comm inter:1 "${FEW[@]}"
}

@test "pairs pass in groups and across an inter-communicator" {
    all_pass 4 "--comm split:2" "${PAIRS[@]}"
    all_pass 5 "--comm inter:2" osu_multi_lat osu_mbw_mr
}

@test "threads and operations in flight pass, with buffers that move" {
    all_pass_but osu_alltoallw 3 "--threads 2 --buffers cycle:1M --buffer-offset 4,12" "${BLOCKING[@]}"
    all_pass 3 "--in-flight 3 --buffers fresh" "${MOVERS[@]/#/osu_i}" "${REDUCTIONS[@]/#/osu_i}"
    all_pass 2 "--threads 3 --buffers fresh --buffer-offset 1" "${PAIRS[@]}"
    all_pass 2 "--threads 2 --in-flight 5 --buffers cycle:1M" osu_bw osu_bibw_persistent
    if has_persistent; then all_pass 2 "--in-flight 2 --buffers fresh" osu_allreduce_persistent; fi
}

@test "the same uses run without -c" {
    for use in "--buffers cycle:4M" "--buffers fresh --threads 2"; do
        # shellcheck disable=SC2086 # several words
        launch 2 osu_bibw_persistent $use -m 8,64k --in-flight 3 -i 7 --output out.jsonl
        [ "$(results 'map([.iterations, .bandwidth_mb_s > 0]) | unique')" = '[[7,true]]' ]
        # shellcheck disable=SC2086
        launch 2 osu_iallreduce $use -m 8,64k --in-flight 3 -i 7 --output out.jsonl
        [ "$(results 'map([.iterations, .latency_us > 0]) | unique')" = '[[7,true]]' ]
    done
}

@test "random datatypes pass, with another on each side and rank" {
    for seed in 1 2; do
        all_pass_but osu_gather 2 "-D random:$seed --ddt-on mixed -T short" "${PAIRS[@]}" \
            "${MOVERS[@]/#/osu_}"
    done
    all_pass_but "osu_bcast osu_gather" 3 "-D vect:4:3 --ddt-on send" "${MOVERS[@]/#/osu_}"
}

@test "empty datatypes, counts and ranks pass" {
    all_pass 2 "-D empty" "${PAIRS[@]}" "${MOVERS[@]/#/osu_}"
    all_pass 3 --empty-ranks osu_{allgatherv,alltoallv,alltoallw,gatherv,scatterv,reduce_scatter}
    expect_valid 3 osu_allreduce --counts 0,1 "${FEW[@]}"
    [ "$(results 'map(.size)')" = '[0,4]' ]
}

@test "Cartesian communicators pass with open borders and short dimensions" {
    all_pass 4 "-N mesh:2x1x2" "${NEIGHBORHOOD[@]/#/osu_}"
    expect_valid 2 osu_neighbor_allgatherv -N torus:0x1 --uneven "${SIZES[@]}"
    [[ $output == *"Dimensions size = 2 1"* ]]
}

@test "the library's known faults in these uses are found" {
    expect_valid 4 osu_allgatherv -T int --counts 3000 -D cont --ddt-on mixed --timeout 3 "${FEW[@]}"
    expect_valid 4 osu_ibarrier --comm inter "${FEW[@]}"
    expect_valid 2 osu_ineighbor_alltoall -N torus:2 "${SIZES[@]}"
}

@test "the uses are part of the case, and the defaults are not" {
    expect_valid 4 osu_iallreduce --comm " Split:2" --buffer-offset 1k --buffers CYCLE:1M \
        --in-flight 3 --threads 2 -m 8:8 -i 4 -x 0
    [ "$(results 'map([.comm, .buffer_offset, .buffers, .in_flight, .threads, .ranks])')" = \
        '[["split:2","1024,1024","cycle:1048576",3,2,4]]' ]
    [[ $output == *"# Use: --comm split:2 --buffer-offset 1024,1024 "* ]]
    python3 "$SOURCE/tests/programs/check_schema.py" "$SOURCE/docs/records.schema.json" out.jsonl
    local together
    together=$(results '.[0].checked_calls')
    expect_valid 2 osu_iallreduce --comm world --buffer-offset 0 --buffers same -m 8:8 -i 4 -x 0
    [ "$(results '.[0] | [has("comm", "buffer_offset", "buffers", "threads")] | any')" = false ]
    [[ $output != *"# Use"* ]]
    [ "$together" -eq $((6 * $(results '.[0].checked_calls'))) ]
}

@test "a rate counts every group and thread" {
    fault_library=libvmb_use_faults.so launch_with_fault ticking 4 osu_bw --comm split:2 \
        --threads 3 -W 7 -m 100:100 -i 2 -x 0 --output out.jsonl
    # The threads read the clock 6 times in an iteration, which thus takes 5 seconds.
    [ "$(results '.[0].messages_per_s * 5 | round')" -eq $((2 * 3 * 7)) ]
}

@test "an illegal combination names both options" {
    refused "'--in-place' is not allowed with '--comm inter'" 2 osu_allreduce -l --comm inter
    refused "which MPI_Scan does not take" 2 osu_scan --comm inter
    refused "--comm: 'split:3' leaves a group of the 2 ranks empty" 2 osu_bcast --comm split:3
    refused "--comm split:2: -k (--root-rank): '2' is not a rank" 5 osu_bcast --comm split:2 -k fixed:2
    refused "--comm strided:2: needs exactly 2 ranks" 5 osu_bw --comm strided:2
    refused "--buffer-offset: '4,4' does not suit the type of -T" 2 osu_bw --buffer-offset 4 -T double
    refused "'--in-flight' sets the window, so leave out '-W'" 2 osu_bw --in-flight 2 -W 3
    refused "'--buffers' needs work between calls, which '--timing" 2 osu_bcast --buffers fresh \
        --timing back-to-back
    refused "'--threads' cannot start at the agreed time of '--timing" 2 osu_bcast --threads 2 \
        --timing synchronized
    refused "'mesh:2x0' takes a multiple of 2 ranks, not 3" 3 osu_neighbor_alltoall -N mesh:2x0
    refused "'--in-flight' is not an option" 2 osu_bcast --in-flight 2
    refused "'split' is not one of world" 2 osu_bcast --comm split
}

@test "one node has too few leaders, and all ranks say so" {
    expect_refusal 2 "--comm leaders: needs at least 2 ranks" 3 osu_bcast --comm leaders
}

@test "the memory check counts cycles and copies" {
    expect_refusal 3 "of memory" 2 osu_bw --buffers cycle:512T -m 8:8
    expect_refusal 3 "of memory" 2 osu_ibcast --in-flight 4096 -m 1G:1G
}

@test "the help has OMB's options on its first screen, and the uses together" {
    run "$(program_path osu_ineighbor_alltoallw)" --help
    local option
    while read -r option; do
        [[ $(head -n 23 <<<"$output") == *" $option"* ]]
    done < <(sed -n 's/^  \(-.\), \(--[a-z-]*\).*/\1 \2/p' <<<"$output")
    [[ $(sed -n '/^Ways of using MPI:/,/^More/p' <<<"$output") == *--ddt-on*--comm*--threads* ]]
}
