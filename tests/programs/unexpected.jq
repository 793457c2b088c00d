# Prints what is wrong with one launch's records, given its $status and the $known failures.
#
# An entry of expected-failures.json covers a result if `library` matches the MPI library, and each
# pattern in `where` matches the whole of that field of the result or, failing that, of the run's
# settings or environment (`size_mod_16` counts as a field). An entry with "ends_launch" covers
# instead a launch that died.
(map(select(.record == "run")) | first) as $run
| def covers($result):
    all(.where | to_entries[];
        .value as $pattern
        | $result[.key] // $run.settings[.key] // $run.environment[.key] // $run[.key]
        | tostring | test("^(\($pattern))$"));
  ($known[0] | map(.library as $library | select($run.mpi_library // "" | test($library)))) as $entries
| map(select(.record == "result") | .size_mod_16 = .size % 16) as $results
| ($results | map(select(.validation == "failed"))) as $failed
| if $run == null then "no run record; status \($status)"
  elif last.record != "end" or ($status > 4 and $status != 77) or (last.message // "" | test("MPI error")) then
    select(any($entries[]; .ends_launch and covers({})) | not) | "the launch died; status \($status)"
  elif $status != (if $failed == [] then 0 else 1 end) then "status \($status): \(last.message)"
  elif all($results[]; .checked_calls == 0) then "nothing was checked"
  else empty end,
  ($failed[] | . as $result | select(any($entries[]; (.ends_launch | not) and covers($result)) | not)
   | "unexpected failure: \(.mismatch)")
