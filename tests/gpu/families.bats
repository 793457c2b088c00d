#!/usr/bin/env bats
# Each family on device memory that the host cannot touch.

load helpers

# direct_and_staged RANKS PROGRAM ARGUMENT...
direct_and_staged() {
    with_aware_mpi
    passes "$@" -d "$GPU"
    [ "$(results 'map(.memory) | unique | join(" ")')" = "$GPU" ]
    with_runtime
    passes "$@" -d "$GPU" --staging host
}

@test "an accumulate of 256 MiB" {
    direct_and_staged 2 osu_acc_latency -m 256M:256M -i 1 -x 0 D D
}

@test "one-sided programs" {
    direct_and_staged 2 osu_get_acc_latency -T int,float,double --counts 1,77,5000 -s fence \
        "${BRIEFLY[@]}"
    direct_and_staged 2 osu_put_bw -m 1,4099 -W 3 -w dynamic "${BRIEFLY[@]}"
    direct_and_staged 3 osu_cas_latency -T int "${BRIEFLY[@]}"
}

@test "point-to-point programs" {
    direct_and_staged 2 osu_bibw -T every --counts 1,1031 -W 3 "${BRIEFLY[@]}"
    direct_and_staged 2 osu_latency_persistent -D vect:8:3 -m 4096:4096 "${BRIEFLY[@]}"
}

@test "a wrong bit in a message is caught" {
    caught_on_both_paths flip,call=MPI_Send,rank=0,amount=40001 2 osu_latency -m 64k:64k \
        "${BRIEFLY[@]}"
}

@test "a lost accumulate among many is caught" {
    caught_on_both_paths drop,call=MPI_Accumulate,at=20 2 osu_acc_latency -T int -m 4k:4k -i 50 -x 1
}

@test "collectives, on which the two words have no effect" {
    direct_and_staged 3 osu_allreduce -T int,float,double --op sum,max --counts 1,1500 \
        "${BRIEFLY[@]}" H H
    [[ $output == *"MPI-${GPU^^} Allreduce"*"# Memory on DEVICE (D)"* ]]
    direct_and_staged 2 osu_ialltoallv --uneven -m 3,4099 "${BRIEFLY[@]}"
}

@test "user ops, handed device pointers" {
    direct_and_staged 2 osu_allreduce_user_op --user-op all -m 4k:4k "${BRIEFLY[@]}"
}

@test "MPI-IO programs" {
    direct_and_staged 2 osu_io_write --mode all -m 5,70001 "${BRIEFLY[@]}"
    direct_and_staged 2 osu_io_read --mode all --layout all -m 64k:64k "${BRIEFLY[@]}"
}

@test "-r runs the dummy work in a kernel, for at least as long as the bare call" {
    needs_kernels
    with_aware_mpi
    passes 2 osu_ibcast -m 8:8 -i 40 -x 0 -d managed -r gpu -t 2
    [[ $output == *"OSU MPI-MANAGED Non-Blocking"* ]]
    [ "$(most compute)" -ge 80 ]
    [ "$(results '.[0] | .compute_us >= .pure_us')" = true ]
    passes 2 osu_ibcast -m 8:8 -i 40 -x 0 -r both -a 300
    [ "$(most compute)" -ge 40 ]
    passes 2 osu_ibcast -m 8:8 "${BRIEFLY[@]}" -d "$GPU"
    [ "$(most compute)" -eq 0 ]
}

# gpu_check OUT: runs the script on one program, under the current wrapper.
gpu_check() {
    run timeout -k 5 120 "$SOURCE/scripts/gpu-check" --wrapper "${wrapper[*]}" \
        --programs osu_latency --largest 4k --probe-size 64k --out "$1" "$BUILD/c"
    echo "$output"
}

@test "gpu-check passes a good library, and fails a bad one in every column" {
    needs_kernels
    with_aware_mpi
    gpu_check good
    [ "$status" -eq 0 ]
    [[ $output =~ osu_latency(\ +passed){7} ]]
    with_fault flip,call=MPI_Send
    gpu_check bad
    [ "$status" -eq 1 ]
    [[ $output =~ osu_latency(\ +FAILED.1.){7} ]]
    with_runtime STAND_IN_DEVICES=0
    gpu_check none
    [ "$status" -eq 77 ]
}
