#!/usr/bin/env bats
# The MPI-IO programs on the real library, and on planted faults.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load helpers

EVERY_METHOD=(--access all --mode all)
QUERIES=get_size,set_size,seek_set,seek_cur,seek_end,large_extent,large_block,count,count_collective
FEW=(-i 2 -x 0)

teardown() {
    show_last_launch
    [ -z "$(find . -name '*vmb-io-*')" ]
}

# first_mismatch: what the first failed case of out.jsonl reports.
first_mismatch() {
    results 'map(select(.mismatch))[0].mismatch.what'
}

@test "the default offsets pass for every access and mode" {
    expect_valid 2 osu_io_large_offset --mode all
    [ "$status" -eq 0 ]
    [ "$(results 'map([.access, .mode]) | unique | length')" -eq 9 ]
    [ "$(results 'map(.offset) | unique')" = "[2147475456,2147481600,2147483648,2147487744,\
4294959104,4294965248,4294967296,4294971392,8589926400,8589932544,8589934592,8589938688,11224716512]" ]
    [ "$(grep -c '^[0-9].* Pass$' <<<"$output")" -eq 117 ]
}

@test "one and three ranks pass, at offsets that split an element" {
    for ranks in 1 3; do
        expect_valid "$ranks" osu_io_large_offset --offset ' 0, 8589934595' --etype element \
            --mode collective
        [ "$(results 'map(.validation) | [length, unique[]]')" = '[6,"passed"]' ]
    done
}

