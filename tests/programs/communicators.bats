#!/usr/bin/env bats
# The communicators of --comm, osu_comm_create and osu_type_create.
# shellcheck disable=SC2034,SC2154 # helpers.bash reads fault_library, and bats' `run` sets stderr

load helpers
load collective

fault_library=libvmb_comm_faults.so
NEW_KINDS=(idup create_group merged merged_high self)

# failing: the constructors whose rows have failed.
failing() {
    results 'map(select(.validation == "failed").constructor) | join(" ")'
}

constructors_but() {
    "$(program_path osu_comm_create)" --describe=4 |
        jq -r '[.cases[].fields.constructor] - $ARGS.positional | join(",")' --args "$@"
}

@test "every family passes on the communicators that no split makes" {
    for kind in "${NEW_KINDS[@]}"; do
        for program in osu_{allreduce,ibcast,alltoallv,scan,io_write} "osu_neighbor_allgather -N mesh:0"; do
            echo "$program -c -m 24:24 ${FEW[*]} --comm $kind"
        done
        [ "$kind" = self ] || printf "%s -c -m 32:32 ${FEW[*]} --comm $kind\n" osu_{latency,put_latency}
    done >commands
    launch_commands 2
    [ "$status" -eq 0 ]
}

@test "a group of one rank suits only the programs that can do without a peer" {
    run "$(program_path osu_latency)" --describe=2 --comm self
    [[ $(jq -r .message <<<"$output") == "in a group of --comm self: needs exactly 2 ranks"* ]]
    run "$(program_path osu_io_write)" --describe=1 --comm merged
    [[ $(jq -r .message <<<"$output") == *"leaves a group of the 1 ranks empty" ]]
    run "$(program_path osu_io_write)" --describe --comm merged
    [ "$(jq .status <<<"$output")" -eq 0 ]
}

