#!/usr/bin/env bats
# The point-to-point programs.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

FEW=(-i 2 -x 1)

# caught_in TEXT FAULT PROGRAM ARGUMENT...: on 2 ranks, and the report names TEXT.
caught_in() {
    local text=$1 fault=$2
    shift 2
    expect_caught "$fault" 2 "$@" -c
    [[ $stderr == *"$text"* ]]
}

@test "every program passes, from one element to past the eager limit" {
    local program
    for program in osu_latency{,_persistent} osu_multi_lat; do
        expect_valid 2 "$program" -T every --counts 1,17,20000 "${FEW[@]}"
    done
    for program in osu_{bw,bibw}{,_persistent} osu_mbw_mr; do
        expect_valid 2 "$program" -T char,double_int --counts 1,17,70001 -W 5 "${FEW[@]}"
    done
}

@test "every message is checked, on both sides, warm-up and -u included" {
    # Ten round trips, three that reuse the buffers, two flat ones, and four messages among decoys.
    expect_valid 2 osu_latency -m 100:100 -i 4 -x 1 -u 1
    [ "$(results '.[0] | [.checked_calls, .checked_bytes]')" = "[19,$((19 * 100 * 4))]" ]
}

@test "timed windows count as checked only if nothing hid a message" {
    local before=$(((10 + 3 + 2) * 3 + 4))
    expect_valid 2 osu_bibw -m 100:100 -W 3 -i 4 -x 1 -u 1
    [ "$(results '.[0] | [.iterations, .checked_calls]')" = "[4,$before]" ]
    expect_valid 2 osu_bibw -m 100:100 -W 3 -i 4 -x 1 -u 1 -b multiple
    [ "$(results '.[0].checked_calls')" = $((before + 5 * 3)) ]
    expect_valid 2 osu_bibw -m 100:100 -W 3 -i 40 -x 0 -b multiple
    [ "$(results '.[0].checked_calls')" -lt $((2 * 40 * 3)) ]
}

@test "timed windows have the buffers of -b, and all that those define is checked" {
    # Two checked windows, three that reuse their buffers, two flat ones and four single receives.
    local timed=call=MPI_Irecv,from=$((7 * 2 + 4 + 1)) case=(osu_bw -m 8:8 -W 2 -i 2 -x 0)
    caught_in "receive buffer of window slot 0" "drop,$timed" "${case[@]}" -b multiple
    caught_in "guard bytes before the receive buffer," "underrun,$timed,every=3" "${case[@]}"
    launch_with_fault "drop,$timed" 2 "${case[@]}" -c
    [ "$status" -eq 0 ]
}

@test "pairs: all of them, some of them, and a rank left over" {
    expect_valid 4 osu_multi_lat -m 64:64 "${FEW[@]}"
    [ "$(results '.[0] | [.pairs, .checked_bytes]')" = "[2,$((12 * 64 * 8))]" ]
    expect_valid 5 osu_mbw_mr -m 64:64 -W 2 -p 1 "${FEW[@]}"
    [ "${lines[1]}" = "# [ pairs: 1 ] [ window size: 2 ]" ]
    [ "$(results '.[0].checked_bytes')" = $(((8 * 4 + 4 * 2 + 3) * 64)) ]
    expect_caught flip,call=MPI_Isend,rank=1 4 osu_mbw_mr -c -m 64:64 -W 2 "${FEW[@]}"
    [[ $stderr == *"rank 3, "* ]]
}

@test "the tables are OMB's" {
    launch 2 osu_latency -m 2 "${FEW[@]}"
    [ "$status" -eq 0 ]
    [[ $output == $'\n# OSU MPI Latency Test v'*$'\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n1 '* ]]
    [ "${#lines[4]}" -eq 28 ]
    launch 2 osu_bibw_persistent -m 1 -b multiple -t 4 "${FEW[@]}"
    [[ ${lines[0]} == "# OSU MPI Bi-Directional Bandwidth Persistent Test v"* ]]
    [ "${lines[2]}" = "# Size      Bandwidth (MB/s)" ]
    launch 2 osu_mbw_mr -m 1 "${FEW[@]}"
    [[ $output == "# OSU MPI Multiple Bandwidth / Message Rate Test v"* ]]
    [ "${lines[3]}" = "# Size                  MB/s        Messages/s" ]
}

@test "-V runs eight windows, and the rate is the bandwidth over the size" {
    launch 2 osu_mbw_mr -m 8:8 -V -R 0 "${FEW[@]}" --output out.jsonl
    [ "$status" -eq 0 ]
    [[ $output == *$'# Window size: 128\n# Size                  MB/s\n8 '* ]]
    [ "$(results 'map(.window_size)')" = "[1,2,4,8,16,32,64,128]" ]
    [ "$(results 'all(.bandwidth_mb_s * 1e6 / 8 / .messages_per_s - 1 | fabs < 1e-4)')" = true ]
}

