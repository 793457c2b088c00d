#!/usr/bin/env bats
# User-defined ops: their results, and the audit of how MPI calls them.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers
load collective

@test "both programs pass with every op, and record the audit and the ratio" {
    expect_valid 2 osu_iallreduce_user_op --user-op all -l --counts 1,17,5000 "${FEW[@]}"
    [ "$(results 'map(.user_op) | unique | length')" = 7 ]
    expect_valid 2 osu_allreduce_user_op --user-op ' Pivot, SUM' -T every -m 4096:4096 "${FEW[@]}"
    [ "$(results 'map(select(.user_op == "pivot") | [.user_op_shortest, .user_op_longest])')" = "[[1,1]]" ]
    [ "$(results 'all(.user_op_calls >= 1 and .user_op_wrong_datatype == 0)')" = true ]
    [ "$(results 'map(select(.datatype == "MPI_INT"))[0].user_op_elements >= 1024')" = true ]
    [ "$(results 'map(select(.user_op == "sum") | .ratio_to_builtin * .builtin_us / .latency_us
                      | . * 1000 | round) | unique')" = "[1000]" ]
}

@test "the other reductions take user ops" {
    local name program
    for name in exscan reduce scan; do
        expect_valid 2 "osu_$name" --user-op all --counts 2,17 "${FEW[@]}"
    done
    # Apart, so that an op that crashes some libraries does not hide the rest.
    for name in sum,pivot,matmul,gapped-sum,gapped-offset-sum gapped-{,offset-}ordered; do
        for program in osu_reduce_scatter{,_block}; do
            expect_valid 2 "$program" --user-op "$name" --counts 2,17 "${FEW[@]}"
        done
    done
}

@test "three ranks keep the order of operands" {
    expect_valid 3 osu_allreduce_user_op --user-op pivot,matmul,gapped-ordered -m 480:480 -i 2 -x 0
}

@test "reversed operands fail exactly the ops that do not commute" {
    reported "inputs at byte 0 of element 0: " reverse,call=user_op 2 osu_allreduce_user_op \
        --user-op all -m 480:480 --keep-going --output out.jsonl "${FEW[@]}"
    [ "$(results 'map(select(.validation == "failed").user_op)')" = \
        '["matmul","gapped-ordered","gapped-offset-ordered"]' ]
    [[ $(results '.[2].mismatch.repeat') == *" --keep-going -m 480:480 "*" --user-op matmul" ]]
}

@test "one wrong bit fails every op, be it in data or in a hole" {
    reported "this is a hole" flip,call=MPI_Iallreduce 2 osu_iallreduce_user_op --user-op all \
        -m 480:480 --keep-going --output out.jsonl "${FEW[@]}"
    [ "$(results 'map(.validation == "failed") | [length, all]')" = "[7,true]" ]
}

@test "a call of length 0 is a warning, and a failure with --strict" {
    local case=("empty,call=user_op,at=2" 2 osu_allreduce_user_op --user-op pivot -m 64:64 "${FEW[@]}")
    launch_with_fault "${case[@]}" --output out.jsonl
    [ "$status" -eq 0 ]
    [[ $stderr == *"warning: "*zero-length* ]]
    [ "$(results '.[0] | [.validation, .user_op_shortest, .user_op_zero_length > 0]')" = '["warning",0,true]' ]
    reported zero-length "${case[@]}" --strict
}

@test "a wrong datatype handle fails" {
    reported "datatype handle" handle,call=user_op 2 osu_reduce --user-op sum -m 64:64 "${FEW[@]}"
}

@test "what cannot run is refused with its cause" {
    expect_refusal 2 "'lu' is not one of all, gapped, sum" 2 osu_allreduce_user_op --user-op lu
    expect_refusal 2 "give only one of them" 2 osu_allreduce --user-op sum --op max
    expect_refusal 2 "takes 16 bytes" 2 osu_allreduce_user_op --user-op matmul -m 8
}
