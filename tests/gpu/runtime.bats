#!/usr/bin/env bats
# The back end, its options and its refusals.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

probe() {
    run --separate-stderr env "LD_PRELOAD=$RUNTIME" "$@" "$BUILD/bench/vmb_gpu_probe" 1048588
    echo "$status $output $stderr"
}

devices() {
    jq -c 'select(.record == "run") | .devices' out.jsonl
}

@test "with no device, host runs work and device runs get 77 and the runtime's error" {
    wrapper=(env CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)
    passes 2 osu_latency -m 64:64 "${BRIEFLY[@]}"
    [[ $output != *"Memory on"* ]]
    expect_refusal 77 "GetDeviceCount: " 2 osu_latency -d "$GPU"
}

@test "the stand-in's device memory faults when an unaware MPI touches it" {
    ulimit -c 0
    with_runtime
    launch 2 osu_latency -m 64:64 "${BRIEFLY[@]}" -d "$GPU" --assume-gpu-aware
    [[ $output$stderr == *"Segmentation fault"* ]]
}

@test "an MPI that reports no support is refused, with the ways out" {
    grep -q 'define VMB_MPI_GPU_' "$BUILD/config.h" || skip "this MPI cannot be asked"
    with_runtime OMPI_MCA_opal_cuda_support=0 MPIR_CVAR_ENABLE_GPU=0
    expect_refusal 77 "--staging host" 2 osu_latency H D
    [[ $stderr == *"turn its support on ("*"--assume-gpu-aware"* ]]
}

needs_open_mpi_with_cuda() {
    [[ $(mpi_library) == "Open MPI"* && $GPU = cuda ]] || skip "only that has a list of calls"
}

@test "a check that cannot fail stops the run before its first row, in each kind of memory" {
    needs_kernels
    local latency=(2 osu_latency -c -m 64:64 "${BRIEFLY[@]}" --output out.jsonl)
    with_aware_mpi STAND_IN_SKIP=compare STAND_IN_ONLY_MANAGED=1
    passes "${latency[@]}" D D
    expect_refusal 3 "check of managed memory does not work here" "${latency[@]}" D MD
    [[ $stderr == *"--check-on host"* && $output != *Pass* && ! -e out.jsonl ]]
    passes "${latency[@]}" D MD --check-on host
    for kernel in compare fill; do
        with_aware_mpi "STAND_IN_SKIP=$kernel"
        expect_refusal 3 "check of $GPU memory" 2 osu_acc_latency -c -d "$GPU"
        expect_refusal 3 "check of $GPU memory" 2 osu_io_write -c -d "$GPU" --staging host
    done
}

# with_faulty_gpu_mpi FAULT VARIABLE=VALUE...: it says that it takes device pointers, and does.
with_faulty_gpu_mpi() {
    local libraries=$AWARE:$BUILD/tests/gpu/libboasting_mpi.so:$BUILD/tests/faults/libvmb_faults.so
    with_runtime "LD_PRELOAD=$libraries" "VMB_FAULT=$1" "${@:2}"
}

@test "wrong data in a call that only moves data is a failure, whatever a manual says" {
    local checked=(-c -m 64:64 "${BRIEFLY[@]}" -d "$GPU")
    with_faulty_gpu_mpi flip,call=MPI_Ialltoall
    expect_refusal 1 "validation failed" 2 osu_ialltoall "${checked[@]}"
    with_faulty_gpu_mpi defer,call=MPI_Rput
    expect_refusal 1 "validation failed" 2 osu_put_latency "${checked[@]}" --requests
    [ "$GPU" = rocm ] || return 0
    with_faulty_gpu_mpi corrupt,call=MPI_Accumulate
    expect_refusal 1 "validation failed" 2 osu_acc_latency "${checked[@]}"
}

