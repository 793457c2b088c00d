#!/usr/bin/env bats
# The ways of use that all families share, in one-sided calls: on the real library, and against a
# planted fault that the same command misses without the option.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads fault_library and wrapper; `run` sets stderr

load one_sided

fault_library=libvmb_use_faults.so

# all_pass RANKS RUNNER-OPTION...: one launch for the commands on stdin, of one row each.
all_pass() {
    sed 's/^/osu_/; s/$/ -c -i 3 -x 1/' >commands
    # shellcheck disable=SC2086 # MPIEXEC may carry options
    run timeout -k 5 120 $MPIEXEC -n "$1" "$BUILD/c/runner/vmb_runner" --commands commands \
        "${@:2}" </dev/null
    echo "$output" | grep -v '^#'
    [ "$status" -eq 0 ]
    [ "$(grep -c ' passed' <<<"$output")" -eq "$(wc -l <commands)" ]
}

# Open MPI's rdma component gives the windows of two groups one file name, unless each rank has a
# folder of its own: faults/windows_in_two_groups. Other libraries ignore the variable.
keep_groups_apart() {
    # shellcheck disable=SC2016 # each rank expands it
    wrapper=(sh -c 'OMPI_MCA_osc_rdma_backing_directory=$(mktemp -d -p "$PWD") exec "$@"' sh)
}

# needs_threads_in WINDOW: Open MPI's pt2pt component refuses threads, and version 3.1 takes it for
# all windows but allocated ones: faults/window_with_threads
needs_threads_in() {
    if [[ $(mpi_library) == "Open MPI v4"* && ${OMPI_MCA_osc:-} == pt2pt ]] ||
        [[ $(mpi_library) == "Open MPI v3"* && $1 != allocate ]]; then
        skip "the library makes no such window for threads"
    fi
}

@test "operations in flight and buffers that move pass" {
    all_pass 2 <<'END'
get_bw -m 4099:4099 --in-flight 4 --buffers cycle:1M -w dynamic --target-disp 1G --buffer-offset 7
acc_latency -m 4M:4M -T int --buffers cycle:0 -w dynamic
END
}

@test "threads pass, but for the known refusal" {
    expect_valid 2 osu_put_latency --threads 2 -w create -m 64:64 "${FEW[@]}"
}

@test "threads pass with operations in flight and buffers that move" {
    needs_threads_in create
    all_pass 2 --thread-multiple <<'END'
put_bw -m 40000:40000 -W 3 --threads 3 --buffers fresh -w dynamic
put_bibw -m 48:48 -W 2 --threads 2 -D random:1 --ddt-on mixed -T short -w create
put_latency -m 17:17 --threads 2 -s fence --buffer-offset 1,48 -w create
get_latency -m 64:64 --threads 2 --in-flight 3 -s lock_all --buffer-offset 5,16
acc_latency -m 64:64 -T int --op bxor --threads 2 -s pscw --empty-ranks -w create
get_acc_latency -m 64:64 -T int --threads 2 --in-flight 3 --ordering --buffers fresh
fop_latency -T int --threads 3 -s flush_local -w create
cas_latency -T int --threads 2 -s lock -w dynamic --buffers cycle:1M
END
}

@test "groups of unequal size pass, and are summarized once" {
    keep_groups_apart
    expect_valid 5 osu_get_acc_latency --comm strided:2 -w allocate -s fence -T int -m 256:256 "${FEW[@]}"
    [ "$(grep -c 'results for Rank' <<<"$output")" -eq 5 ]
    [ "$(results 'map([.comm, .unique_tickets])')" = '[["strided:2",4]]' ]
}

@test "two groups pass in every kind of window, and no known fault excuses a wrong result there" {
    local split=(4 osu_put_latency --comm split:2 -m 256:256 "${FEW[@]}") window
    keep_groups_apart
    for window in allocate create dynamic; do
        expect_valid "${split[@]}" -w "$window"
    done
    wrapper+=(env VMB_FAULT=corrupt "$(preloading libvmb_faults.so)")
    if expect_valid "${split[@]}" 2>verdict; then return 1; fi
    grep "not expected: .* kind=wrong .* comm=split:2" verdict
}

