#!/usr/bin/env bats
# Runs on the head node of scripts/with-cluster. scripts/test-cluster sets LIBRARY and VMB_BUILD.

bats_require_minimum_version 1.5.0

JOBS=$VMB_BUILD/prefix/share/vmb/jobs
NODES=(node1 node2 node3 node4)

setup_file() {
    export PATH=$VMB_BUILD/prefix/bin:$PATH
    export OMPI_MCA_btl_tcp_if_include=eth0 UCX_NET_DEVICES=eth0 SLURM_MPI_TYPE=pmi2
    [ "$LIBRARY" != openmpi ] || SLURM_MPI_TYPE=pmix
    # The four hosts share this machine's cores.
    export OMPI_MCA_mpi_yield_when_idle=1 LD_PRELOAD=$VMB_BUILD/tests/faults/libvmb_yield.so
    unset MPIEXEC MPIR_CVAR_NOLOCAL
}

setup() {
    local folder=$VMB_BUILD/jobs/${BATS_TEST_NAME:5:40}
    rm -rf "$folder" && mkdir -p "$folder" && cd "$folder" || return
    # Without a speed of their own, links would be as fast as their share of the cores.
    for node in "${NODES[@]}"; do set_speed "$node" 2gbit; done
}

teardown() {
    scancel --me
    tail -n 30 job.txt 2>/dev/null || true
}

# set_speed NODE RATE: both ways.
set_speed() {
    local bucket=(root tbf rate "$2" burst 256k latency 200ms)
    tc qdisc replace dev "$1" "${bucket[@]}"
    tc -n "$1" qdisc replace dev eth0 "${bucket[@]}"
}

# submit OPTION... SCRIPT: waits for the job, and gives its status. sbatch --wait polls too slowly.
submit() {
    job=$(sbatch --parsable --output job.txt --error job.err "$@")
    while [ -n "$(squeue -h -j "$job")" ]; do sleep 0.5; done
    job_field JobState >state
    [ "$(cat state)" != TIMEOUT ] || return 124
    return "$(job_field ExitCode | cut -d: -f1)"
}

job_field() {
    scontrol show job "$job" | sed -n "s/.*\b$1=\([^ ]*\).*/\1/p"
}

