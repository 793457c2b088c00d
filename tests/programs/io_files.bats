#!/usr/bin/env bats
# The MPI-IO programs' file, and what they refuse.
# shellcheck disable=SC2154,SC2034 # bats' `run` sets stderr; `launch` reads wrapper

load helpers

teardown() {
    show_last_launch
    [ -z "$(find . -name '*vmb-io-*')" ]
}

@test "--keep leaves a new sparse file each time" {
    mkdir 'my folder'
    for _ in 1 2; do
        launch 2 osu_io_write -m 1k:1k -i 1 --dir 'my folder/' --keep
        [ "$status" -eq 0 ]
        [[ $stderr == *"keeping 'my folder/"* ]]
    done
    [ "$(stat -c %s 'my folder'/* | xargs)" = "5368711168 5368711168" ]
    [ "$(du -sk 'my folder' | cut -f 1)" -lt 10000 ]
    rm 'my folder'/vmb-io-*
}

@test "SIGINT and SIGTERM remove the file" {
    for signal in INT TERM; do
        rm -f pid
        # shellcheck disable=SC2016,SC2086
        timeout -k 5 60 $MPIEXEC -n 1 sh -c 'echo $$ >pid; exec env --default-signal "$@"' sh \
            "$(program_path osu_io_write)" -m 1:1 -i 2000000000 </dev/null >log 2>&1 3>&- &
        timeout 30 sh -c 'until find . -name "vmb-io-??????" -size +1 | grep -q .; do sleep 0.05; done'
        kill -s "$signal" "$(cat pid)"
        wait $! || true
        [ -z "$(find . -name 'vmb-io-??????')" ]
    done
}

@test "a crash and a hang remove the file" {
    launch_with_fault crash,call=MPI_File_write_at,rank=1 2 osu_io_large_offset
    [[ $stderr == *"rank 1: crashed in MPI_File_write_at"*"offset 2147475456"* ]]
    launch_with_fault hang,call=MPI_File_read_at 1 osu_io_read --timeout 2
    [ "$status" -eq 4 ]
}

@test "a folder that is missing, not writable or not shared" {
    expect_refusal 3 "'absent': No such file or directory" 2 osu_io_write --dir absent
    expect_refusal 3 "cannot make a file in '/proc'" 1 osu_io_large_offset --dir /proc
    # shellcheck disable=SC2016
    local wrapper=(sh -c 'mkdir $$ && cd $$ && exec "$@"' sh)
    expect_refusal 3 "all ranks must share the folder" 2 osu_io_read
}

@test "limits on the size of a file" {
    expect_refusal 3 "past 2^63 - 1" 1 osu_io_write --offset 9223372036854775807
    # shellcheck disable=SC2016
    local wrapper=(bash -c 'ulimit -f 5000000 && exec "$@"' sh)
    expect_refusal 3 "file-size limit (ulimit -f) is 5120000000 bytes" 2 osu_io_write
}

@test "too little room, no holes, and a disk that fills up" {
    launch_with_fault small_disk,call=statvfs,amount=4194304 2 osu_io_write --keep
    [ "$status" -eq 3 ]
    [[ $stderr == *"needs 10"*"MiB of disk"*"4"*"MiB is free"* ]]
    launch_with_fault no_holes,call=pwrite 1 osu_io_write
    [ "$status" -eq 3 ]
    [[ $stderr == *"makes no holes, so the file would need 5"*"GiB"* ]]
    launch_with_fault no_space,call=MPI_File_write_at,rank=1,at=2 2 osu_io_write -c
    [ "$status" -eq 3 ]
    [[ $stderr == *"MPI_File_write_at failed"*"space"* ]]
}

@test "bad usage" {
    while IFS='|' read -r program option value text; do
        run "$(program_path "$program")" "$option" "$value" --list-cases
        [ "$status" -eq 2 ]
        [[ $output == *"$text"* ]]
    done <<END
osu_io_write|--access|pointer|'pointer'
osu_io_write|--hint|striping_factor|KEY=VALUE
osu_io_large_offset|--offset|11,224,716,512|not thousands
osu_io_large_offset|--offset|none|needs --dense or --queries
END
}