@test "the uses are part of the case, and each thread is an origin" {
    needs_threads_in create
    expect_valid 2 osu_get_acc_latency --comm reversed --buffer-offset 8,16 --buffers cycle:1M \
        --in-flight 2 --threads 3 -T int -m 64:64 "${FEW[@]}"
    [ "$(results 'map([.comm, .buffer_offset, .buffers, .in_flight, .requests, .threads, .unique_tickets])')" = \
        '[["reversed","8,16","cycle:1048576",2,true,3,6]]' ]
    [[ $output == *"# Origins: 3,"* ]]
    python3 "$SOURCE/tests/programs/check_schema.py" "$SOURCE/docs/records.schema.json" out.jsonl
}

@test "a window may start at any address" {
    expect_valid 2 osu_put_latency -w create --buffer-offset 0,3 -m 64:64 "${FEW[@]}"
}

@test "a bandwidth counts every group and thread" {
    needs_threads_in allocate
    keep_groups_apart
    launch_with_fault ticking 4 osu_put_bw --comm split:2 --threads 3 --buffers fresh \
        --in-flight 7 -m 100:100 "${FEW[@]}" --output out.jsonl
    # The threads read the clock 6 times in an iteration, which thus takes 5 seconds.
    [ "$(results '.[0].bandwidth_mb_s * 5e6 | round')" -eq $((2 * 3 * 7 * 100)) ]
}

@test "--buffer-offset exposes a library that aligns addresses" {
    only_with aligned "--buffer-offset 3,0" "target window" 2 osu_put_latency
    only_with aligned_base "--buffer-offset 0,4" "target window" 2 osu_put_latency -w create
    only_with aligned_target "--buffer-offset 0,4" "target window" 2 osu_put_latency
}

@test "--buffers exposes remembered addresses, registrations and regions" {
    only_with first_address "--buffers cycle:1M" "target window" 2 osu_put_latency
    only_with registered "--buffers fresh" "target window" 2 osu_put_latency
    only_with first_region "--buffers cycle:1M" "target window" 2 osu_put_latency -w dynamic
}

@test "--in-flight exposes requests that are mistaken for each other" {
    only_with first_open "--in-flight 2" "target window" 2 osu_acc_latency --requests
    fault_library=libvmb_faults.so only_with wait-oldest "--in-flight 4" "after MPI_Wait" 2 \
        osu_get_latency --requests
}

@test "--threads exposes shared buffers and lost updates" {
    needs_threads_in create
    only_with one_staging "--threads 2" "target window" 2 osu_put_latency -s lock
    # MPICH 4.0 fails by itself in an allocated window of one element.
    only_with read_then_write "--threads 2" "target window" 2 osu_fop_latency -w create
    only_with read_then_write "--threads 2" "winners of one" 2 osu_cas_latency -w create
    only_with one_result "--threads 2" "tickets fetched by rank 0, thread" 2 osu_fop_latency -w create
}

@test "--comm exposes world ranks in a window, and the other group ends too" {
    only_with world_target "--comm reversed" "as rank 1" 2 osu_put_latency -s lock_all
    keep_groups_apart
    expect_caught world_target 4 osu_put_latency --comm split:2 -s lock_all -c -m 256:512 "${FEW[@]}"
    [[ $stderr == *"of group 1"*"failed in 2 cases"* ]]
}

@test "an illegal combination names both options" {
    refused "--in-flight*-s fence" put_latency --in-flight 2 -s fence
    refused "--in-flight*-W" get_bw --in-flight 2 -W 3
    refused "--buffer-offset*--target-disp*-w allocate" put_latency --buffer-offset 8 --target-disp 8
    refused "--comm: 'inter'*MPI_Put" put_latency --comm inter
}
