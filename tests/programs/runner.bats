# vmb_runner, --events, and what the catalogue says of programs and cases.
# shellcheck disable=SC2016,SC2154 # bats' `run` sets stderr

load helpers

RUNNER=$BUILD/c/runner/vmb_runner

program_path() {
    if [ "$1" = vmb_runner ]; then echo "$RUNNER"; else echo "$BUILD"/c/mpi/*/"$1"; fi
}

# events FILTER: runs jq over the events in $output, as one array.
events() {
    sed -n 's/.*#vmb-event //p' <<<"$output" | jq -crs "$1"
}

# Between them these commands have every dimension of every family.
write_commands() {
    cat >commands <<'END'
osu_get_acc_latency -T int,double --op sum,max -s fence -m 16:32
osu_put_bw -D vect:4:2 -w dynamic -W 2 -m 64:64
osu_cas_latency -T int,short -w create
osu_igatherv -l --uneven -k rotate -M 1M -m 16,1M
osu_reduce --user-op sum,matmul --counts 4 -k fixed:1
osu_barrier
osu_mbw_mr -V -m 8:8 --skip-cases 6
osu_io_read --access view,seek --layout all -m 8:8
osu_io_large_offset --access at --mode collective --etype byte --queries=get_size,seek_set
osu_hello
END
}

@test "the catalogue lists the programs that are built, and their options" {
    run -0 "$RUNNER" --describe
    [ "$(jq -r .name <<<"$output" | sort)" = "$(find "$BUILD/c/mpi" -name 'osu_*' -type f \
        -executable ! -name '*_ilp64' -printf '%f\n' | sort)" ]
    [ "$(jq -c 'select(.name == "osu_put_bibw") | [.family, .operation, .traits, .ranks,
        (.options[] | select(.letter == "s").default)]' <<<"$output")" = \
        '["one-sided","put",["bidirectional"],{"fewest":2,"most":2,"by_default":2},"pscw"]' ]
    [ "$(jq -c 'select(.name == "osu_ireduce") | [.call, .traits, (.ops | length)]' <<<"$output")" = \
        '["MPI_Ireduce",["root_receives","in_place","reduces","nonblocking"],12]' ]
}

@test "a refusal is described, with its status" {
    run -0 "$(program_path osu_put_bw)" --describe=3
    [ "$(jq -c '[.status, .cases, (.message | test("exactly 2"))]' <<<"$output")" = '[2,[],true]' ]
    echo "osu_bcast -d sycl" >commands
    run -0 "$RUNNER" --commands commands --describe
    [ "$(jq .status <<<"$output")" = 77 ]
}

@test "each case's arguments describe that case alone" {
    write_commands
    echo "osu_io_large_offset --dense --queries=count --offset 5G --access at" >>commands
    "$RUNNER" --commands commands --describe=2 >all.jsonl
    jq -r '.name as $name | .cases[] | [$name] + .arguments | @sh' all.jsonl >narrowed
    [ "$(wc -l <narrowed)" -gt 35 ]
    diff <(jq -c '.cases[] | [.fields]' all.jsonl) \
        <("$RUNNER" --commands narrowed --describe=2 | jq -c '.cases | map(.fields)')
}

@test "one launch runs every family, and writes the records that were described" {
    write_commands
    echo "osu_bcast -D vect:4:2 -m 2,64" >>commands # its first size is skipped
    awk '{ print $0, "-c -i 2 -x 1 --output", NR + 10 ".jsonl" }' commands >checked
    launch 2 vmb_runner --commands checked --events
    [ "$status" -eq 0 ]
    "$RUNNER" --commands checked --describe=2 >described
    [ "$(events 'map(select(.event == "end") | [.status, .results])')" = \
        "$(jq -cs 'map([0, (.cases | length)])' described)" ]
    [ "$(events 'map(.event | select(. != "progress")) | last')" = finalized ]
    cat ./*.jsonl >out.jsonl
    [ "$(results 'map(.validation) | unique')" = '["passed","skipped"]' ]
    [ "$(jq -s --argjson results "$(results .)" '[.[].cases[].fields] | [., $results] | transpose
        | all(.[1] + .[0] == .[1])' described)" = true ]
    [ -z "$(find . -name 'vmb-io-*')" ]
}

@test "a refused or failed command does not stop the next, and the status is the lowest" {
    printf '\xef\xbb\xbf# saved on Windows\r\n\r\n' >commands
    printf '%s\r\n' "osu_bw -d sycl" "  osu_bcast -m many" "/a\ b/osu_allreduce -c -m 4:4 -i 2" \
        "osu_latency -I" "osu_latency -c -m 4:4 -i 2 --output 'it is.jsonl'" >>commands
    launch_with_fault flip,call=MPI_Allreduce 2 vmb_runner --commands commands --events
    [ "$status" -eq 1 ]
    [ "$(events 'map(select(.event == "end").status)')" = "[77,2,1,2,0]" ]
    [[ $stderr == *"repeat with: mpiexec -n 2 '/a b/osu_allreduce' -c"* ]]
    [ "$(jq -r .record 'it is.jsonl' | xargs)" = "run result end" ]
}

@test "with --events only rank 0 exits with a failing status" {
    local wrapper=(sh -c '"$@"; echo $? >>statuses' sh)
    launch_with_fault flip,call=MPI_Allreduce 2 osu_allreduce -c -m 4:4 -i 2 --events
    [ "$(sort statuses | xargs)" = "0 1" ]
    rm statuses
    launch_with_fault flip,call=MPI_Allreduce 2 osu_allreduce -c -m 4:4 -i 2
    [ "$(xargs <statuses)" = "1 1" ]
}

@test "a bad file of commands is status 2, names the line, and runs nothing" {
    printf 'osu_hello\nosu_nothing -c\n' >commands
    expect_refusal 2 "line 2: 'osu_nothing'" 2 vmb_runner --commands commands
    [[ $output != *Hello* ]]
    for line in 'osu_bw $(touch ran)' 'osu_bw; touch ran' "osu_bw 'open" ''; do
        echo "$line" >commands
        run -2 "$RUNNER" --commands commands --describe
        [[ $output == *"'commands'"* ]]
    done
    [ ! -e ran ]
    run -2 "$RUNNER" --commands missing --describe
}

@test "an abort names its kind, command, case and call, from whichever rank meets it" {
    printf 'osu_hello\nosu_bcast -c -m 16:64 -i 10 -x 0 --skip-cases 1\n' >commands
    for kind in crash error; do
        launch_with_fault "$kind,call=MPI_Bcast,rank=1,at=15" 2 vmb_runner --commands commands --events
        [ "$(events 'map(select(.event == "abort"))[0] | [.kind, .rank, .command, .case, .call]')" = \
            "[\"$kind\",1,1,2,\"MPI_Bcast\"]" ]
    done
    launch_with_fault hang,call=MPI_Bcast,at=15 2 vmb_runner --commands commands --events --timeout 2
    [ "$(events 'map(select(.event == "abort"))[0] | [.kind, .status, .case]')" = '["hang",4,2]' ]
}

@test "a slow case reports progress before it has a record, and only when asked" {
    local slow=("delay,call=MPI_Put,amount=20000" 2 osu_put_latency -m 16:16 -i 50 -x 1 --timeout 2)
    launch_with_fault "${slow[@]}" --events
    [ "$(events 'map(select(.event == "progress" and .case == 0)) | length')" -ge 2 ]
    launch_with_fault "${slow[@]}"
    [[ $output != *vmb-event* ]]
}

@test "--output changes nothing that is run or judged" {
    local case=("flip,call=MPI_Allreduce,at=5" 2 osu_allreduce_user_op -c -m 64:64 -i 2 -x 1)
    expect_caught "${case[@]}"
    [[ $stderr == *"MPI_Allreduce with MPI_SUM"* ]]
    expect_caught "${case[@]}" --output out.jsonl
}

@test "locks that only MPI's own memory gets are status 77, and locks that none gets a failure" {
    launch_with_fault refuse,call=MPI_Win_lock 2 osu_put_latency -c -w create -m 16:16 -i 2
    [ "$status" -eq 77 ]
    [[ $stderr == *"only on memory from MPI_Alloc_mem"* ]]
    launch_with_fault refuse,call=MPI_Win_lock 2 osu_put_latency -c -w dynamic -m 16:16 -i 2
    [ "$status" -eq 0 ]
    launch_with_fault refuse-all,call=MPI_Win_lock 2 osu_put_latency -c -w create -m 16:16 -i 2
    [ "$status" -eq 1 ]
}
