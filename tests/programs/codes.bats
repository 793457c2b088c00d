# The codes of skips and refusals, and that --describe foresees what a launch does.
# shellcheck disable=SC2016,SC2154 # bats' `run` sets stderr

load helpers

RUNNER=$BUILD/c/runner/vmb_runner

program_path() {
    if [ "$1" = vmb_runner ]; then echo "$RUNNER"; else echo "$BUILD"/c/mpi/*/"$1"; fi
}

# events NAME FILTER: runs jq over the events of that name in $output, as one array.
events() {
    sed -n 's/.*#vmb-event //p' <<<"$output" | jq -crs "map(select(.event == \"$1\")) | $2"
}

# ends_as_described RANKS: every line of `commands`. Leaves the answers in `described`.
ends_as_described() {
    "$RUNNER" --commands commands --describe="$1" >described
    # Open MPI 5's launcher can garble lines that come in a burst.
    local wrapper=(sh -c 'exec "$@" >>said' sh)
    rm -f said
    launch "$1" vmb_runner --commands commands --events
    output=$(<said)
    diff <(jq -c '[.status, .code]' described) <(events end '.[] | [.status, .code]')
}

@test "the manual and the schema have every code" {
    sed -n 's/^ *X(VMB_[A-Z_]*, "\([a-z-]*\)".*/\1/p' "$SOURCE/c/util/base/codes.h" | sort >codes
    [ "$(wc -l <codes)" -gt 30 ]
    [ -z "$(uniq -d codes)" ]
    diff codes <(jq -r '."$defs".code.enum[]' "$SOURCE/docs/records.schema.json" | sort)
    diff codes <(sed -n '/^## Codes/,/^## CSV/s/^| `\([a-z-]*\)` .*/\1/p' "$SOURCE/docs/records.md" | sort)
}

