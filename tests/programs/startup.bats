#!/usr/bin/env bats
# osu_init and osu_hello.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

@test "osu_init prints the times that it records" {
    expect_valid 3 osu_init
    [ "${#lines[@]}" -eq 2 ]
    [[ ${lines[0]} == "# OSU MPI Init Test v"* ]]
    [[ ${lines[1]} =~ ^nprocs:\ 3,\ min:\ [0-9]+\ ms,\ max:\ [0-9]+\ ms,\ avg:\ ([0-9]+)\ ms$ ]]
    [ "$(results ".[0].latency_us / 1000 - ${BASH_REMATCH[1]} | fabs < 0.51")" = true ]
    [ "$(results '.[0] | 0 < .fastest_rank_us and .fastest_rank_us <= .slowest_rank_us')" = true ]
}

@test "osu_hello runs on one rank" {
    launch 1 osu_hello
    [ "$status" -eq 0 ]
    [[ $output == "# OSU MPI Hello World Test v"*$'\nThis is a test with 1 processes' ]]
}

@test "-c fails when a rank hears the wrong number" {
    expect_caught flip,call=MPI_Send,rank=1 3 osu_hello -c
    [[ $stderr == *"rank 2, "*"number of the previous rank"* ]]
}

@test "arguments meant for other programs only earn a warning" {
    launch 2 osu_init -z --full -m many -s flush D D
    [ "$status" -eq 0 ]
    [[ ${lines[1]} == "nprocs: 2, "* ]]
    [ "$(grep -c "warning: ignored: '--full' is not an option" <<<"$stderr")" -eq 1 ]
}

# without_launcher VARIABLE=VALUE... PROGRAM ARGUMENT...: the variables stand for another library's.
without_launcher() {
    local variables=()
    while [[ $1 == *=* ]]; do variables+=("$1") && shift; done
    run --separate-stderr timeout -k 5 60 env "${variables[@]}" "$(program_path "$1")" "${@:2}" </dev/null
    echo "$status $output $stderr"
}

@test "a rank that its launcher has left in a job of its own names that launcher" {
    local foreign=OMPI_COMM_WORLD_SIZE=2 name="Open MPI's mpiexec"
    [[ $(mpi_library) != "Open MPI"* ]] || foreign=PMI_SIZE=2 name="mpiexec of MPICH"
    without_launcher osu_hello
    [ "$status" -eq 0 ] || skip "this library cannot start without a launcher"
    for program in osu_io_write osu_hello osu_latency; do
        without_launcher "$foreign" "$program" -c -m 8:8 --output out.jsonl
        [[ $status -eq 2 && $stderr == *"a job of its own"*"$name"* && ! -e out.jsonl ]]
    done
    without_launcher SLURM_STEP_NUM_TASKS=4 osu_hello
    [[ $status -eq 2 && $stderr == *"srun (SLURM_STEP_NUM_TASKS=4)"* ]]
    without_launcher SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 osu_hello
    [ "$status" -eq 0 ]
    wrapper=(env SLURM_STEP_NUM_TASKS=4)
    launch 1 osu_hello
    [ "$status" -eq 0 ]
}
