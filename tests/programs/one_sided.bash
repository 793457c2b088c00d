# Shared by the files about the ways to use one-sided calls.
# shellcheck disable=SC2034 # the bats files read FEW

load helpers

FEW=(-i 2 -x 0)

# scripts/with-mpi sets this variable for +tcp, whichever the library.
needs_shared_memory() {
    [ -z "${MPIR_CVAR_NOLOCAL:-}" ] || skip "the ranks share no memory"
}

# refused TEXT PROGRAM ARGUMENT...: on 2 ranks, without a launch.
refused() {
    local answer
    answer=$("$(program_path "osu_$2")" "${@:3}" --describe=2 | jq -r '"\(.status) \(.message)"')
    echo "$answer"
    [[ $answer == "2 "*$1* ]]
}

# In out.jsonl, a mismatch has `fetched` if its words say so, and only then.
flags_fetched_data() {
    [ "$(results 'map(.mismatch // empty | (.fetched == true) == (.what | test("fetched")))
        | unique')" = "[true]" ]
}
