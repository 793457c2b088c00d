"""The pairwise part of `vmb check`."""

import os
from collections import defaultdict
from itertools import combinations, product
from unittest import mock

from support import CombiningTest, rule
from vmb_tool.launch.catalogue import find_programs
from vmb_tool.model.jobs import Combination
from vmb_tool.plans.combinations import Legality
from vmb_tool.plans.generated import generate
from vmb_tool.plans.pairwise import Pairwise

PAIR = rule("wrong", comm="reversed", buffers="fresh")


def pairs_in(row):
    given = {option: row.values.get(option) for option in row.program.dimensions}
    levels = {**given, "operation": row.program.operation, "ranks": row.ranks}
    hollow = {("counts", "0"), ("ddt", "empty")} & {*row.choices}
    return {pair for pair in combinations(sorted(levels.items()), 2) if hollow <= {*pair}}


def is_legal(row):
    """The fake programs' rules, stated a second time."""
    value = row.values.get
    return not (
        value("comm", "").startswith("inter")
        or (":2" in value("comm", "") and row.ranks < 4)
        or (value("requests") is not None and value("sync-option") in ("fence", "pscw"))
        or (value("ddt-on") and not value("ddt"))
        or (value("buffer-offset") == "1,3" and value("type") != "char")
    )


def every_legal_pair(bases):
    """By trying each two options in all their values, with any datatype that they may need."""
    found = set()
    for base in bases:
        dimensions = base.program.dimensions
        levels = {o: [*[None] * (not d.always), *d.values] for o, d in dimensions.items()}
        usual = {option: values[0] for option, values in levels.items()}
        for a, b in combinations(levels, 2):
            for x, y, ddt in product(levels[a], levels[b], (None, "cont")):
                if is_legal(row := base.changed({**usual, "ddt": ddt, a: x, b: y})):
                    found |= pairs_in(row)
    return found


class CoveringTest(CombiningTest):
    def test_every_legal_pair_is_in_one_of_few_legal_rows(self):
        with mock.patch.dict(os.environ, FAKE_RULES="[]"):
            programs = find_programs([self.folder / "tree"])
            bases = [Combination(program, n, "host") for program in programs for n in (2, 3, 4)]
            rows = Pairwise(bases, Legality()).rows
        self.assertTrue(all(map(is_legal, rows)))
        self.assertEqual(every_legal_pair(bases).difference(*map(pairs_in, rows)), set())
        self.assertLess(len(rows), 100)  # the product has millions

    def test_an_option_with_one_value_meets_every_program_on_real_data(self):
        with mock.patch.dict(os.environ, FAKE_RULES="[]"):
            programs = find_programs([self.folder / "tree"])
            rows = Pairwise([Combination(one, 2, "host") for one in programs], Legality()).rows
        real = [row for row in rows if {("counts", "0"), ("ddt", "empty")}.isdisjoint(row.choices)]
        for program, option in product(programs, ("threads", "requests")):
            self.assertTrue(any(row.program is program and option in row.values for row in real))

    def test_the_commands_are_the_same_in_every_process(self):
        first, second = (self.check([], "--dry-run", status=0, PYTHONHASHSEED=n) for n in "12")
        self.assertIn("--threads 2", first.stdout)
        self.assertEqual(first.stdout, second.stdout)


