#!/usr/bin/env bats
# Point-to-point with threads, with forked children, and between one node and many.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads some variables, and bats' `run` sets stderr

load helpers

FEW=(-m "8,70000" -i 3 -x 1)

# on_nodes_of RANKS: later launches see nodes of that many ranks. The last node is the hub.
on_nodes_of() {
    fault_library=libvmb_use_faults.so
    wrapper=(env "VMB_RANKS_PER_NODE=$1" "$(preloading "$fault_library")")
}

@test "osu_latency_mt has OMB's heading, and checks any two numbers of threads" {
    expect_valid 2 osu_latency_mt "${FEW[@]}"
    [ "${lines[0]}" = "# Number of Sender threads: 1 " ]
    [ "${lines[1]}" = "# Number of Receiver threads: 2" ]
    [[ ${lines[2]} == "# OSU MPI Multi-threaded Latency Test v"* ]]
    expect_valid 2 osu_latency_mt -t 3:2 "${FEW[@]}"
    [ "$(results 'map(.per_side) | unique')" = '["3:2"]' ]
    python3 "$SOURCE/tests/programs/check_schema.py" "$SOURCE/docs/records.schema.json" out.jsonl
    expect_refusal 2 "'0' threads cannot send" 2 osu_latency_mt -t 0:2
}

@test "osu_latency_mt gives the time of one message of its busiest sender" {
    # Two threads read the clock twice each, so a span is 3 seconds. One of them makes 3 round trips.
    fault_library=libvmb_use_faults.so launch_with_fault ticking 2 osu_latency_mt -t 2:5 -m 8:8 -i 2 \
        -x 0 --output out.jsonl
    [ "$(results '.[0].latency_us')" -eq 500000 ]
}

@test "osu_latency_mt catches threads that share a buffer, and a wrong bit" {
    expect_caught flip,call=MPI_Send,rank=1,at=4 2 osu_latency_mt -c "${FEW[@]}"
    fault_library=libvmb_use_faults.so
    expect_caught one_staging 2 osu_latency_mt -c -t 2:2 -m 8:8 -i 4
}

@test "osu_latency_mp forks on both ranks, and catches pages that stay with a child" {
    expect_valid 2 osu_latency_mp -t 3 "${FEW[@]}"
    [ "${lines[0]}" = "# Number of forked processes in sender: 0" ]
    [ "${lines[1]}" = "# Number of forked processes in receiver: 3" ]
    fault_library=libvmb_use_faults.so
    launch_with_fault before_fork,rank=0 2 osu_latency_mp -c -t 3 -m 8:8 -i 3
    [ "$status" -eq 0 ]
    expect_caught before_fork,rank=0 2 osu_latency_mp -c -m 8:8 -i 3
    expect_caught before_fork,rank=1 2 osu_latency_mp -c -m 8:8 -i 3
}

@test "the fan programs check every stream, with the hub on the last node" {
    on_nodes_of 2
    expect_valid 6 osu_bw_fan_in -W 3 "${FEW[@]}"
    [[ $output == *"Bandwidth Congestion In Test"*"Bandwidth (MB/s)"* ]]
    on_nodes_of 1
    expect_valid 3 osu_bw_fan_out --in-flight 3 -D vect:2:1 "${FEW[@]}"
    expect_caught next_peer 3 osu_bw_fan_out -c "${FEW[@]}"
    wrapper=(env VMB_RANKS_PER_NODE=1)
    expect_caught in_order 3 osu_bw_fan_in -c --in-flight 4 "${FEW[@]}"
}

@test "a fan's rate counts all its streams" {
    on_nodes_of 2
    for program in osu_bw_fan_in osu_bw_fan_out; do
        launch_with_fault ticking 6 $program -W 5 -m 8:8 -i 2 -x 0 --output out.jsonl
        [ "$(results '.[0].messages_per_s')" -eq $((4 * 5)) ]
    done
}

@test "the fan programs need nodes with equal numbers of ranks, but not for their help" {
    on_nodes_of 2
    expect_refusal 77 "needs at least 2 nodes" 2 osu_bw_fan_in
    expect_refusal 77 "'node98' has 1 and 'node99' has 2" 3 osu_bw_fan_out
    "$(program_path osu_bw_fan_in)" --help | grep -q window-size
}