@test "each communicator that a command makes is held against its ranks" {
    local rows=("--comm dup|Comm_dup" "--comm reversed|Comm_split" "--comm node|Comm_split_type"
        "--comm idup|Comm_idup" "--comm create_group|Comm_create_group" "--comm inter|Comm_split"
        "--threads 2|Comm_dup")
    printf 'osu_allreduce -c -m 4:4 %s\n' "${rows[@]%|*}" >commands
    echo "osu_neighbor_allgather -c -m 4:4 -N torus:3" >>commands
    launch_commands 3 reversed
    [ "$(grep -o 'validation failed: rank.*' <<<"$stderr" | grep -o 'MPI_[A-Z][a-z]\w*' | xargs)" = \
        "$(printf 'MPI_%s\n' "${rows[@]#*|}" Cart_create | xargs)" ]
}

@test "--comm exposes a key and a high that are ignored" {
    only_with no_key "--comm reversed" "own rank in the new communicator" 2 osu_allreduce --comm split:1
    only_with no_high "--comm merged_high" MPI_Intercomm_merge 2 osu_latency --comm merged
}

@test "a session's communicator is held against its group" {
    grep -q '^#define HAVE_MPI_SESSION_INIT' "$BUILD/config.h" || skip "no sessions"
    local wrapper=(env "$(preloading "$fault_library")")
    expect_refusal 1 MPI_Comm_create_from_group 2 osu_allreduce -I -c -m 4:4 "${FEW[@]}"
}

@test "every constructor of a communicator passes" {
    for constructor in inter_split merge_split; do # a known fault may end these launches
        expect_valid 4 osu_comm_create "${FEW[@]}" --timeout 3 --constructors "$constructor"
    done
    expect_valid 2 osu_comm_create "${FEW[@]}" --timeout 3
    expect_valid 4 osu_comm_create "${FEW[@]}" --constructors "$(constructors_but inter_split merge_split)"
    [ "$(results 'map(select(.latency_us > 0)) | length')" -ge 18 ]
    python=$(python_with jsonschema) || skip "no Python with jsonschema"
    "$python" "$BATS_TEST_DIRNAME/check_schema.py" "$SOURCE/docs/records.schema.json" out.jsonl
}

@test "every constructor fails if its communicator has other ranks" {
    expect_caught reversed 3 osu_comm_create -c "${FEW[@]}" --output out.jsonl \
        --constructors "$(constructors_but inter_split inter_create merge_split dist_graph_create)"
    [ "$(results 'map(select(.validation == "failed")) | length')" -eq "$(cases_run)" ]
    [ "$(cases_run)" -ge 18 ]
    # Reversing these takes a split that real libraries get wrong.
    expect_caught nothing 2 osu_comm_create -c "${FEW[@]}" --output out.jsonl \
        --constructors inter_split,inter_create,merge_split
    [ "$(failing)" = "inter_split inter_create merge_split" ]
}

@test "a distributed graph fails if its communicator has other ranks" {
    local graph=(3 osu_comm_create "${FEW[@]}" --timeout 10 --constructors dist_graph_create)
    expect_valid "${graph[@]}"
    [ "$status" -eq 0 ] || skip "the library hangs in this constructor"
    expect_caught reversed "${graph[@]}" -c
}

@test "every query about a new communicator is checked" {
    local rows=({Comm_compare,Topo_test}:dup Comm_remote_size:intercomm_create
        {Cartdim_get,Cart_get,Cart_coords,Cart_rank,Cart_shift,Dims_create}:cart_create
        {Graphdims_get,Graph_neighbors_count,Graph_neighbors}:graph_create
        Dist_graph_neighbors{,_count}:dist_graph_create_adjacent)
    local wrapper=(env "VMB_WRONG_ANSWERS=$(printf 'MPI_%s\n' "${rows[@]%:*}" | xargs)")
    printf "osu_comm_create -c ${FEW[*]} --constructors %s\n" "${rows[@]#*:}" >commands
    launch_commands 2 answers
    [ "$(grep -c 'validation failed: rank' <<<"$stderr")" -eq "${#rows[@]}" ]
}

@test "a duplicate that shares its parent's messages fails" {
    reported "message on the new communicator" one_context 2 osu_comm_create --constructors dup "${FEW[@]}"
    reported "one of many duplicates" one_context 2 osu_collective_checks --checks many_comms
}

@test "a communicator that is freed must delete its attributes" {
    reported "attribute's delete function" forgets 1 osu_comm_create --constructors dup "${FEW[@]}"
}

@test "error handlers, groups and matched datatypes are checked" {
    reported MPI_Comm_split_type no_handler,call=MPI_Comm_split_type 2 osu_collective_checks --checks error_handlers
    reported MPI_Group_union second_first 3 osu_collective_checks --checks groups
    local fault_library=libvmb_type_faults.so
    reported "match for MPI_COMPLEX8" no_complex 1 osu_collective_checks --checks match_size
}

@test "long runs show a constructor that leaks" {
    launch_with_fault leak,amount=200 1 osu_comm_create -c -i 1000 --constructors dup --output out.jsonl
    [ "$(results '.[0].leak.bytes_per_iteration >= 200')" = true ]
    fault_library=libvmb_type_faults.so
    launch_with_fault leak,amount=200 1 osu_type_create -c -i 1000 --constructors vector --output out.jsonl
    [ "$(results '.[0].leak.bytes_per_iteration >= 200')" = true ]
}

@test "a communicator of some ranks must keep the order of its group" {
    for call in MPI_Comm_create MPI_Comm_create_group; do
        expect_caught "sorted_part,call=$call" 3 osu_collective_checks --checks subgroups -i 1
        [[ $stderr == *"$call, "*"rank in the new communicator"* ]]
    done
}

@test "every constructor of a datatype passes" {
    expect_valid 3 osu_type_create -T short,double "${FEW[@]}"
    [ "$(cases_run)" -eq 24 ]
}

@test "a datatype fails for wrong bounds, order or packed data" {
    local fault_library=libvmb_type_faults.so
    reported "extent from MPI_Type_get_extent" too_long 1 osu_type_create "${FEW[@]}" --output out.jsonl
    [ "$(results 'map(.validation) | unique')" = '["failed"]' ]
    reported "elements sent with" sorted 1 osu_type_create "${FEW[@]}" --output out.jsonl
    [[ $(failing) == indexed || $(failing) == "indexed darray" ]] # the second is a known fault
    reported "elements sent with" sorted,amount=129 1 osu_type_create "${FEW[@]}" --constructors indexed
    reported "elements received with" flip 1 osu_type_create "${FEW[@]}" --constructors vector
    reported "elements sent with" from_start 1 osu_type_create "${FEW[@]}" --constructors vector
}

@test "--ddt-on mixed exposes one datatype's extent taken for another's" {
    local fault_library=libvmb_type_faults.so
    only_with send_extent "--ddt-on mixed" "receive buffer" 2 osu_allgather -D cont
}

@test "an unknown constructor is bad usage" {
    run "$(program_path osu_type_create)" --describe --constructors vector,matrix
    [[ $(jq -r '"\(.status) \(.message)"' <<<"$output") == "2 --constructors: 'matrix'"*subarray* ]]
}
