#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2034 # bats' `run` sets stderr, and `launch` reads `wrapper`

load helpers

FEW=(-m "8,4100" -i 2 -x 0 -W 2 --rounds 2)

# with_links VARIABLE=VALUE...: see tests/faults/links.c.
with_links() {
    wrapper=(env "$(preloading libvmb_link_faults.so)" "$@")
}

# stages FILTER: runs jq over the stages of the largest size, each as a list of "FROM:TO".
stages() {
    jq -crs 'map(select(.record == "links" and .size == 4100)
        | [.from, .to] | transpose | map(join(":"))) | '"$1" out.jsonl
}

wrong_links() {
    jq -crs 'map(select(.record == "links") | .wrong[] as $n | "\(.from[$n]):\(.to[$n])") | unique | join(" ")' out.jsonl
}

@test "every ordered pair runs once, in stages of disjoint pairs" {
    expect_valid 4 osu_all_pairs "${FEW[@]}"
    [ "$(stages 'flatten | [length, (unique | length)]')" = "[12,12]" ]
    [ "$(stages 'map(join(":") | split(":") | unique | length)')" = "[4,4,4,4,4,4]" ]
    python3 "$SOURCE/tests/programs/check_schema.py" "$SOURCE/docs/records.schema.json" out.jsonl
    expect_valid 3 osu_all_pairs "${FEW[@]}"
    [ "$(stages 'flatten | sort | join(" ")')" = "0:1 0:2 1:0 1:2 2:0 2:1" ]
}

@test "--serial, --sample, --links and --by node choose the links" {
    expect_valid 4 osu_all_pairs --serial --sample 2 "${FEW[@]}"
    [ "$(stages '[(map(length) | unique), (flatten | unique | length)]')" = "[[1],8]" ]
    expect_valid 3 osu_all_pairs --links 2:0,0:1 "${FEW[@]}"
    [ "$(stages .)" = '[["2:0"],["0:1"]]' ]
    with_links VMB_RANKS_PER_NODE=2
    expect_valid 4 osu_all_pairs --by node --via put "${FEW[@]}"
    [ "$(stages 'flatten | join(" ")')" = "0:2 2:0" ]
}

@test "a wrong bit on one link names that link and its host, by every call" {
    for via in send put get accumulate; do
        with_links VMB_RANKS_PER_NODE=1 VMB_BAD_LINKS=2:1
        launch 3 osu_all_pairs -c --via $via "${FEW[@]}" --output out.jsonl
        [ "$status" -eq 1 ]
        [ "$(wrong_links)" = 2:1 ]
        [[ $stderr == *"validation failed: rank 1"*"data from rank 2"*"(on node1)"* ]]
        [[ $stderr == *"via $via"* ]]
        [ "$(results '.[-1].mismatch | [.host, .device]')" = '["node1","host"]' ]
    done
}

@test "a slow direction shows in its own figures" {
    with_links VMB_LINK_DELAY=4000 VMB_SLOW_LINKS=1:0
    launch 2 osu_all_pairs --via get -m 4100:4100 -i 3 -x 0 -W 1 --output out.jsonl
    [ "$(jq -s 'map(select(.record == "links" and .from == [1]))[0].latencies_us[0] >= 40000' out.jsonl)" = true ]
    [[ ${lines[-1]} == *" 1>0" ]]
}

@test "bad links, sizes and layouts are refused" {
    expect_refusal 2 "'1:1' is not FROM:TO" 2 osu_all_pairs --links 1:1
    expect_refusal 2 "ranks run from 0 to 1" 2 osu_all_pairs --links 0:2
    expect_refusal 2 "'6' is not a multiple of 4" 2 osu_all_pairs --via accumulate -m 6:6
    expect_refusal 77 "needs 2 hosts" 2 osu_all_pairs --by node
}
