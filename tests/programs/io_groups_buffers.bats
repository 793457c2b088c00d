#!/usr/bin/env bats
# MPI-IO in groups, from other buffers, and with several transfers in flight.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads fault_library, and bats' `run` sets stderr

load helpers

INTS=(-T int --counts 100 --offset 70001 -i 2 -x 0)

teardown() {
    show_last_launch
    [ -z "$(find . -name '*vmb-io-*')" ]
}

# file_fault_only_with FAULT OPTIONS TEXT RANKS PROGRAM ARGUMENT...
file_fault_only_with() {
    fault_library=libvmb_use_faults.so small_case="${INTS[*]}" only_with "$@"
}

@test "groups, moving buffers and transfers in flight pass together" {
    for program in osu_io_write osu_io_read; do
        expect_valid 2 "$program" --comm reversed --buffers fresh --buffer-offset 4,12 --in-flight 3 \
            --mode nonblocking --access every --layout contiguous,darray "${INTS[@]}"
        [ "$(cases_run)" -eq 8 ]
        [ "$(results 'map(.in_flight) | unique')" = '[3]' ]
    done
}

@test "unequal groups pass at large offsets" {
    expect_valid 3 osu_io_large_offset --comm split:2 --buffer-offset 4,8 \
        --access at --mode collective --etype byte --queries=get_size
    [ "$(results 'map(.validation) | [length, unique[]]')" = '[12,"passed"]' ]
    [ "$(results '.[0].offset')" -eq $((2 ** 31 - 2 * 4096)) ]
}

@test "each group has a file, and the bandwidth counts all groups and transfers" {
    fault_library=libvmb_use_faults.so launch_with_fault ticking 3 osu_io_write --comm strided:2 \
        --mode nonblocking --in-flight 5 "${INTS[@]}" --keep --hint unknown=1 --output out.jsonl
    [ "$(grep -c "'unknown'" <<<"$stderr")" -le 1 ] # Open MPI lists any hint, so has no warning
    [ "$(results '.[0].bandwidth_mb_s * 1e6 | round')" -eq $((3 * 5 * 400)) ]
    [ "$(stat -c %s vmb-io-?????? | sort | xargs)" = "72001 74001" ]
    rm vmb-io-??????
}

@test "a failure in one group ends the others, and leaves no file" {
    local groups=(2 osu_io_write -c --comm split:2 "${INTS[@]}")
    fault_library=libvmb_use_faults.so launch_with_fault error,call=MPI_File_open,rank=1 "${groups[@]}"
    [ "$status" -eq 3 ]
    [ "$(grep -c 'rank 1: MPI_File_open failed' <<<"$stderr")" -eq 1 ]
    expect_caught narrow_signed,call=MPI_File_set_view,rank=1 "${groups[@]}" --access view --offset 2G
    [[ $stderr == *"MPI_File_set_view"*"of group 1"* ]]
    # The other rank ignores SIGTERM, so that it cannot remove its own file.
    local wrapper=(env --ignore-signal=TERM)
    launch_with_fault crash,call=MPI_File_write_at,rank=1 "${groups[@]}"
    [[ $stderr == *"rank 1: crashed"* ]]
}

@test "--comm exposes a file that groups share, and one with the world's order" {
    file_fault_only_with one_file,call=MPI_File_open "--comm split:2" "of group" 2 osu_io_read
    file_fault_only_with world_order "--comm reversed" "data in the file" 2 osu_io_write --access shared \
        --mode collective
}

@test "--buffer-offset and --buffers expose a write from another address" {
    file_fault_only_with aligned "--buffer-offset 4,0" "data in the file" 1 osu_io_write --buffer-offset 0,4
    file_fault_only_with first_address "--buffers cycle:1M" "data in the file" 1 osu_io_write
    file_fault_only_with registered "--buffers fresh" "data in the file" 1 osu_io_write --buffers cycle:1M
}

@test "--in-flight exposes a shared offset, and transfers that outlast their wait" {
    file_fault_only_with one_offset "--in-flight 2" "file" 1 osu_io_write --mode nonblocking
    file_fault_only_with write_behind "--in-flight 2" "data in the file*operation 1 of those" 1 osu_io_write \
        --mode nonblocking
    file_fault_only_with in_order "--in-flight 8" "read buffer*in flight" 1 osu_io_read --mode nonblocking
}

@test "an illegal way of use names both options" {
    local options text
    while IFS='|' read -r options text; do
        # shellcheck disable=SC2086 # several words
        run "$(program_path osu_io_read)" $options --list-cases
        [ "$status" -eq 2 ]
        [[ $output == *$text* ]]
    done <<END
--in-flight 2|--in-flight*--mode independent
--in-flight 2 --mode nonblocking,split|--in-flight*--mode split
--comm inter|inter*MPI_File_read
END
}
