# expect_valid must be able to fail. The faults are planted, so every library behaves alike.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads wrapper, warning and expectations

load helpers

PUT=(2 osu_put_latency -w create -T int -m 64:64 -i 2 -x 0)

# plant FAULT: it strikes in the launches that follow.
plant() {
    wrapper=(env "VMB_FAULT=$1" "$(preloading libvmb_faults.so)")
}

# expecting FILE LINE: LINE is the only expected failure.
expecting() {
    expectations=$PWD/expected
    mkdir -p "$expectations"
    truncate -s 0 "$expectations"/{always,osc-default,osc-pt2pt,sometimes}.txt
    echo "$2" >"$expectations/$1"
}

# rejected TEXT RANKS PROGRAM ARGUMENT...: expect_valid fails, and says TEXT.
rejected() {
    local text=$1
    shift
    if expect_valid "$@" 2>verdict; then return 1; fi
    cat verdict
    grep -qF -- "$text" verdict
}

@test "an expected failure must happen, unless it is one of sometimes.txt" {
    expecting always.txt "kind=wrong program=put_latency"
    rejected "always.txt:1: this expected failure did not happen" "${PUT[@]}"
    expecting sometimes.txt "kind=wrong program=put_latency"
    expect_valid "${PUT[@]}"
}

@test "a failure must be of the expected kind" {
    expecting always.txt "kind=wrong program=put_latency"
    plant corrupt
    expect_valid "${PUT[@]}"
    plant crash,call=MPI_Put
    rejected "kind=crash program=osu_put_latency" "${PUT[@]}"
    expecting always.txt "kind=crash program=put_latency"
    expect_valid "${PUT[@]}"
    plant corrupt
    rejected "kind=wrong program=osu_put_latency" "${PUT[@]}"
}

@test "a failure must be expected of this version of the library" {
    expecting always.txt "library='Open MPI v1.*' kind=wrong program=put_latency"
    plant corrupt
    rejected "not expected: " "${PUT[@]}"
}

@test "a warning about a case must be expected" {
    local pivot=(2 osu_allreduce_user_op --user-op pivot -m 64:64 -i 2 -x 1)
    plant empty,call=user_op,at=2
    rejected "kind=warning program=osu_allreduce_user_op" "${pivot[@]}"
    expecting always.txt "kind=warning op=pivot"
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
