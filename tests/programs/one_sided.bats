# The one-sided programs on the real library.

load helpers

programs=(put_latency get_latency put_bw get_bw acc_latency get_acc_latency fop_latency cas_latency)
syncs=(lock flush flush_local lock_all fence pscw)
windows=(create allocate dynamic)

# Each program meets each synchronization and each window. ALL_COMBINATIONS=1 takes every triple.
check_program() {
    local program=$1 turn=$2 sync window
    shift 2
    for sync; do
        for window in "${windows[@]}"; do
            [ -n "${ALL_COMBINATIONS:-}" ] || [ "$window" = "${windows[turn % 3]}" ] || continue
            expect_valid 2 "osu_$program" -s "$sync" -w "$window" -T char,int -i 3 -x 1 \
                -m 1,3,16,136,4099,70000
            [ "$(results 'map([.sync, .window]) | unique')" = "[[\"$sync\",\"$window\"]]" ]
        done
        turn=$((turn + 1))
    done
}

@test "every program validates under every synchronization and window" {
    for i in "${!programs[@]}"; do
        check_program "${programs[i]}" "$i" "${syncs[@]}"
    done
    check_program put_bibw 0 fence pscw fence
}

@test "every legal op and type validates" {
    local pair op every=(osu_get_acc_latency -w allocate -T every --counts "16,1040" -i 3 -x 1)
    expect_valid 2 "${every[@]}" --op sum,prod,max,min,land,lor,lxor,band,bor,bxor
    [ "$(results 'map([.datatype, .op]) | unique | length')" -eq 225 ]
    # The ops that take pairs, apart: those types come last, and one library dies in them.
    expect_valid 2 "${every[@]}" --op replace,no_op,maxloc,minloc
    [ "$(results 'any(.datatype == "MPI_FLOAT_INT")')" = true ]
    [ "${OMPI_MCA_osc:-}" = pt2pt ] ||
        [ "$(results 'map([.datatype, .op]) | unique | length')" -eq 84 ]
    expect_valid 2 osu_get_acc_latency -T all,unsigned,int64_t,c_bool,c_float_complex,2int --op all \
        --counts 1,16,1040 -i 3 -x 1
    # Apart: one library damages its heap in these, and a later case could then fail in any way.
    for pair in double_int short_int; do
        for op in maxloc minloc replace,no_op; do
            expect_valid 2 osu_get_acc_latency -T "$pair" --op "$op" --counts 1,16 -i 3 --timeout 3
        done
    done
    expect_valid 2 osu_cas_latency -T every -w create -i 3
    expect_valid 2 osu_put_latency -T every --counts 16,80 -i 3
}

@test "derived types validate, holes included" {
    expect_valid 2 osu_put_bw -D vect:5:2 -T short -m 4k:4k -W 4 -i 3 -w create
    expect_valid 2 osu_get_latency -D struct:50 -m 4k:4k -i 3 -w create
    expect_valid 2 osu_get_acc_latency -D vect:4:3 -T int -m 4k:4k -i 3
    [ "$(results '.[0].transmit_size')" -eq 3072 ]
}

@test "contending origins get an exact total, unique tickets and one winner" {
    expect_valid 3 osu_acc_latency -T int -m 256:256 -i 20 -x 0 -s lock_all
    expect_valid 3 osu_get_acc_latency -T double -m 256:256 -i 20 -x 0 -s fence
    [ "$(results 'map(.unique_tickets)')" = "[40]" ]
    expect_valid 3 osu_cas_latency -T int -i 5 -x 0 -w create
    [ "$(results '.[0].races')" -gt 0 ]
}

@test "tables are OMB's" {
    launch 2 osu_put_latency -m 4:4
    [ "$(sed -E 's/v[0-9.]+$/vN/; s/ {1,}[0-9]+\.[0-9]{2}$/ F/' <<<"$output")" = "\
# OSU MPI_Put Latency Test vN
# Window creation: MPI_Win_allocate
# Synchronization: MPI_Win_flush
# Datatype: MPI_CHAR.
# Size          Latency (us)
4 F" ]
    [ "${#lines[5]}" -eq 28 ]
    launch 2 osu_put_bw -m 4:4 -z
    [ "${lines[4]}" = "# Size      Bandwidth (MB/s) P50 Tail BW(MB/s) P90 Tail BW(MB/s) P99 Tail BW(MB/s)" ]
    launch 2 osu_get_acc_latency -m 16:16 -c -z
    [ "${lines[1]} ${lines[2]}" = "# Window creation: MPI_Win_create # Synchronization: MPI_Win_lock/unlock" ]
    [ "${lines[3]}" = "# Size          Latency (us)        Validation  P50 Tail Lat(us)  P90 Tail Lat(us)  P99 Tail Lat(us)" ]
    [[ $output == *" passed "*"Atomic Data Validation results for Rank=1:"$'\n'"PASSED:"* ]]
}

@test "256 MiB validate on a 2 MiB stack" {
    ulimit -s 2048
    expect_valid 2 osu_acc_latency -m 268435456:268435456 -i 1 -x 0
    [ "$(results '.[0] | [.validation, .checked_bytes]')" = '["passed",1342177280]' ]
}

@test "Open MPI's known faults show" {
    [[ $(mpi_library) =~ "Open MPI v"(4.1|5.0) ]] || skip "another library"
    [ "${OMPI_MCA_osc:-}" != pt2pt ] || skip "they are in another component"
    launch 2 osu_fop_latency -c -w create -T unsigned --op sum,max,land,lor,lxor -i 3 --output out.jsonl
    [ "$status" -eq 1 ]
    [ "$(results 'map(.validation) | join(" ")')" = "passed failed failed failed failed" ]
    [[ $(mpi_library) == "Open MPI v4.1"* ]] || return 0
    launch 2 osu_cas_latency -c -T int,long -i 3 --output out.jsonl
    [[ $stderr == *"crashed in MPI_Compare_and_swap, size 8, MPI_LONG"* ]]
    [ "$(results 'map([.datatype, .validation])')" = '[["MPI_INT","passed"]]' ]
}

@test "MPICH's known fault shows" {
    [[ $(mpi_library) =~ "MPICH Version:"[[:space:]]*4.0 ]] || skip "another library"
    launch 2 osu_put_latency -c -m 1,8,16,128,136,144,152 -i 3 --output out.jsonl
    [ "$status" -eq 1 ]
    [ "$(results 'map(select(.validation == "failed").size)')" = "[1,8,136,152]" ]
}