class PairwiseTest(CombiningTest):
    def test_threads_double_the_launches_of_a_right_library(self):
        self.check([], "--ranks", "4", status=0)
        self.assertEqual(len(self.launches()), 3)
        self.assertEqual({row.get("threads") for row in self.results()}, {None, "2"})

    def test_a_fault_that_needs_two_options_is_named_after_them(self):
        self.check([PAIR], "--ranks", "2")
        (finding,) = self.findings()
        self.assertEqual(
            finding["details"]["id"], "wrong-one-sided-calls-with-comm-reversed-buffers-fresh"
        )
        self.assertRegex(finding["command"], r" -T \w+ --comm reversed --buffers fresh$")
        self.assertIn("comm=reversed, buffers=fresh", finding["details"]["example"])
        self.assertIsNone(generate(finding["cases"][0] | {"datatype": "MPI_INT"}))

    def test_a_fault_hides_no_other_in_the_commands_that_it_fails(self):
        self.check([], "--ranks", "2", status=0, out="clean")
        rows = [row for row in self.results("clean") if row["size"] and row.get("ddt") != "empty"]
        names = ("comm", "buffers", "buffer_offset", "ddt", "sync")
        pairs = defaultdict(list)
        for row in rows:
            for pair in combinations([(name, row[name]) for name in names if name in row], 2):
                pairs[pair].append(row)
        hidden = next(p for p, its in pairs.items() if all("in_flight" in row for row in its))
        self.check([rule("wrong", in_flight="3"), rule("crash", **dict(hidden))], "--ranks", "2")
        self.assertEqual([finding["kind"] for finding in self.findings()], ["wrong", "crash"])

    def test_a_leak_that_needs_two_options_is_a_finding_of_its_own_kind(self):
        leak = rule("leak-when-long", comm="reversed", ddt="vect*")
        text = self.check([leak], "--ranks", "2", habits="long-runs").stdout
        (finding,) = self.findings()
        self.assertEqual(
            finding["details"]["id"], "leak-one-sided-calls-with-ddt-vect-comm-reversed"
        )
        self.assertRegex(text, r"(?s)Leaks\n=+\n.*grew\s+by\s+48.0\s+bytes.*repeat: .* -i 1200 ")
        accepting = ("--ranks", "2", "--expect", "out/expect.txt")
        self.check([leak], *accepting, habits="long-runs", status=0, out="known")

    def test_another_program_with_the_fault_is_listed_with_a_command(self):
        text = self.check([rule("crash", threads="2")], "--ranks", "2").stdout
        self.assertEqual(len(self.findings()), 1)
        self.assertRegex(text, r"also: +-n 2 osu_\w+ -c -i 2 --counts \d+ -T \w+ --threads 2\n")

    def test_a_hang_is_waited_for_once_and_then_avoided(self):
        text = self.check([rule("hang", buffers="fresh")], "--ranks", "2").stdout
        self.assertRegex(
            text, r"(?s)with --buffers fresh \(hang, 4 cases\).*Not run.*too many launches"
        )
        self.assertEqual([seconds for seconds in self.stalls() if seconds != "0.5"], ["5"])

    def test_a_hang_that_the_matrix_has_proved_is_not_proved_again(self):
        hang = rule("hang", size="17", datatype="MPI_[LC]*")
        self.check([hang], "fop_latency", "--ranks", "2", FAKE_FAMILY="tickets")
        (finding,) = self.findings()
        self.assertIn("MPI_CHAR", finding["details"]["types"])  # only combinations have it
        self.assertNotIn("5", self.stalls())

    def test_long_runs_of_the_matrix_start_on_a_fresh_heap(self):
        self.check([], "--ranks", "2", habits="long-runs", status=0)
        launches = [file.read_text() for file in self.folder.glob("out/*.commands")]
        (long,) = (commands for commands in launches if "-i 66000" in commands)
        self.assertEqual(long.count("-i 66000"), long.count("\n"))

    def test_a_library_that_is_slow_to_start_has_the_same_findings(self):
        rules = [PAIR, rule("crash", threads="2")]
        self.check(rules, "--ranks", "2", out="quick")
        self.check(rules, "--ranks", "2", habits="slow-start")
        self.assertEqual(*([f["details"] for f in self.findings(out)] for out in ("out", "quick")))

    def test_a_slow_command_is_no_hang(self):
        self.check([rule("pause", comm="dup", threads="2")], "--ranks", "2", status=0)
        self.assertEqual(set(self.stalls()), {"0.5", "5"})

    def test_a_hang_that_an_earlier_command_causes_is_traced_to_that(self):
        culprit = rule("leaves-hang", benchmark="osu_acc_latency", comm="node", ddt="empty")
        self.check([culprit], "--ranks", "2")
        titles = [finding["title"] for finding in self.findings()]
        self.assertRegex("\n".join(titles), r"\Adamage that osu_acc_latency leaves[^\n]*\Z")
        self.assertIn("5", self.stalls())

    def test_a_race_is_one_finding_and_hides_no_steady_fault(self):
        self.check(
            [rule("wrong-at-times", threads="*"), rule("wrong", ddt="empty")], "--ranks", "2"
        )
        self.assertCountEqual(
            [finding["title"].partition(" (")[0] for finding in self.findings()],
            ["race in one-sided calls with threads", "one-sided calls with --ddt empty"],
        )

    def test_a_race_that_ends_launches_is_avoided_and_its_hangs_are_not_waited_for(self):
        rules = [rule("hang", threads="*", requests="True"), rule("crash-at-times", threads="*")]
        text = self.check(rules, "--ranks", "2").stdout
        failing = [one["title"].partition(" (")[0] for one in self.findings() if one["fails"]]
        self.assertEqual(failing, ["race in one-sided calls with threads"])
        self.assertRegex(text, r"(?s)Not run.*too many launches")
        self.assertEqual(set(self.stalls()), {"0.5"})

    def test_groups_are_not_blamed_for_being_small(self):
        rules = [
            rule("crash", ddt="empty", comm="s*:2"),
            rule("crash", ddt="empty", ranks="2"),
        ]
        self.check(rules, "--ranks", "4")
        titles = [one["title"].partition(" (")[0] for one in self.findings() if one["fails"]]
        self.assertEqual(titles, ["one-sided calls with --ddt empty"])

    def test_expectations_name_the_options(self):
        offset = rule("wrong", buffer_offset="4088,24")
        self.check([offset], "--ranks", "2")
        self.assertIn("buffer_offset='4088?24'", (self.folder / "out/expect.txt").read_text())
        self.check([offset], "--ranks", "2", "--expect", "out/expect.txt", status=0, out="all")
        self.write("known", "buffer_offset=8,8,4088,24")
        self.check([offset], "--ranks", "2", "--expect", "known", status=0, out="listed")
        other = rule("wrong", buffer_offset="8")
        self.check([other], "--ranks", "2", "--expect", "out/expect.txt", out="other")

    def test_compare_and_report_tell_the_options_apart(self):
        self.check([], "--ranks", "2", status=0, out="before")
        self.check([PAIR], "--ranks", "2", out="after")
        text = self.vmb("compare", "before", "after", status=1).stdout
        self.assertRegex(text, r"(?s)New faults.*wrong: .* with --comm reversed, --buffers fresh")
        self.vmb("report", "after", "--csv", "rows.csv", "--html", "page.html", status=0)
        self.assertIn("--comm reversed --buffers fresh", (self.folder / "page.html").read_text())
        heading = (self.folder / "rows.csv").read_text().splitlines()[0].split(",")
        self.assertLessEqual({"comm", "buffers", "buffer_offset", "ddt_on", "threads"}, {*heading})

    def test_a_check_that_was_killed_at_its_end_replays_with_one_launch(self):
        rules = [PAIR, rule("crash", in_flight="3", ddt="vect*")]
        text, launches = self.check(rules, "--ranks", "2").stdout, self.launches()
        self.reopen()
        self.assertEqual(self.check([], "--ranks", "2").stdout, text)
        self.assertEqual(self.launches(), sorted([*launches, "confirm-resume-1.launch.json"]))
        self.assertEqual(len(self.findings()), 2)