@test "Open MPI is not blamed for calls that it never promised" {
    needs_open_mpi_with_cuda
    local reason="not supported by this library" case=(-c -m 64:64 "${BRIEFLY[@]}" -d "$GPU")
    ulimit -c 0
    with_runtime "LD_PRELOAD=$RUNTIME:$BUILD/tests/gpu/libboasting_mpi.so"
    expect_refusal 77 "$reason" 2 osu_allreduce_persistent "${case[@]}"
    with_faulty_gpu_mpi crash,call=MPI_Rget
    expect_refusal 77 "$reason" 2 osu_get_latency "${case[@]}" --requests
    with_faulty_gpu_mpi error,call=MPI_Get
    expect_refusal 1 "MPI error" 2 osu_get_latency "${case[@]}"
    with_faulty_gpu_mpi error,call=MPI_File_write_at OMPI_MCA_io=^ompio
    expect_refusal 77 "ROMIO takes no device memory" 2 osu_io_write "${case[@]}"
    with_faulty_gpu_mpi error,call=MPI_File_write_at
    expect_refusal 1 "error" 2 osu_io_write "${case[@]}"
}

@test "a failure of a call that Open MPI's manual excepts is status 77, with the way out" {
    needs_open_mpi_with_cuda
    local reason="not supported by this library" accumulate=(2 osu_acc_latency -m 64:64 "${BRIEFLY[@]}")
    ulimit -c 0
    with_runtime "LD_PRELOAD=$RUNTIME:$BUILD/tests/gpu/libboasting_mpi.so"
    expect_refusal 77 "crashed in MPI_Iallreduce, size 64" 2 osu_iallreduce -m 64:64 -d "$GPU"
    [[ $stderr == *"$reason"*"--staging host"* && $output$stderr != *"Segmentation fault"* ]]
    launch 2 osu_latency -m 64:64 -d "$GPU"
    [[ $status -gt 128 && $stderr != *"$reason"* ]]
    with_fault corrupt,call=MPI_Accumulate
    expect_refusal 77 "wrong data in MPI_Accumulate" "${accumulate[@]}" -c -d "$GPU" --output out.jsonl
    [ "$(results length)" -eq 0 ]
    for option in "-d managed" "-d $GPU --staging host" "-d $GPU --assume-gpu-aware"; do
        # shellcheck disable=SC2086 # a list of words
        expect_refusal 1 "validation failed" "${accumulate[@]}" -c $option
        [[ $stderr == *"(on $(hostname), $GPU:"[0-9]" Stand-in ("* ]]
    done
    with_fault error,call=MPI_Accumulate
    expect_refusal 77 "$reason" "${accumulate[@]}" -c -d "$GPU"
}

@test "the other vendor, and unknown words, are refused" {
    local other=cuda
    [ "$GPU" = rocm ] || other=rocm
    expect_refusal 77 "which has $GPU and managed" 1 osu_latency -d "$other"
    expect_refusal 2 "'gpu' is not one of device, host" 1 osu_latency --check-on gpu
}

@test "the words place each side, and titles, headers and records say so" {
    with_aware_mpi
    passes 2 osu_put_latency -m 4096:4096 "${BRIEFLY[@]}" h d
    [[ $output == *"MPI_Put-${GPU^^} Latency"*"creation: MPI_Win_create"$'\n'* ]]
    [[ $output == *$'# Rank 0 Memory on HOST (H) and Rank 1 Memory on DEVICE (D)\n# Size'* ]]
    [ "$(results '.[0] | [.memory, .window, .staging]')" = "[\"host,$GPU\",\"create\",\"none\"]" ]
    [ "$(devices)" = "[\"host\",\"$GPU:1 Stand-in (0000:01:00.0)\"]" ]
}

@test "with more ranks, the sides are origins and target, or the two ends of each pair" {
    with_aware_mpi
    passes 4 osu_fop_latency "${BRIEFLY[@]}" D H
    [ "$(devices | jq -c 'map(. == "host")')" = '[false,false,false,true]' ]
    passes 3 osu_multi_lat -m 8:8 "${BRIEFLY[@]}" D H
    [ "$(devices | jq -c 'map(. == "host")')" = '[false,false,true]' ]
}

@test "managed pages go back to their side after each fill and check" {
    with_aware_mpi
    passes 2 osu_latency -m 4096:4096 "${BRIEFLY[@]}" MH MD
    [ "$(results '.[0].memory')" = managed-host,managed ]
    grep -q 'to_host=[1-9][0-9]* to_device=0' <<<"$stderr"
    grep -q 'to_host=0 to_device=[1-9]' <<<"$stderr"
}

