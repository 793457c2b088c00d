# A rank that is killed, stopped or short of memory in mid-run.
# shellcheck disable=SC2016,SC2154 # bats' `run` sets stderr

load helpers

# interrupt FAULT PROGRAM ARGUMENT...: the job must end by itself, and keep its first row.
interrupt() {
    local fault=$1 program=$2
    shift 2
    LAUNCH_SECONDS=60 launch_with_fault "$fault" "${ranks:-2}" "$program" -i 10 -x 0 --timeout 3 \
        --output "$PWD/out.jsonl" "$@"
    [ "$status" -ne 0 ] && [ "$status" -ne 124 ] || return
    [ "$(results '.[0].size')" = 16 ]
    # No rank is left. The pattern comes on stdin, so that grep does not find itself.
    timeout 10 sh -c 'while grep -qsFf - /proc/[0-9]*/cmdline <<END
$PWD/out.jsonl
END
    do sleep 0.1; done'
}

@test "a killed rank ends the job, and the launcher says so" {
    for rank in 0 1; do
        interrupt "kill,call=MPI_Allreduce,rank=$rank,at=15" osu_allreduce -m 16:64
        [[ ${output,,}${stderr,,} =~ "signal"[[:space:]:]+9|"no progress" ]]
        [ "$(results 'map(.size)')" = "[16]" ]
    done
}

@test "a stopped rank is status 4, from a rank that waits for it" {
    for rank in 0 1; do
        interrupt "stop,call=MPI_File_write_at,rank=$rank,at=15" osu_io_write -m 16:64
        [ "$status" -eq 4 ]
        [[ $stderr == *"rank $((1 - rank)): no progress for 3 s in "*"size 32"* ]]
        [ -z "$(find . -name 'vmb-io-??????')" ]
    done
}

@test "a terminated rank leaves no scratch file, whichever it is" {
    for rank in 0 1; do
        interrupt "terminate,call=MPI_File_write_at,rank=$rank,at=15" osu_io_write -m 16:64
        [ -z "$(find . -name 'vmb-io-??????')" ]
    done
}

@test "memory that runs out in the harness is status 3" {
    local ranks=1 # its samples fill the heap slowly, and two ranks on a busy core more slowly still
    interrupt cap-memory,call=MPI_File_write_at,at=15 osu_io_write -m 16:32 -i 16:10:9999999
    [ "$status" -eq 3 ]
    [[ $stderr == *"rank 0: out of memory in "*"size 32"* ]]
    [ -z "$(find . -name 'vmb-io-??????')" ]
}

@test "a window that no longer fits is status 3" {
    interrupt cap-memory,call=MPI_Put,rank=0,at=15,amount=64 osu_put_latency -c -m 16,32,256M -s fence
    [ "$status" -eq 3 ]
    [[ $stderr == *"out of memory in this process"*"size 268435456"* ]]
}

@test "an MPI error for lack of memory is no validation failure" {
    interrupt starve,call=MPI_Bcast,rank=1,at=15 osu_bcast -c -m 16:64
    [ "$status" -eq 3 ]
    [[ $stderr == *"rank 1: out of memory in this process"*"MPI error in MPI_Bcast"* ]]
}

@test "a timeout ends the job without a call to MPI, and an MPI error with MPI_Abort" {
    local wrapper=(env "VMB_ABORT_MARK=$PWD/aborted")
    interrupt hang,call=MPI_Bcast,rank=1,at=15 osu_bcast -m 16:64 --timeout 1
    [ "$status" -eq 4 ]
    [ ! -e aborted ]
    interrupt error,call=MPI_Bcast,rank=1,at=15 osu_bcast -m 16:64
    [ -e aborted ]
}

@test "a hung file system cannot keep a timeout or a crash from ending the job" {
    local ranks=1 wrapper=(env VMB_FAULT_DISK=hung)
    interrupt hang,call=MPI_File_write_at,at=15 osu_io_write -m 16:64 --timeout 1
    [ "$status" -eq 4 ]
    interrupt crash,call=MPI_File_write_at,at=15 osu_io_write -m 16:64 --timeout 0
    [[ $stderr == *"crashed in MPI_File_write_at"* ]]
    [ "$(find . -name 'vmb-io-??????' | wc -l)" -eq 2 ] # so the removal did hang
}

@test "a crash on a full disk is status 3, and blames the disk" {
    local ranks=1 wrapper=(env VMB_FAULT_DISK=full)
    interrupt crash,call=MPI_File_write_at,at=15 osu_io_write -m 16:64 --events
    [ "$status" -eq 3 ]
    [[ $stderr == *"no space is left on the disk"* ]]
    [[ $output == *'"kind":"disk","code":"disk"'* ]]
    [ -z "$(find . -name 'vmb-io-*')" ]
}
