# expect_valid must be able to fail. The faults are planted, so every library behaves alike.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads wrapper, warning and known_faults

load helpers

PUT=(2 osu_put_latency -w create -T int -m 64:64 -i 2 -x 0)

# plant FAULT: it strikes in the launches that follow.
plant() {
    wrapper=(env "VMB_FAULT=$1" "$(preloading libvmb_faults.so)")
}

# expecting KEY LINE [SETTING]: LINE is the only expected failure, on `library` or else this one.
expecting() {
    local this
    this=$(mpi_library | sed -nE '1s/^([A-Za-z]+)[^0-9]*([0-9]+).*/\1 \2/p')
    known_faults=$PWD/faults
    mkdir -p faults/planted
    touch faults/planted/planted.c
    printf '%s\n' '[fault]' 'title = planted' 'ranks = 2' 'shows = always' 'reason = chance' \
        "[${library:-$this}]" "$1 = $2" "${3:-}" >faults/planted/fault.ini
}

# rejected TEXT RANKS PROGRAM ARGUMENT...: expect_valid fails, and says TEXT.
rejected() {
    local text=$1
    shift
    if expect_valid "$@" 2>verdict; then return 1; fi
    cat verdict
    grep -qF -- "$text" verdict
}

@test "an expected failure must happen, unless it only may fail" {
    expecting must-fail "kind=wrong program=put_latency"
    rejected "must-fail: this expected failure did not happen" "${PUT[@]}"
    expecting may-fail "kind=wrong program=put_latency"
    expect_valid "${PUT[@]}"
}

@test "a failure must be of the expected kind" {
    expecting must-fail "kind=wrong program=put_latency"
    plant corrupt
    expect_valid "${PUT[@]}"
    plant crash,call=MPI_Put
    rejected "kind=crash program=osu_put_latency" "${PUT[@]}"
    expecting must-fail "kind=crash program=put_latency"
    expect_valid "${PUT[@]}"
    plant corrupt
    rejected "kind=wrong program=osu_put_latency" "${PUT[@]}"
}

@test "a failure must be expected of this version of the library" {
    library="Open MPI 1.0" expecting must-fail "kind=wrong program=put_latency"
    plant corrupt
    rejected "not expected: " "${PUT[@]}"
}

@test "a failure must be expected under the settings of the launch" {
    plant corrupt
    expecting must-fail "kind=wrong" "with = UCX_OF_A_TEST=1"
    rejected "not expected: " "${PUT[@]}"
    export UCX_OF_A_TEST=1
    expect_valid "${PUT[@]}"
    expecting must-fail "kind=wrong" "unless = UCX_OF_A_TEST=1"
    rejected "not expected: " "${PUT[@]}"
}

@test "a warning about a case must be expected" {
    local pivot=(2 osu_allreduce_user_op --user-op pivot -m 64:64 -i 2 -x 1)
    plant empty,call=user_op,at=2
    rejected "kind=warning program=osu_allreduce_user_op" "${pivot[@]}"
    expecting must-fail "kind=warning op=pivot"
    expect_valid "${pivot[@]}"
}

@test "a warning about the command must be expected, and must then appear" {
    rejected "warning: -M leaves out" 2 osu_alltoall -M 1M -m 512k:1M -i 1 -x 0
    warning="-M leaves out" rejected "no warning says" "${PUT[@]}"
}

@test "the records of an earlier launch do not pass for those of one that wrote none" {
    expect_valid "${PUT[@]}"
    wrapper=(true)
    rejected "status 0, and 0 run records" "${PUT[@]}"
}
