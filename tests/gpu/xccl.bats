#!/usr/bin/env bats
# The osu_xccl_* programs on the stand-in for NCCL or RCCL, with an MPI that knows no GPU.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

XCCL=$RUNTIME:$BUILD/tests/gpu/libstand_in_xccl.so
NAME=$([ "$GPU" = cuda ] && echo NCCL || echo RCCL)
COLLECTIVES=(allgather allreduce alltoall bcast reduce reduce_scatter)

with_xccl() {
    with_runtime "LD_PRELOAD=$XCCL" "$@"
}

# caught FAULT RANKS PROGRAM ARGUMENT...: FAULT is in the MPI call that the stand-in makes.
caught() {
    with_runtime "LD_PRELOAD=$XCCL:$BUILD/tests/faults/libvmb_faults.so" "VMB_FAULT=$1"
    launch "${@:2}" -c "${BRIEFLY[@]}"
    [[ $stderr == *"fault struck"* ]]
    [ "$status" -eq 1 ]
    [[ $stderr == *"validation failed: rank"*nccl* ]]
}

@test "the tables are OMB's" {
    with_xccl
    launch 2 osu_xccl_allreduce -m 16 "${BRIEFLY[@]}"
    [ "$status" -eq 0 ]
    [ "${lines[0]}" = "#Using $NAME" ]
    [[ ${lines[1]} == "# OSU $NAME-${GPU^^} Allreduce Latency Test v"* ]]
    [[ ${lines[2]} =~ ^"# Size"\ +"Avg Latency(us)"$ ]]
    [ "$(printf '%s\n' "${lines[@]:3}" | cut -d ' ' -f 1 | xargs)" = "4 8 16" ]
    launch 2 osu_xccl_latency -m 1 -d "$GPU" D D "${BRIEFLY[@]}"
    [ "${lines[2]}" = "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)" ]
    [[ ${lines[3]} =~ ^"# Size"\ +"Latency (us)"$ ]]
}

@test "every collective passes on device memory, in every type and op" {
    with_xccl
    for name in "${COLLECTIVES[@]}"; do
        ops=()
        [[ $name != *reduce* ]] || ops=(--op all)
        passes 3 "osu_xccl_$name" -T int8_t,uint8_t,int,unsigned,long,uint64_t,float,double,short \
            "${ops[@]}" --counts 2,1031 -i 1 -x 0
        [ "$(results 'map(.datatype) | unique | length')" = 8 ]
        [ "$(results 'map(.memory) | unique | join(" ")')" = "$GPU" ]
    done
    [[ $(jq -r '.xccl_library // empty' out.jsonl) == "$NAME 2."* ]]
}

@test "in place, with a rotating root, in groups, and in buffers that move" {
    with_xccl
    passes 3 osu_xccl_allgather -l -m 1,4099 --buffers fresh "${BRIEFLY[@]}"
    passes 4 osu_xccl_allreduce -l -m 4,4100 --comm strided:2 "${BRIEFLY[@]}"
    passes 3 osu_xccl_reduce -l -k rotate -m 4,4100 --comm reversed -d managed "${BRIEFLY[@]}"
}

@test "the point-to-point programs pass" {
    with_xccl
    passes 2 osu_xccl_latency -m 1,4099 "${BRIEFLY[@]}"
    passes 2 osu_xccl_bw -m 8,4104 -T double -W 3 "${BRIEFLY[@]}"
    passes 2 osu_xccl_bibw -m 1,4099 -W 3 --buffer-offset 1,3 "${BRIEFLY[@]}"
}

@test "a wrong result is caught in each collective" {
    caught swap,call=MPI_Allgather,rank=1 2 osu_xccl_allgather -m 64:64
    caught flip,call=MPI_Allreduce,rank=1 2 osu_xccl_allreduce -m 64:64
    caught drop,call=MPI_Irecv,rank=1 2 osu_xccl_alltoall -m 64:64
    caught stale,call=MPI_Bcast,rank=1 2 osu_xccl_bcast -m 64:64
    caught scribble,call=MPI_Reduce,rank=1,amount=5 2 osu_xccl_reduce -m 64:64
    caught extra,call=MPI_Reduce_scatter_block,amount=32 2 osu_xccl_reduce_scatter -m 64:64
}

@test "a wrong message is caught in each point-to-point program" {
    caught drop,call=MPI_Irecv,rank=0,at=2 2 osu_xccl_latency -m 64:64
    caught overtake,call=MPI_Irecv,rank=0,at=1 2 osu_xccl_bibw -m 64:64 -W 3
    caught drop,call=MPI_Irecv,rank=1,at=2 2 osu_xccl_bw -m 64:64 -W 3
}

@test "a stream that is done before its work is caught" {
    with_xccl STAND_IN_XCCL=late
    launch 2 osu_xccl_allreduce -c -m 64:64 "${BRIEFLY[@]}"
    [ "$status" -eq 1 ]
    [[ $stderr == *"validation failed: rank"* ]]
}

@test "errors of the library end the job" {
    with_xccl STAND_IN_XCCL=refuse
    expect_refusal 77 "a GPU for each rank" 2 osu_xccl_bcast
    with_xccl STAND_IN_XCCL=network
    expect_refusal 3 "$NAME error in ncclBroadcast" 2 osu_xccl_bcast
    expect_refusal 1 "$NAME error in ncclSend" 2 osu_xccl_bw -c
}

@test "what the library cannot do is refused" {
    local refusals=("'H'|latency H D" "'host'|allreduce --staging host" "MPI_SHORT|bcast -T short"
        "MPI_BXOR|allreduce --op bxor" "-l|alltoall -l" "--user-op|reduce --user-op sum")
    for refusal in "${refusals[@]}"; do
        read -ra words <<<"${refusal#*|}"
        run -2 "$(program_path "osu_xccl_${words[0]}")" "${words[@]:1}" --list-cases
        [[ $output == *"${refusal%%|*}"* ]]
    done
}

vmb() {
    run timeout -k 5 200 "$SOURCE/scripts/vmb" "$1" --programs "$BUILD" \
        --launcher "$MPIEXEC -n {ranks} env LD_PRELOAD=$preload" "${@:2}"
    echo "$output"
}

@test "vmb check takes the programs, and names a fault" {
    local preload=$XCCL:$BUILD/tests/faults/libvmb_faults.so
    VMB_FAULT=flip,call=MPI_Bcast vmb check xccl_bcast xccl_bw --ranks 2 --out checked
    [ "$status" -eq 1 ]
    [[ $output == *"xccl bcast"*ncclBroadcast* ]]
    [[ $output != *ncclSend* ]]
}

@test "vmb compare sets each program beside its MPI counterpart" {
    local preload=$XCCL:$BUILD/tests/gpu/libaware_mpi.so
    vmb sweep bcast xccl_bcast xccl_reduce_scatter reduce_scatter_block latency xccl_latency \
        --memory "$GPU" --sizes 64:64 --out swept -- -T float
    [ "$status" -eq 0 ]
    run "$SOURCE/scripts/vmb" compare swept --by xccl_library
    [[ $output == *"# B: $NAME "* && $output != *"not compared"* ]]
    [ "$(grep -c '^# osu_.* / osu_xccl_' <<<"$output")" -eq 3 ]
    [[ $output == *"osu_reduce_scatter_block / osu_xccl_reduce_scatter "* ]]
}
