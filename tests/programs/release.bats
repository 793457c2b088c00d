#!/usr/bin/env bats
# What each release did, every later build does. release/__main__.py says how to record one.

load helpers

RELEASES=("$BATS_TEST_DIRNAME"/release/[0-9]*)

# kept_from_every_release ACTION FILE: in those that have saved that file.
kept_from_every_release() {
    local release
    [ -e "${RELEASES[0]}/$2" ]
    for release in "${RELEASES[@]}"; do
        [ ! -e "$release/$2" ] || python3 "$BATS_TEST_DIRNAME/release" "$1" "$release"
    done
}

# with_edited ACTION FILE SED-SCRIPT: fails on a release that was edited to differ from this build.
with_edited() {
    rm -rf edited
    cp -r "${RELEASES[0]}" edited
    chmod -R u+w edited
    sed -i -E "$3" "edited/$2"
    run python3 "$BATS_TEST_DIRNAME/release" "$1" edited
    echo "$output"
    [ "$status" -eq 1 ]
}

@test "programs keep their paths, titles, options, defaults and cases" {
    kept_from_every_release programs programs.json
}

@test "abbreviations keep their meaning" {
    kept_from_every_release abbreviations programs.json
}

@test "commands keep their statuses, tables and record fields" {
    kept_from_every_release commands transcript.txt
}

@test "folders of vmb's commands show all their rows and findings" {
    kept_from_every_release folders sweep
}

@test "a changed program, default or abbreviation is noticed" {
    with_edited programs programs.json '/^\{"built"/{/startup/!d}
        s/osu_hello/osu_hi/; s/Init Test/Start Test/; s/"600"/"60"/'
    [[ $output == *"osu_hi is gone"*"osu_init: title was"*"osu_init: Option(name='timeout'"* ]]
    with_edited abbreviations programs.json '/^\{"built"/{/osu_init/!d}; s/"timeo"/"time"/'
    [ "$output" = "osu_init: --time meant --timeout, which now takes --timeo" ]
}

@test "a changed status, column width, field, type or value is noticed" {
    with_edited commands transcript.txt '/^$/Q; s/^status 0/status 3/; s/^\|16 /|16/
        s/"sync":/"lock":/; s/"median":"<number>"/"median":"<text>"/; s/"warmup":1/"warmup":2/'
    [[ $output == *"- status 3"*"- |16 "*".lock is gone"*".warmup was 2"*".median was"* ]]
}

@test "a row of an old sweep that finds no partner is noticed" {
    with_edited folders sweep.command 's/put_latency .* --sizes/put_latency --sizes/'
    [[ $output == "vmb compare of sweep lacks the rows "*osu_bw* ]]
}
