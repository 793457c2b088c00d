# `make check` sets GPU (cuda or rocm) and KERNELS (yes or no), besides BUILD and MPIEXEC.
# shellcheck disable=SC2154,SC2034 # bats' `run` sets stderr, and `launch` reads `wrapper`

load ../programs/helpers

RUNTIME=$BUILD/tests/gpu/libstand_in.so
AWARE=$RUNTIME:$BUILD/tests/gpu/libaware_mpi.so
BRIEFLY=(-i 2 -x 1)

# with_runtime VARIABLE=VALUE...: later launches have the stand-in, and an MPI that knows no GPU.
with_runtime() {
    wrapper=(env "LD_PRELOAD=$RUNTIME" STAND_IN_REPORT=1 "$@")
}

# with_aware_mpi VARIABLE=VALUE...: the same, with an MPI that takes device pointers.
with_aware_mpi() {
    with_runtime "LD_PRELOAD=$AWARE" "$@"
}

# with_fault FAULT: the same, and that MPI misbehaves. See tests/faults/fault.h.
with_fault() {
    with_runtime "LD_PRELOAD=$AWARE:$BUILD/tests/faults/libvmb_faults.so" "VMB_FAULT=$1"
}

needs_kernels() {
    [ "$KERNELS" = yes ] || skip "built without kernels"
}

# passes RANKS PROGRAM ARGUMENT...: every case passes. Leaves the records in out.jsonl.
passes() {
    launch "$@" -c --output out.jsonl
    [ "$status" -eq 0 ]
    [ "$(results 'map(.validation) | unique')" = '["passed"]' ]
}

# most COUNTER: the largest value that the stand-in reported for any rank of the last launch.
most() {
    sed -n "s/^stand-in:.* $1=\([0-9]*\).*/\1/p" <<<"$stderr" | sort -n | tail -n 1
}

# caught_on_both_paths FAULT RANKS PROGRAM ARGUMENT...: and both describe it alike.
caught_on_both_paths() {
    local place places=(host) reports=()
    [ "$KERNELS" = no ] || places+=(device)
    with_fault "$1"
    shift
    for place in "${places[@]}"; do
        launch "$@" -d "$GPU" -c --check-on "$place" --output out.jsonl
        [[ $stderr == *"fault struck"* ]]
        [ "$status" -eq 1 ]
        reports+=("$(results 'map(.mismatch // empty | del(.repeat))')")
    done
    echo "${reports[@]}"
    [[ ${reports[0]} == *wrong_elements* ]]
    [ "${reports[0]}" = "${reports[-1]}" ]
}
