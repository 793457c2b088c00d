#!/usr/bin/env bats
# Each family on device memory that the host cannot touch.

load helpers

# direct_and_staged RANKS PROGRAM ARGUMENT...
direct_and_staged() {
    with_aware_mpi
    passes "$@" -d "$GPU"
    [ "$(results 'map(.memory) | unique | join(" ")')" = "$GPU" ]
    with_runtime
    passes "$@" -d "$GPU" --staging host
}

@test "an accumulate of 256 MiB" {
    direct_and_staged 2 osu_acc_latency -m 256M:256M -i 1 -x 0 D D
}

@test "one-sided programs" {
    direct_and_staged 2 osu_get_acc_latency -T int,float,double --counts 1,77,5000 -s fence \
        "${BRIEFLY[@]}"
    direct_and_staged 2 osu_put_bw -m 1,4099 -W 3 -w dynamic "${BRIEFLY[@]}"
    direct_and_staged 3 osu_cas_latency -T int "${BRIEFLY[@]}"
}

@test "point-to-point programs" {
    direct_and_staged 2 osu_bibw -T every --counts 1,1031 -W 3 "${BRIEFLY[@]}"
    direct_and_staged 2 osu_latency_persistent -D vect:8:3 -m 4096:4096 "${BRIEFLY[@]}"
}

@test "a wrong bit in a message is caught" {
    caught_on_both_paths flip,call=MPI_Send,rank=0,amount=40001 2 osu_latency -m 64k:64k \
        "${BRIEFLY[@]}"
}