@test "one wrong bit in one message of a hundred fails, and ends the sweep" {
    caught_in "rank 0, MPI_Send/MPI_Recv, size 1024, MPI_CHAR: receive buffer, round 56, index 700" \
        flip,call=MPI_Send,rank=1,at=57,amount=700 osu_latency -m 1024:4096 -i 100 -x 0
    [[ ${lines[3]} == "1024 "*" Fail" ]]
    [[ ${lines[4]} == "DATA VALIDATION ERROR: "*" on message size 1024." ]]
    caught_in "receive buffer of window slot 6, round 5" \
        flip,call=MPI_Isend,at=57 osu_bw -m 8:8 -W 10 -i 10 -x 0
}

@test "stale, short, lost and overtaking messages fail" {
    caught_in "round 1" stale,call=MPI_Send osu_latency -m 8:8 "${FEW[@]}"
    caught_in "index 7" short,call=MPI_Isend,rank=1 osu_bibw -m 8:8 -W 2 "${FEW[@]}"
    caught_in "8 wrong" drop,call=MPI_Recv,at=3 osu_multi_lat -m 8:8 "${FEW[@]}"
    caught_in "slot 1" overtake,call=MPI_Irecv,at=2 osu_bw -m 8:8 -W 4 "${FEW[@]}"
    caught_in "one-byte reply" drop,call=MPI_Recv,at=2 osu_bw -m 8:8 -W 4 "${FEW[@]}"
}

@test "a persistent request that keeps its first data, or misses its buffer, fails" {
    caught_in "receive buffer, round" stale,call=MPI_Send_init osu_latency_persistent -m 8:8 "${FEW[@]}"
    caught_in "slot 2" drop,call=MPI_Recv_init,at=3 osu_bw_persistent -m 8:8 -W 4 "${FEW[@]}"
    caught_in "slot 3" flip,call=MPI_Send_init,at=4 osu_bibw_persistent -m 8:8 -W 4 "${FEW[@]}"
}

@test "a changed send buffer or guard byte fails" {
    caught_in "send buffer" scribble,call=MPI_Isend,at=2 osu_bw -m 8:8 -W 2 "${FEW[@]}"
    caught_in "guard bytes after" extra,call=MPI_Recv,at=2,amount=8 osu_latency -m 8:8 "${FEW[@]}"
    caught_in "guard bytes before" underrun,call=MPI_Irecv,at=2 osu_bibw -m 8:8 -W 2 "${FEW[@]}"
}

@test "a wrong status fails" {
    local part
    for part in source tag count; do
        caught_in "$part in the status" "$part,call=MPI_Recv,at=2" osu_latency -m 8:8 "${FEW[@]}"
    done
}

@test "a send that is complete before it has read its buffer fails" {
    # Intel MPI reads up to 2 MiB within MPI_Isend, which makes the fault harmless.
    local large=(-m 16M:16M "${FEW[@]}") text="used as soon as MPI allows" rank
    for rank in 0 1; do
        caught_in "$text" "unread,call=MPI_Send,rank=$rank" osu_latency "${large[@]}"
        caught_in "$text" "unread,call=MPI_Isend,rank=$rank" osu_bibw -W 2 "${large[@]}"
    done
    caught_in "$text" unread,call=MPI_Isend osu_bw -W 2 "${large[@]}"
    caught_in "$text" unread,call=MPI_Send_init osu_bw_persistent -W 2 "${large[@]}"
}

@test "a receive that is complete before its data has landed fails" {
    caught_in "used as soon as MPI allows" tardy,call=MPI_Recv,rank=1 osu_latency -m 8:8 "${FEW[@]}"
}

@test "a receive that ignores its tag, source or communicator fails, and does not hang" {
    local form size
    for form in Recv:osu_latency Irecv:osu_bw Recv_init:osu_latency_persistent; do
        for size in 1 1M; do
            local case=("${form#*:}" -m "$size:$size" -i 1 -x 0 --timeout 20)
            caught_in "took another message" "any_tag,call=MPI_${form%:*}" "${case[@]}"
            caught_in "has source 1 and tag 5" "any_source,call=MPI_${form%:*},rank=1" "${case[@]}"
        done
    done
    caught_in "has source 0 and tag 5" any_source,call=MPI_Irecv,rank=0 osu_bibw -m 8:8 "${FEW[@]}"
    caught_in "another communicator" one_comm osu_latency -m 1M:1M "${FEW[@]}"
    caught_in "took another message" tag_bits,amount=16 osu_bw -m 8:8 "${FEW[@]}"
}

@test "a receive that is larger than its message keeps the rest, and tells the count" {
    local size
    for size in 1 100000; do
        caught_in "past the end of its message" pad,call=MPI_Recv osu_latency -m $size:$size "${FEW[@]}"
        caught_in "count in the status" full,call=MPI_Recv osu_latency -m $size:$size "${FEW[@]}"
    done
}

@test "what cannot run is refused with its cause" {
    expect_refusal 2 "needs exactly 2 ranks, and was started on 3" 3 osu_bw
    expect_refusal 2 "needs at least 2 ranks" 1 osu_multi_lat
    expect_refusal 2 "'2', but 2 ranks make 1" 2 osu_mbw_mr -p 2
    expect_refusal 2 "'several' is not one of single, multiple" 2 osu_latency -b several
    expect_refusal 2 "'40000' is more than the 32767" 2 osu_bw_persistent -c -W 40000
    expect_refusal 3 "the largest size that fits" 2 osu_bw -c -m 1T:1T
}
