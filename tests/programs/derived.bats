#!/usr/bin/env bats
# -D, through the point-to-point programs. The unit tests cover the reading of files.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

FEW=(-i 2 -x 0)

@test "cont and vect pass with every type" {
    expect_valid 2 osu_latency -D cont -T every --counts 1,5000 "${FEW[@]}"
    [ "$(results 'all(.transmit_size == .size)')" = true ]
    expect_valid 2 osu_bibw -D vect:5:3 -T every --counts 5,19,20000 -W 2 "${FEW[@]}"
}

@test "small sizes are skipped, and the bandwidth counts only what travels" {
    expect_valid 2 osu_bw -D vect:4:1 -T int -m 8:32 -W 2 "${FEW[@]}"
    [ "${lines[2]}" = "# Size      Bandwidth (MB/s)        Validation     Transmit Size" ]
    [[ ${lines[3]} =~ ^16\ .*Pass\ +4$ ]]
    [ "$(results 'map([.size, .validation, .transmit_size])')" = \
        '[[8,"skipped",null],[16,"passed",4],[32,"passed",8]]' ]
    [ "$(results '.[2] | .bandwidth_mb_s * 1e6 / .messages_per_s | round')" = 8 ]
}

@test "indx sends every entry of a spreadsheet's file, in any order" {
    printf '\357\273\277displacement;length\r\n40;7\r\n\r\n3;2\r\n9;0\r\n900;0\r\n5;1' >"my: file.csv"
    expect_valid 2 osu_bw_persistent -D "indx:my: file.csv" -T short,double -m 512:512 -W 2 "${FEW[@]}"
    [ "$(results 'map(.transmit_size)')" = "[20,80]" ]
}

@test "struct passes with 70,000 and 1,000,000 members" {
    expect_valid 2 osu_bw -D struct:70000 -m 4M:4M -W 2 -i 1 -x 0
    [ "${lines[1]}" = "# Datatype: MPI_BYTE." ]
    expect_valid 2 osu_latency -D struct:1000000 -m 1M,4M -i 1 -x 0
    [ "$(results 'map(.validation)')" = '["skipped","passed"]' ]
}

@test "a wrong bit fails in the data and in a hole" {
    expect_caught flip,call=MPI_Send,amount=6 2 osu_latency -c -D vect:5:3 -m 64:64 "${FEW[@]}"
    [[ $stderr == *"index 6:"* ]]
    expect_caught extra,call=MPI_Recv,amount=8 2 osu_latency -c -D vect:5:3 -m 64:64 "${FEW[@]}"
    [[ $stderr == *"index 8:"*"hole in the datatype"* ]]
    expect_caught extra,call=MPI_Recv,amount=4095 2 osu_latency -c -D struct:100 -m 4k:4k "${FEW[@]}"
    [[ $stderr == *"index 4095:"*"hole in the datatype"* ]]
}

@test "a datatype that cannot be used is bad usage" {
    printf '0,4\n2,4\n' >overlap.txt
    expect_refusal 2 "'overlap.txt', line 2: 2,4 overlaps 0,4 of line 1" 2 osu_latency -D indx:overlap.txt
    expect_refusal 2 "needs a size of at least 2000" 2 osu_latency -D struct:1000 -m 1024
}
