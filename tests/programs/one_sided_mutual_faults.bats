#!/usr/bin/env bats
# Each check of osu_rma_checks, and each way of the lock and counter programs, catches its fault.
# shellcheck disable=SC2154,SC2034 # bats' `run` sets status and stderr; helpers read fault_library

load one_sided

# sound_checks WINDOW: those for which faults/ lists no failure of this library.
sound_checks() {
    local file=$BATS_FILE_TMPDIR/$1.checks
    mpi_library >/dev/null
    [ -s "$file" ] || "$(program_path osu_rma_checks)" -w "$1" -m 16:16 --describe=2 |
        python3 "$BATS_TEST_DIRNAME/sound_checks.py" "$SOURCE/faults" \
            "$BATS_SUITE_TMPDIR/library.jsonl" >"$file"
    cat "$file"
}

# failed FIELD: its values in the cases that failed.
failed() {
    results "map(select(.validation == \"failed\") | .$1) | unique | join(\" \")"
}

# only CHECKS FAULT ARGUMENT...: those checks fail, and no other. `window` may name the kind, and
# `also` a check to add. A check that the library fails by itself can show nothing.
only() {
    local checks window=${window:-allocate}
    checks=$(sound_checks "$window")${also:+,$also}
    if [[ ,$checks, != *,"${1##* }",* ]]; then
        "$(program_path osu_rma_checks)" -w "$window" --checks "${1##* }" --list-cases # it exists
        return
    fi
    expect_caught "$2" 2 osu_rma_checks -w "$window" --checks "$checks" -m 16:16 -W 2 -i 1 \
        --keep-going --output out.jsonl "${@:3}"
    echo "failed: $(failed check)"
    [ "$(failed check)" = "$1" ]
    flags_fetched_data
}

@test "data that arrives after its flush, unlock or wait" {
    local check fault_library=libvmb_rma_epoch_faults.so
    for check in flush_all flush_local_all flush flush_local unlock unlock_all; do
        only "$check" "late,call=MPI_Win_$check"
    done
    only requests late,call=MPI_Waitany
}

@test "assertions that a library takes too far" {
    local fault_library=libvmb_rma_epoch_faults.so
    only fence_assertions no-store,call=MPI_Win_fence
    only post_assertions no-store,call=MPI_Win_post
    only lock_assertions local-flush
    [[ $stderr == *"window after MPI_Put"* ]]
}

@test "exposure epochs that end too soon, or begin too soon" {
    local fault_library=libvmb_rma_epoch_faults.so
    only win_test early-test
    [[ $stderr == *"flag of MPI_Win_test"* ]]
    only groups empty-group
    only early_post any-post
}

@test "pending calls that need a freed datatype or communicator, and a get from nobody" {
    local fault_library=libvmb_rma_epoch_faults.so
    only freed_type forget,call=MPI_Type_free
    only freed_comm forget,call=MPI_Comm_free
    only proc_null null-get
}

@test "the 1,025th unflushed put, and an accumulate that is overtaken" {
    local pair fault_library=libvmb_rma_epoch_faults.so
    for pair in flush:Win_lock_all unlock:Win_lock requests:Rput fence:Win_fence pscw:Win_start; do
        only "deep_${pair%:*}" "overflow,call=MPI_${pair#*:}" -W 520
    done
    only deep_order overtake -W 40
}

@test "windows that fail alone, in a crowd, in their attributes or at their end" {
    local fault_library=libvmb_rma_window_faults.so
    only one_rank alone
    only many_windows crowd
    only attributes round-size
    only uneven origin-unit
}

@test "an MPI_Win_free that does not wait" {
    local fault_library=libvmb_rma_window_faults.so
    window=create only late_free early-free --checks unlock_all,late_free -i 8 # it is a race
}

@test "faults of attached regions and of MPI_Alloc_mem" {
    local fault_library=libvmb_rma_window_faults.so
    local window=dynamic also=many_regions # no real library is asked for more than 31
    only "many_regions regions" regions
    only close_regions same-page
    only many_regions spoil
    only alloc_mem overlap # and a refused region alone is no failure
}

@test "a wrong size of another rank's segment" {
    local fault_library=libvmb_rma_window_faults.so
    needs_shared_memory
    window=shared only shared_stores own-segment
}

@test "one bad window among many, of each kind" {
    local kind fault_library=libvmb_rma_window_faults.so
    needs_shared_memory
    for kind in create:create allocate:allocate dynamic:create_dynamic shared:allocate_shared; do
        expect_caught "lose,call=MPI_Win_${kind#*:},at=7" 2 osu_win_create -c -m 64:64 -i 8 -x 0 \
            --keep-going --output out.jsonl
        [ "$(failed window)" = "${kind%:*}" ]
        [ "$(results 'map(.mismatch.call // empty)[0]')" = "MPI_Win_${kind#*:}" ]
    done
}

@test "windows that leave memory behind" {
    local fault_library=libvmb_rma_window_faults.so
    launch_with_fault leak,call=MPI_Win_create,amount=4000 2 osu_win_create -c -w create -m 64:64 \
        -i 1100 -x 0 --output out.jsonl
    [ "$(results '.[0].leak.bytes_per_iteration >= 4000')" = true ]
}

@test "locks that do not exclude" {
    local fault_library=libvmb_rma_lock_faults.so
    local case=(2 osu_lock_latency -c -i 20 -x 0 --keep-going --output out.jsonl)
    expect_caught share "${case[@]}" --locks exclusive,shared
    [ "$(failed lock)" = exclusive ]
    expect_caught admit-readers "${case[@]}"
    [ "$(failed lock)" = mixed ]
    only exclusion share
    fault_library=libvmb_faults.so
    expect_caught corrupt-fetched,call=MPI_Get,at=9 "${case[@]}" --locks shared
    [[ $stderr == *"which it never is between two updates"* ]]
    # The timed loop makes 40 gets. After it, a reader looks several times under one lock.
    expect_caught corrupt-fetched,call=MPI_Get,at=44 "${case[@]}" --locks mixed
    [[ $stderr == *"the counter under one shared lock"* ]]
}

@test "updates that are not atomic" {
    local call fault_library=libvmb_rma_lock_faults.so
    for call in Fetch_and_op Get_accumulate Compare_and_swap; do
        expect_caught "split,call=MPI_$call" 2 osu_counter_latency -c -T int --updates all -i 4 -x 0 \
            --keep-going --output out.jsonl
        [ "$(failed update)" = "${call,}" ]
    done
}

@test "one lost or doubled update among many" {
    local kind
    for kind in drop repeat; do
        expect_caught "$kind,call=MPI_Fetch_and_op,rank=0,at=150" 2 osu_counter_latency -c -i 200 -x 0
    done
}
