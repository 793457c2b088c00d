# Each way of using one-sided calls exposes a planted fault that the usual run does not.
# shellcheck disable=SC2154 # bats' `run` sets stderr

load one_sided

SMALL=(-c -T int -m 64:64 "${FEW[@]}")

# missed FAULT PROGRAM ARGUMENT...
missed() {
    local wrapper=(env "VMB_FAULT=$1" "$(preloading libvmb_faults.so)")
    launch 2 "osu_$2" "${SMALL[@]}" "${@:3}"
    [[ $status -eq 0 && $output == *passed* ]]
}

# caught FAULT WHAT PROGRAM ARGUMENT...
caught() {
    expect_caught "$1" 2 "osu_$3" "${SMALL[@]}" --output out.jsonl "${@:4}"
    [[ $stderr == *$2* ]]
    flags_fetched_data
}

@test "--requests: a wait that returns before the call is made" {
    missed defer get_acc_latency
    caught defer "MPI_Rget_accumulate*fetched data after MPI_Wait" get_acc_latency --requests
    caught defer "MPI_Rget,*fetched data after MPI_Wait" get_latency --requests
    caught defer "MPI_Rput*target window" put_latency --requests
    caught defer "MPI_Raccumulate*target window" acc_latency --requests
}

@test "--requests: a wait that completes another request" {
    missed wait-oldest get_latency --requests
    caught wait-oldest "fetched data after MPI_Wait" get_bw --requests -W 8
}

@test "-w shared: wrong answers about another rank's segment" {
    needs_shared_memory
    missed query-base put_latency
    caught query-base "MPI_Win_shared_query*target window as the origin loads it" put_latency -w shared
    caught query-size "size of the target's window" put_latency -w shared --empty-ranks
    caught query-unit "displacement unit of the target" put_latency -w shared --disp-unit 4
    caught query-null MPI_PROC_NULL put_latency -w shared
}

@test "-w shared: gaps between segments, unless a hint allows them" {
    needs_shared_memory
    missed pad-segments put_latency -w shared --info alloc_shared_noncontig=true
    caught pad-segments "from one rank's segment to the next" put_latency -w shared
}

@test "--disp-unit: the origin's unit in place of the target's" {
    missed first-unit put_latency --target-disp 16
    caught first-unit "target window" put_latency --disp-unit 4
}

@test "--target-disp: a displacement cut to 31 bits" {
    missed narrow put_latency -w create --target-disp 1G
    caught narrow "target window" put_latency -w create --target-disp 2G
}

@test "--target-disp: an extra byte at the window's start, and on each side of the message" {
    caught extra,amount=-1048576 "before the displacement*index 0:" put_latency --target-disp 1M
    caught underrun "before the displacement*index 1048575:" put_latency --target-disp 1M
    caught overrun "target window after the message" put_latency --target-disp 1M
}

@test "--empty-ranks: an origin without memory makes no call" {
    missed skip-empty put_latency -w create
    caught skip-empty "target window" put_latency -w create --empty-ranks
}

@test "--info: a hint that moves the window" {
    missed move-base put_latency
    caught move-base "target window" put_latency --info mpi_minimum_memory_alignment=64
}

@test "--ordering: a call that overtakes, for each ordering that the hints leave" {
    local ordering
    missed overtake acc_latency
    for ordering in waw raw war rar; do
        caught overtake "($ordering)" acc_latency --ordering --info "accumulate_ordering=$ordering"
    done
    caught overtake,amount=1 "(raw)" fop_latency --ordering -w create -s fence
    missed overtake,amount=1 fop_latency --ordering -w create -s fence --info accumulate_ordering=waw,war
}

@test "--ddt-on: the origin's datatype in place of the target's" {
    missed origin-type put_latency -w create -D vect:4:2
    caught origin-type "target window" put_latency -w create -D vect:4:2 --ddt-on receive
}

@test "-D random: a lower bound that is ignored" {
    missed no-lower-bound put_latency -w create -D struct:3
    caught no-lower-bound "target window" put_latency -w create -D random:2
}

@test "--counts 0 and -D empty: a call without data writes a byte" {
    missed one-for-none put_latency
    caught one-for-none "target window" put_latency -D empty
    expect_caught one-for-none 2 osu_put_latency -c --counts 0 "${FEW[@]}"
    [[ $stderr == *"guard bytes after the target window"* ]]
}