@test "Open MPI's ROMIO passes too" {
    local romio
    [[ $(mpi_library) == "Open MPI"* ]] || skip "the library has one MPI-IO layer"
    romio=$("${MPIEXEC%%mpiexec*}ompi_info" --parsable | grep -om 1 '^mca:io:romio[0-9]*') ||
        skip "no ROMIO"
    OMPI_MCA_io=${romio##*:} expect_valid 2 osu_io_large_offset --mode collective
    [ "$status" -eq 0 ]
}

@test "the Fortran binding passes" {
    [ -x "$(program_path osu_io_large_offset_fortran)" ] || skip "built without Fortran"
    expect_valid 2 osu_io_large_offset_fortran --offset 2^31,11224716512 --mode all \
        --queries=get_size,set_size,seek_cur,large_extent,count
    [ "$(results 'map(select(.checked_calls > 0)) | length')" -eq 28 ]
    [[ $(mpi_library) == "Open MPI v3.1"* ]] || # its relative seeks are wrong
        [ "$(results 'map(.validation) | [length, unique[]]')" = '[28,"passed"]' ]
}

@test "the ILP64 binding passes below 2^31, where no library narrows" {
    [ -x "$(program_path osu_io_large_offset_ilp64)" ] || skip "built without --with-mpi-ilp64"
    expect_valid 2 osu_io_large_offset_ilp64 --offset 1G --mode all --etype all
    [ "$(results 'map(.validation) | [length, unique[]]')" = '[18,"passed"]' ]
}

@test "writes and reads pass in every layout, with gaps and a last short block" {
    for program in osu_io_write osu_io_read; do
        expect_valid 2 "$program" "${EVERY_METHOD[@]}" --layout all -m 1,2500 "${FEW[@]}"
        [ "$(results 'map(.checked_calls) | [length, unique[]]')" = '[36,4]' ]
    done
}

@test "every datatype, and a derived type with its blocks out of order" {
    printf '9,3\n0,2\n20,0\n4,1\n' >blocks
    for program in osu_io_write osu_io_read; do
        expect_valid 1 "$program" -T every --counts 37 --layout strided --block 7 "${FEW[@]}"
        expect_valid 2 "$program" -T int -D indx:blocks --counts 12 "${FEW[@]}"
        [ "$(results 'map(.validation) | unique')" = '["passed"]' ]
    done
}

@test "queries pass" {
    expect_valid 2 osu_io_large_offset --offset none --queries=$QUERIES
    [ "$(results 'map(.check) | unique | length')" -eq 9 ]
    # Alone, because one library hangs in it.
    expect_valid 1 osu_io_large_offset --offset none --queries=count_nonblocking --timeout 3
}

@test "--dense passes, and fails when the last view is narrowed" {
    [ -n "$VMB_LARGE_TESTS" ] || skip "writes 2 GiB twice; set VMB_LARGE_TESTS=1"
    expect_valid 3 osu_io_large_offset --offset none --dense
    [ "$(results 'map([.validation, .checked_bytes])')" = '[["passed",2147483652]]' ]
    expect_caught narrow_signed 2 osu_io_large_offset --offset none --dense
}

@test "the heading says what is timed, and bandwidth covers all ranks" {
    launch 2 osu_io_read -m 64k:64k --hint 'cb_buffer_size = 65536' --output out.jsonl
    [ "$status" -eq 0 ]
    [[ $output == *"# MPI_File_sync is not timed."*"page cache"*"# Hint: cb_buffer_size=65536"* ]]
    [[ ${lines[-1]} =~ ^65536\ +[0-9.]+\ +[0-9.]+$ ]]
    # The slower of two ranks takes between once and twice their mean.
    [ "$(results '.[0] | .bandwidth_mb_s * .latency_us / .size | . > 0.99 and . < 2.01')" = true ]
}

@test "--sync calls MPI_File_sync, and a plain write does not" {
    launch_with_fault error,call=MPI_File_sync 1 osu_io_write -m 8:8 --sync
    [ "$status" -eq 3 ]
    launch_with_fault error,call=MPI_File_sync 1 osu_io_write -m 8:8 || true
    [ "$status" -eq 0 ]
}

@test "32-bit narrowing fails every method past its boundary, and none below" {
    for fault in narrow_signed:2147483648 narrow_unsigned:4294967296; do
        expect_caught "${fault%:*}" 2 osu_io_large_offset --etype byte --mode all --output out.jsonl
        [ "$(results "[length, all((.offset >= ${fault#*:}) == (.validation == \"failed\"))]")" = \
            '[81,true]' ]
        [ "$(results 'map(select(.offset == 4294971392).mismatch.what
                          | test("went to offset 4096, as if cut to 32 bits")) | [length, all]')" = \
            '[9,true]' ]
    done
}

@test "narrowing of an offset in elements, and of reads alone" {
    expect_caught narrow_signed 1 osu_io_large_offset --etype element --access at,seek \
        --mode independent --output out.jsonl
    [ "$(results 'map(.validation[:4]) | join(" ")')" = "pass pass fail fail pass pass fail fail" ]
    for program in osu_io_write osu_io_read; do
        expect_caught narrow_unsigned 2 "$program" -c "${EVERY_METHOD[@]}" -m 64:64 -i 1 -x 0 \
            --keep-going --output out.jsonl
        [ "$(results 'map(.validation) | [length, unique[]]')" = '[9,"failed"]' ]
    done
}

@test "narrowing fails the queries" {
    expect_caught narrow_unsigned 1 osu_io_large_offset --offset 4294971392 --access at \
        --mode independent --queries=$QUERIES --output out.jsonl
    [ "$(results 'map(.validation) | [length, unique[]]')" = '[10,"failed"]' ]
}

@test "one bad call among many fails a write, and the report says how" {
    while IFS=: read -r fault what; do
        expect_caught "$fault,call=MPI_File_write_at,rank=1" 2 osu_io_write -c -m 100:100 -i 4 -x 0 \
            --output out.jsonl
        [[ $(first_mismatch) == "$what"* ]]
    done <<END
flip,at=3:data in the file
drop,at=1:size of the file
drop,at=2:data in the file
miscount,at=4:count in the status
overrun,at=2:bytes beside the data
extra,at=2,amount=1000000:a part of the file that no rank wrote
scribble,at=2:write buffer
io_error,at=2:the call returned an error
END
}

@test "one bad call among many fails a read" {
    while IFS=: read -r fault what; do
        expect_caught "$fault,call=MPI_File_read_at,rank=1" 2 osu_io_read -c -m 100:100 -i 4 -x 0 \
            --output out.jsonl
        [[ $(first_mismatch) == "$what"* ]]
    done <<END
drop,at=2:read buffer
short,at=4:count in the status
overrun,at=2:guard bytes after the read buffer
END
}

@test "a file pointer that stays behind, or moves under an explicit offset, fails in every mode" {
    local program fault access what
    for program in osu_io_write osu_io_read; do
        while IFS=: read -r fault access what; do
            expect_caught "$fault,rank=1" 2 "$program" -c --access "$access" --mode all -m 100:100 \
                "${FEW[@]}" --keep-going --output out.jsonl
            [ "$(results 'map(.mismatch.what) | [length, unique[]]')" = "[3,\"file pointer$what\"]" ]
        done <<END
stuck:seek: after the call
seeks:at:, which an explicit offset leaves alone
seeks,amount=0:view:, which an explicit offset leaves alone
END
    done
    expect_caught stuck 2 osu_io_write -c --access seek --layout strided -m 2500:2500 "${FEW[@]}"
    [[ $stderr == *"file pointer after the call"* ]]
}

@test "a write that stays in its node's cache fails, wherever the ranks are" {
    local nodes
    for nodes in aabb aaab; do
        rm -f cache-of-node-*
        VMB_FAULT_NODES=$nodes expect_caught unshared,call=MPI_File_write_at,rank=1 4 osu_io_write -c \
            -m 100:100 "${FEW[@]}"
        [[ $stderr == *"data in the file"* ]]
    done
}

@test "nodes of unequal size share the checks, and every part has one" {
    local program
    for program in osu_io_write osu_io_read; do
        VMB_FAULT_NODES=baa launch_with_fault delay,amount=0 3 "$program" -c --layout all -m 2500:2500 \
            "${FEW[@]}" --output out.jsonl
        [ "$status" -eq 0 ]
    done
    VMB_FAULT_NODES=baa expect_caught flip,rank=2 3 osu_io_write -c -m 100:100 "${FEW[@]}"
    [[ $stderr == *"validation failed: rank 0"* ]]
}

@test "an NFS client's old data raises no false alarm, with or without a lock service" {
    local disk
    for disk in nfs nfs-lockless; do
        VMB_FAULT_DISK=$disk launch_with_fault delay,amount=0 2 osu_io_write -c -m 100:100 -i 4 -x 0
        [ "$status" -eq 0 ]
    done
}

@test "a short transfer gives no figure even without -c" {
    launch_with_fault short,call=MPI_File_write_at 1 osu_io_write -m 100:100
    [ "$status" -eq 3 ]
    [[ $stderr == *"a count of 99 in place of 100"* ]]
}

@test "the command in a failure repeats that case alone" {
    expect_caught narrow_unsigned 1 osu_io_large_offset --offset 1k,5G --mode collective \
        --output out.jsonl
    local -a words
    read -ra words < <(results 'map(select(.mismatch))[-1].mismatch.repeat')
    expect_caught narrow_unsigned 1 osu_io_large_offset "${words[@]:4}" --output out.jsonl
    [ "$(results 'map([.offset, .access, .mode])')" = '[[5368709120,"seek","collective"]]' ]
}
