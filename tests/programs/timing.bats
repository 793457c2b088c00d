#!/usr/bin/env bats
# --timing: the ways to start and time a collective.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

DELAYED=(osu_bcast -m 8:8 -i 3 -x 0 --output out.jsonl)

# median_is_within LOW HIGH, in microseconds.
median_is_within() {
    results '.[0]'
    [ "$(results ".[0].median | . > $1 and . < $2")" = true ]
}

@test "synchronized reports a planted delay, on clocks that are offset and skewed" {
    local clocks
    for clocks in 1000,50 -1000,-40; do
        local wrapper=(env "VMB_CLOCKS=$clocks")
        launch_with_fault delay,call=MPI_Bcast,rank=1,amount=150000 2 "${DELAYED[@]}" --timing synchronized
        median_is_within 135000 165000
        [ "$(results '.[0] | [.timing, .iterations, .slowest_rank]')" = '["synchronized",3,1]' ]
    done
}

@test "the clock reaches a rank through another, whose own is wrong" {
    local wrapper=(env "VMB_CLOCKS=1000,20")
    launch_with_fault delay,call=MPI_Bcast,rank=3,amount=300000 4 "${DELAYED[@]}" --timing synchronized
    median_is_within 270000 330000
}

@test "the default timing reads each rank's own clock, so the skew shows" {
    local wrapper=(env "VMB_CLOCKS=1000,50")
    launch_with_fault delay,call=MPI_Bcast,rank=1,amount=50000 2 "${DELAYED[@]}"
    [ "$(results '.[0] | [.timing, .slowest_rank_us > 74000]')" = '["barrier",true]' ]
    [[ $output != *Timing* ]]
}

@test "late starts are dropped, and a run whose starts are all late says so" {
    launch_with_fault delay,call=MPI_Wtime,rank=1,amount=200 2 "${DELAYED[@]}" --timing synchronized
    [ "$status" -eq 0 ]
    [ "$(results '.[0] | [.iterations, .late_starts_kept, .late_starts_dropped]')" = '[3,3,21]' ]
    [[ $stderr == *"in 3 of 3 calls the ranks could not start together"* ]]
}

@test "each timing passes a right library, and says its name" {
    local timing
    for timing in synchronized back-to-back; do
        launch 2 osu_allreduce -c -m 4:64 -i 20 -x 2 --timing "$timing" --output out.jsonl
        [[ $output == *"# Timing: $timing."* ]]
        [ "$(results 'map([.validation, .iterations]) | unique')" = '[["passed",20]]' ]
    done
}

@test "back to back works in place, with user ops and without data" {
    local timing=(--timing back-to-back -i 40 -x 2)
    expect_valid 2 osu_allreduce -l -T int,double --op sum,prod -m 64:64 "${timing[@]}"
    expect_valid 2 osu_alltoall -l -m 64:64 "${timing[@]}"
    expect_valid 2 osu_gather -m 64:64 "${timing[@]}"
    expect_valid 2 osu_barrier "${timing[@]}"
    expect_valid 2 osu_allreduce_user_op -m 64:64 "${timing[@]}"
    local elements
    elements=$(results '.[0].user_op_elements | round')
    expect_valid 2 osu_allreduce_user_op -m 64:64 -i 40 -x 2
    [ "$(results '.[0].user_op_elements | round')" = "$elements" ]
}

@test "each timing catches a wrong result of its own calls" {
    reported "receive buffer" flip,call=MPI_Allreduce,at=3 2 osu_allreduce -m 64:64 -i 5 -x 0 --timing synchronized
    # By call 300, the calls that -c makes one by one are over.
    reported "receive buffer" flip,call=MPI_Allreduce,from=300 2 osu_allreduce -m 64:64 -i 200 -x 0 --timing back-to-back
}

@test "back to back, a batch's time is shared among its calls" {
    launch_with_fault delay,call=MPI_Allreduce,amount=2000 2 osu_allreduce -m 8:8 -i 100 -x 0 \
        --timing back-to-back --output out.jsonl
    [ "$(results '.[0] | [.iterations, .samples < 20, .latency_us > 2000]')" = '[100,true,true]' ]
}

@test "a run that is shorter than the clock's tick has finite rates" {
    launch_with_fault frozen,call=MPI_Wtime 2 osu_bw -m 8:8 -i 2 -x 0 --output out.jsonl
    [ "$(results '.[0] | [.bandwidth_mb_s > 0, .median > 0]')" = '[true,true]' ]
    [[ ${lines[-1]} =~ ^8\ +[0-9.]+$ ]]
}

@test "what a timing cannot do is refused" {
    expect_refusal 2 "cannot measure overlap" 2 osu_ibcast --timing synchronized
    expect_refusal 2 "'rotate' needs work between calls" 2 osu_bcast -k rotate --timing back-to-back
    expect_refusal 2 "'soon'" 2 osu_bcast --timing soon
}