@test "each default command is refused or runs, as described" {
    # Threads take a launch of their own, the fans several nodes, and large offsets a long time.
    "$RUNNER" --describe | jq 'select(.name | test("_mt$|_fan_|_large_offset") | not)' >catalogue
    jq -r '.name + " -m 64:64 -i 1 -x 0"' catalogue >commands
    # Libraries hang or crash in some of their other parts.
    sed -i -E -e '/^osu_file_checks/s/$/ --checks reopen/' -e '/^osu_rma_checks/s/$/ --checks attributes/' \
        -e '/^osu_(pt2pt|mpif|f08)_checks/s/$/ --checks sendrecv/' -e '/^osu_fortran_kind/s/$/ --checks match_size -T integer4/' \
        -e '/^osu_collective_checks/s/$/ --checks groups/' -e '/^osu_comm_create/s/$/ --constructors dup/' commands
    for ranks in 1 2 3 4; do
        # This is partitioned_startall of faults/, which partitioned.bats expects.
        [[ $ranks != 3 || $(mpi_library) != "Open MPI v5"* ]] || sed -i /^osu_partitioned/d commands
        ends_as_described "$ranks"
        jq --argjson n "$ranks" 'select(.status != 77) | (.status == 0) ==
            (.ranks.by_default <= $n and $n <= (.ranks.most // $n))' described | sort -u >agree
        [ "$(cat agree)" = true ]
    done
    [ "$(jq -c 'select(.name == "osu_neighbor_alltoall").ranks' catalogue)" = \
        '{"fewest":2,"most":null,"by_default":3}' ]
}

@test "a refusal that follows from the arguments and the ranks is described, with its code" {
    printf '0,1\n1,2\n' >edges
    cat >table <<'END'
null null osu_neighbor_allgather -N torus:0
ranks null osu_neighbor_allgather
ranks ranks osu_neighbor_allgather -N cart:2:1
ranks null osu_neighbor_allgather -N graph:edges
usage usage osu_neighbor_allgather -N graph:missing
ranks null osu_bcast -k fixed:2
ranks ranks osu_bcast --comm split:2
null ranks osu_put_latency
usage usage osu_bcast -m many
no-accelerator no-accelerator osu_bcast -d sycl
null small-for-pivot osu_reduce_scatter --user-op pivot -m 32:32
unaligned-target ranks osu_put_latency -T int --target-disp 3
partial-unit ranks osu_put_bw -W 2 --disp-unit 48
null ranks osu_put_bw -W 2 --disp-unit 48 -m 64,96
padded-etype padded-etype osu_io_write -T short_int --representation external32
query-offset query-offset osu_io_large_offset --queries=large_block --offset 4 --access at --mode independent --skip-cases 1
runtime runtime osu_io_write --offset 9223372036854775807
END
    sed -E 's/^\S+ \S+ (\S+)/\1 -m 64:64 -i 1 -x 0/' table >commands
    for ranks in 2 3; do
        ends_as_described "$ranks"
        diff <(jq -r .code described) <(cut -d ' ' -f $((ranks - 1)) table)
    done
}

@test "without a count of ranks, a neighbor command is described on enough of them" {
    printf '0,5\n' >edges
    printf 'osu_neighbor_alltoall %s\n' "" "-N cart:2:1" "-N graph:edges" "-N mesh:2" \
        "--comm split:2" >commands
    [ "$("$RUNNER" --commands commands --describe | jq .status | xargs)" = "0 0 0 0 0" ]
    echo "osu_neighbor_alltoall -N cart:2:1" >commands
    for ranks in 8 9 10 11 12 14 15; do
        "$RUNNER" --commands commands --describe="$ranks" | jq .status
    done >statuses
    [ "$(xargs <statuses)" = "2 0 2 2 0 2 0" ]
}

@test "-I is described as the launch meets it" {
    described=$("$(program_path osu_hello)" -I --describe=1 | jq -r .code)
    launch 1 osu_hello -I --events
    [ "$(events end '.[0].code')" = "$described" ]
}

@test "a skipped case has a code, and so has the end of a command that skips all" {
    launch 2 osu_bcast -D vect:4:2 -m 2,64 -i 1 --output out.jsonl
    [ "$(jq -r .code out.jsonl | xargs)" = "null small-for-datatype null null" ]
    launch 2 osu_put_latency -T int --target-disp 3 -m 64:64 --output out.jsonl
    [ "$status" -eq 2 ]
    [ "$(jq -r .code out.jsonl | xargs)" = "null unaligned-target unaligned-target" ]
}

@test "a call that the library turns down is a skip with --skip-refused, and else an abort" {
    local case=(2 osu_allreduce -m 64:128 -i 1 -x 0 --output out.jsonl --events)
    launch_with_fault decline,call=MPI_Allreduce,at=1 "${case[@]}" --skip-refused
    [ "$(results 'map(.code)')" = '["refused",null]' ]
    launch_with_fault decline,call=MPI_Allreduce "${case[@]}"
    [ "$(events abort '.[0] | [.kind, .status, .code, .error_class]')" = \
        '["unsupported",77,"unsupported-operation","MPI_ERR_UNSUPPORTED_OPERATION"]' ]
}

@test "an abort has its code, its class of error, and its text without the rank" {
    local fault expected
    while read -r fault expected; do
        launch_with_fault "$fault,call=MPI_Bcast,rank=1" 2 osu_bcast -c -m 64:64 --events --timeout 2
        [ "$(events abort '.[0] | "\(.code) \(.error_class)"')" = "$expected" ]
        [ "$(events abort 'all(.message == "rank \(.rank): \(.text)")')" = true ]
    done <<'END'
error invalid MPI_ERR_INTERN
starve memory MPI_ERR_INTERN
crash crash null
hang timeout null
END
}

@test "a shortage of memory or nodes has its code" {
    printf '%s\n' "osu_alltoall -m 1T:1T" "osu_io_write -m 1P:1P" osu_bw_fan_in \
        "osu_all_pairs --by node" >commands
    launch 2 vmb_runner --commands commands --events
    [ "$(events end 'map(.code)')" = '["memory","disk","one-node","one-node"]' ]
}

@test "a described command has the identity of its run" {
    printf '0,1\n1,0\n' >edges
    printf '%s -m 64:64 -i 1 -x 0\n' "osu_put_bw -W 2 -s fence" "osu_io_write --sync --hint a=b" \
        "osu_neighbor_allgather -N graph:edges --timing back-to-back" |
        awk '{ print $0, "--output", NR ".jsonl" }' >commands
    ends_as_described 2
    diff <(jq -c .identity described) <(jq -c 'select(.record == "run").identity' ./?.jsonl)
    [ "$(jq -c '.identity.settings | keys' described | xargs)" = "[window-size] [hint,sync] [timing]" ]
    [ "$(jq -c '[.options[] | select(.setting).name]' described | head -n 1)" = \
        '["window-size","session","staging"]' ]
}

@test "the catalogue gives the options that are combined, in their stages" {
    "$RUNNER" --describe >catalogue
    jq -c 'select(.name == "osu_io_write").combined[]' catalogue >combined
    [ "$(jq -r .option combined | xargs)" = "iterations warmup seed counts type ddt ddt-on \
empty-ranks access mode layout block representation filetype atomic info comm buffer-offset buffers in-flight" ]
    [ "$(jq -r .role combined | uniq | xargs)" = "run data way" ]
    grep -qF '"empty-ranks","values":[""],"wider":[],"role":"way","always":false' combined
    grep -qF '"block","values":[],"wider":["{64..65536}"],"role":"way","always":false,"refines":"layout"' combined
    [ "$(jq -c 'select(.name == "osu_bw_fan_in").combined' catalogue)" = "[]" ]
}