saved_rows() {
    grep -h '^{"record":"result".*}$' "$VMB_OUT"/*.jsonl | sort
}

hosts_in() {
    jq -rs '[.[].hosts // empty] | flatten | unique | join(" ")' "$1"/*.jsonl
}

@test "a sweep that hits its time limit resumes with nothing lost" {
    set_speed node1 400mbit
    run -124 submit --time=1 "$JOBS/sweep.slurm"
    folder=$(echo vmb-sweep-*[0-9])
    export VMB_OUT=$folder
    saved_rows >before
    [ -s before ]
    set_speed node1 100gbit && set_speed node2 100gbit
    submit --time=5 "$JOBS/sweep.slurm"
    [ -z "$(saved_rows | comm -23 before -)" ]
    [ "$(hosts_in "$VMB_OUT")" = "node1 node2" ]
    jq -es 'map(select(.record == "result" and .validation == "passed"))
        | group_by([.benchmark, .size]) | length > 60 and all(length == 5)' "$VMB_OUT"/*.jsonl
    [ -s "$VMB_OUT.html" ]
    run -2 submit "$JOBS/sweep.slurm"
    grep -q 'finished results' job.err
}

@test "a cancelled job leaves no file of its launches, and its case runs again" {
    local sweep='vmb sweep io_write -m 1M:1M --out out -- -c -i 3 -x 0 --dir files'
    local hang="VMB_FAULT=hang,call=MPI_File_write_at LD_PRELOAD=$VMB_BUILD/tests/faults/libvmb_faults.so"
    mkdir files
    # The same launcher both times, so that the second job resumes.
    printf '#!/bin/sh\n[ -e resumed ] || export %s\nexec "$@"\n' "$hang" >wrapper
    sweep=${sweep/--out/--launcher \'srun -n {ranks\} sh wrapper\' --out}
    job=$(sbatch --parsable --nodes=2 --output job.txt --wrap "exec $sweep")
    timeout 60 sh -c 'until grep -qs run out/*.jsonl; do sleep 0.2; done'
    scancel "$job"
    while [ -n "$(squeue -h -j "$job")" ]; do sleep 0.5; done
    [ -z "$(ls -A files)" ]
    touch resumed
    submit --nodes=2 --wrap "$sweep"
    grep -q '^Cases: 1 measured\.' job.txt
}

@test "srun without the library's plug-in is named" {
    local program=$VMB_BUILD/prefix/libexec/osu-micro-benchmarks/mpi/io/osu_io_write
    [ "$LIBRARY" != openmpi ] || skip "Open MPI refuses to start there by itself"
    run -2 submit --nodes=2 --wrap "srun --mpi=none $program -c -m 8:8"
    grep -q 'The launcher is srun (SLURM_STEP_NUM_TASKS=2)' job.err
}

@test "vmb check through srun finds nothing that it does not find on one host" {
    for node in "${NODES[@]}"; do set_speed "$node" 100gbit; done
    # MPICH has faults of its own in shared memory and on the network. Two cliques use both.
    MPIR_CVAR_NUM_CLIQUES=2 MPIR_CVAR_CLIQUES_BY_BLOCK=1 \
        run submit --nodes=1 --ntasks=4 --wrap 'vmb check --out one-host'
    [ "$status" -le 1 ]
    VMB_MEMORY=host run submit "$JOBS/gpu-check.slurm"
    [ "$status" -le 1 ]
    [ "$(hosts_in vmb-gpu-check-*/)" = "node1 node2" ]
    run vmb compare one-host vmb-gpu-check-*/
    # Status 3: some rows exist only on one host, such as those of shared windows.
    [[ $status == [03] && $output == *"It has no new fault"* ]]
    grep -Eq '^Cases: [0-9]{5} passed' job.txt
}

@test "ten healthy runs of vmb links name nothing" {
    for turn in {1..10}; do
        VMB_OUT=healthy-$turn submit "$JOBS/links.slurm"
        grep -q '12 links on 4 node' job.txt
        [ ! -s "healthy-$turn/bad-hosts.txt" ]
    done
}

@test "vmb links names the host whose link is slow, in a form that Slurm takes" {
    set_speed node3 400mbit
    run -1 submit "$JOBS/links.slurm"
    jq -e '.named | length == 1 and (.[0] | startswith("node3: slow sender and receiver"))' vmb-links-*/links.json
    [ "$(sinfo -h -t drain -o %N)" = "" ]
    submit --nodes=3 --exclude="$(cat vmb-links-*/bad-hosts.txt)" --wrap 'srun hostname'
    [ "$(sort job.txt | xargs)" = "node1 node2 node4" ]
    scontrol update nodename="$(cat vmb-links-*/bad-hosts.txt)" state=drain reason=slow
    [ "$(sinfo -h -t drain -o %N)" = node3 ]
    scontrol update nodename=node3 state=resume
}

@test "vmb links tells a slow receiver" {
    tc qdisc replace dev node2 root tbf rate 400mbit burst 256k latency 200ms
    run -1 submit "$JOBS/links.slurm"
    jq -e '.named | length == 1 and (.[0] | startswith("node2: slow receiver"))' vmb-links-*/links.json
}

@test "vmb links names the direction of the pair that corrupts data" {
    LD_PRELOAD+=:$VMB_BUILD/tests/faults/libvmb_link_faults.so VMB_BAD_LINKS=3:1 \
        run -1 submit "$JOBS/links.slurm"
    jq -e '.named == ["the link from node4 to node2: corrupts data"]' vmb-links-*/links.json
}
