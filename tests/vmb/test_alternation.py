"""`vmb compare --run`."""

import json
import random
import shlex
import unittest

from support import FAKE_LAUNCHER, FakeProgramTest
from vmb_tool.analysis.comparison.rows import PairedJudge, outliers_allowed


class AlternationTest(FakeProgramTest):
    def run_pairs(self, faults, *words, status=0, variables=()):
        """The faults are B's."""
        of_b = [f"FAKE_FAULTS={self.fake_environment(faults)['FAKE_FAULTS']}", *variables]
        launchers = FAKE_LAUNCHER, f"{FAKE_LAUNCHER} {shlex.join(of_b)}"
        common = ("--run", "acc_latency", "--programs", "tree", "tree", "--out", "out")
        words = ("compare", *common, "--risk", "20", "--launchers", *launchers, *words)
        return self.vmb(*words, status=status, **self.fake_environment())

    def test_a_slower_row_is_found_and_the_others_are_the_same(self):
        answer = self.run_pairs({"* 8": "twice-as-slow"}, status=1)
        self.assertRegex(answer.stdout, r"\n4 .* same\n8 .* 2\.000 .* REGRESSION\n16 .* same\n")
        self.assertRegex(answer.stdout, "No row is left open.* at most 20%")
        self.assertNotIn("not bound", answer.stderr)
        self.vmb("compare", "out/a", "out/b", status=1)

    def test_either_side_may_go_first(self):
        self.run_pairs({})
        firsts = {
            path.stat().st_mtime_ns < (self.folder / "out/b" / path.name).stat().st_mtime_ns
            for path in self.folder.glob("out/a/*.jsonl")
        }
        self.assertEqual(firsts, {True, False})

    def test_only_undecided_rows_go_on_until_the_time_is_up(self):
        text = self.run_pairs({"* 16": "erratic"}, "--seconds", "6").stdout
        self.assertRegex(text, r"(?s)B may be worse.*The time ran out")
        sizes = [row["size"] for row in self.results("out/b")]
        self.assertEqual(sizes.count(4), min(sizes.count(16), 6))

    def test_a_crash_decides_its_row_at_once(self):
        text = self.run_pairs({"* 16": "crash"}, status=1).stdout
        self.assertRegex(text, r"\n16 .* 1/0 +passed/crash +NOW FAILS")

    def test_ranks_that_are_not_bound_get_a_warning(self):
        answer = self.run_pairs({}, "-m", "4", variables=["FAKE_CPUS=0-1 0-1"])
        self.assertEqual(answer.stderr.count("are not bound"), 1)
        self.assertIn("CPUs of each rank: 0 | 1 in A, 0-1 | 0-1 in B", answer.stdout)

    def test_options_after_the_dashes_reach_both_sides(self):
        self.run_pairs({}, "-m", "4", "--", "-T", "long")
        for side in "ab":
            plan = json.loads((self.folder / "out" / side / "plan.json").read_text())
            self.assertIn("-T long", plan["commands"][0])

    def test_bad_usage(self):
        for words, cause in (
            (("--run", "acc_latency"), "needs two sides"),
            (("a", "b", "--launchers", "x", "y"), "--launchers needs --run"),
            (("--run", "bw", "--by", "sync"), "no --by"),
            (("--run", "bw", "--risk", "0"), "not above 0"),
        ):
            self.assertIn(cause, self.vmb("compare", *words, status=2).stderr)
        answer = self.run_pairs({}, "--html", "no/page.html", status=2)
        self.assertIn("folder does not exist", answer.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_a_decided_comparison_is_not_given_again(self):
        self.run_pairs({})
        self.assertIn("finished results", self.run_pairs({}, status=2).stderr)

    def test_a_program_that_only_one_side_can_run_is_incomplete(self):
        self.install("other/vmb_runner", "other/mpi/one-sided/osu_acc_latency")
        words = ("--run", "one-sided", "--programs", "tree/other", "tree", "--out", "out")
        words += ("--risk", "20", "-m", "4", "--launchers", FAKE_LAUNCHER, FAKE_LAUNCHER)
        text = self.vmb("compare", *words, status=3, **self.fake_environment()).stdout
        self.assertIn("INCOMPLETE: only one side can run osu_fop_latency", text)


class PairedIntervalTest(unittest.TestCase):
    def test_looking_after_every_pair_keeps_the_risk(self):
        """The exact chance that a fair coin ever puts an end of the interval past the median."""
        for risk in (0.05, 0.001):
            alive, missed = {0: 1.0}, 0.0
            for pairs in range(1, 301):
                alive = {k: (alive.get(k, 0) + alive.get(k - 1, 0)) / 2 for k in range(pairs + 1)}
                missed += sum(alive.pop(k) for k in range(outliers_allowed(pairs, risk) + 1))
            self.assertTrue(risk / 4 < missed <= risk, missed)

    def test_pairs_cancel_a_drift_that_is_larger_than_the_change(self):
        noise = random.Random(1)
        a = [noise.uniform(1, 2) for _ in range(30)]
        b = [1.1 * x * noise.uniform(0.97, 1.03) for x in a]
        judge = PairedJudge(0.05, 0.001)
        ratio, interval = judge.estimate(a, b)
        self.assertEqual(judge.verdict(ratio, *interval), "REGRESSION")

    def test_a_sure_change_below_the_threshold_is_no_regression(self):
        self.assertEqual(PairedJudge(0.05, 0.01).verdict(1.03, 1.02, 1.04), "same")