@test "LOCAL_RANK overrides the launcher's, modulo the devices" {
    with_aware_mpi STAND_IN_DEVICES=3 $'LOCAL_RANK= 5\r'
    passes 2 osu_latency -m 8:8 "${BRIEFLY[@]}" -d "$GPU"
    [ "$(devices | jq -r 'unique | join("")')" = "$GPU:2 Stand-in (0000:02:00.0)" ]
    with_aware_mpi LOCAL_RANK=first
    expect_refusal 2 "LOCAL_RANK: 'first'" 2 osu_latency -d "$GPU"
}

@test "get_local_rank sets LOCAL_RANK and keeps its arguments whole" {
    # shellcheck disable=SC2016 # the inner shell expands these
    run env -i MV2_COMM_WORLD_LOCAL_RANK=3 SLURM_LOCALID=0 "$SOURCE/c/get_local_rank" \
        /bin/sh -c 'echo "$LOCAL_RANK $1"' sh 'a  b'
    [ "$output" = "3 a  b" ]
}

@test "ranks that share a device share its memory" {
    with_aware_mpi STAND_IN_MEBIBYTES=100 STAND_IN_DEVICES=1
    expect_refusal 3 "on one device" 2 osu_put_latency -m 16M:16M -d "$GPU"
    [[ $stderr == *"largest size that fits is 8388608"* ]]
    with_aware_mpi STAND_IN_MEBIBYTES=100 STAND_IN_DEVICES=2
    passes 2 osu_put_latency -m 16M:16M -i 1 -x 0 -d "$GPU"
}

@test "a failed runtime call ends the run with status 3, and is no validation failure" {
    with_aware_mpi STAND_IN_FAIL=MemcpyAsync STAND_IN_FAIL_FROM=9
    expect_refusal 3 "MemcpyAsync: " 2 osu_latency -c -m 4096:4096 "${BRIEFLY[@]}" -d "$GPU"
    [[ $output$stderr != *"validation failed"* ]]
}

@test "every runtime call's failure is reported" {
    local call calls=(SetDevice GetDeviceProperties DeviceGetPCIBusId DeviceGetAttribute
        StreamCreateWithFlags Malloc MemcpyAsync StreamSynchronize)
    [ "$KERNELS" = no ] || calls+=(LaunchKernel)
    for call in "${calls[@]}"; do
        probe "STAND_IN_FAIL=$call"
        [ "$status" -eq 3 ]
        [[ $stderr == *"$call"* ]]
    done
    probe STAND_IN_FAIL=HostAlloc
    [[ $status -eq 3 && $stderr == *"of pinned host memory"* ]]
    probe STAND_IN_FAIL=Free
    [[ $stderr == *"warning: "*"Free: "* ]]
    probe STAND_IN_DEVICES=0
    [ "$status" -eq 77 ]
}

@test "the probe finds planted bytes, and fails if either kernel does nothing" {
    needs_kernels
    probe
    [ "$status" -eq 0 ]
    [[ $output == *"Check on the host: passes"*"Check on the device: passes"*"% of a device copy"* ]]
    probe STAND_IN_SKIP=compare
    [[ $status -eq 1 && $stderr == *"check on the device gave a wrong verdict"* ]]
    probe STAND_IN_SKIP=fill
    [[ $status -eq 1 && $stderr == *"wrong verdict"* ]]
}

@test "the host path launches no kernel and pins little, whatever the size" {
    with_aware_mpi
    passes 2 osu_latency -m 80M:80M -i 1 -x 0 -d "$GPU" --check-on host
    [ "$(most fill)" -eq 0 ]
    [ "$(most compare)" -eq 0 ]
    [ "$(most pinned)" -le $((64 << 20)) ]
}

@test "the device path is the default" {
    needs_kernels
    with_aware_mpi
    passes 2 osu_latency -m 4096:4096 "${BRIEFLY[@]}" -d "$GPU"
    [ "$(most fill)" -gt 0 ]
    [ "$(most compare)" -gt 0 ]
}

@test "staging copies each message out and in, in every iteration" {
    with_runtime
    launch 2 osu_latency -m 8:8 -i 10 -x 0 -d "$GPU" --staging host
    [[ $output == *"# Staging: through pinned host memory"* ]]
    local fewer
    fewer=$(most copies)
    launch 2 osu_latency -m 8:8 -i 110 -x 0 -d "$GPU" --staging host
    [ "$(most copies)" -eq $((fewer + 200)) ]
}
