"""Rankings, odd figures, and the tuner's choice, on made-up figures."""

import unittest
from types import SimpleNamespace

from support import VmbTest
from vmb_tool.analysis.tuning.contest import DEFAULT, Contest, Rule
from vmb_tool.plans.algorithms import Algorithm, implementation_of

NOISE = (1.0, 1.02, 0.98, 1.01, 0.99)


class FiguresTest(VmbTest):
    def write_times(self, name, program, times, validation="passed", **description):
        for launch, noise in enumerate(NOISE):
            rows = [
                {"benchmark": program, "size": size, "validation": validation}
                | {"latency_us": time * noise, "slowest_rank_us": time * noise}
                for size, time in times.items()
            ]
            self.write_launch(f"set/{name}-{launch}.jsonl", rows, **description)

    def test_sides_are_ranked_and_a_wrong_one_comes_last(self):
        for way, time, validation in (("a", 4, "passed"), ("b", 1, "failed"), ("c", 2, "passed")):
            self.write_times(way, "osu_bcast", {8: time}, validation, environment={"UCX_WAY": way})
        lines = self.vmb("compare", "set", "--by", "UCX_WAY", status=1).stdout.splitlines()
        self.assertEqual(
            [line.strip() for line in lines[-3:]],
            ["1. 0.50  c (fastest in 1)", "2. 1.00  a (fastest in 0)", "3. 0.25  b (FAILS)"],
        )

    def oddities(self, times):
        for program, own in times.items():
            self.write_times(program, f"osu_{program}", own)
        text = self.vmb("report", "set", "--csv", "rows.csv").stdout
        return [line for line in text.splitlines() if line.startswith("Odd: ")]

    def test_sound_figures_are_not_odd(self):
        times = {"allreduce": {8: 4.1, 16: 4}, "reduce": {8: 2}, "bcast": {8: 2}}
        self.assertEqual(self.oddities(times | {"allgather": {8: 3}, "alltoall": {8: 3}}), [])

    def test_each_kind_of_odd_figure_is_flagged(self):
        times = {"allreduce": {8: 9}, "reduce": {8: 2}, "bcast": {8: 2, 16: 1}}
        lines = self.oddities(times | {"allgather": {8: 6}, "alltoall": {8: 3}})
        self.assertCountEqual(
            [(line.split()[1].rstrip(":"), line.partition("as long as ")[2]) for line in lines],
            [
                ("osu_bcast", "16"),
                ("osu_allreduce", "osu_reduce plus osu_bcast"),
                ("osu_allgather", "osu_alltoall"),
            ],
        )


class ChoiceTest(unittest.TestCase):
    def test_the_default_stays_where_a_gain_is_small_or_within_noise(self):
        times = {8: [5] * 5, 32: [5] * 5, 128: [9.7] * 5, 512: [3, 4, 5, 11, 12], 2048: [5] * 5}
        ring = Algorithm("bcast", "ring", "")
        timing = SimpleNamespace(ranks=4, cases=[SimpleNamespace(size=size) for size in times])
        contest = Contest("bcast", timing, [], [ring])
        for size, own in times.items():
            contest.figures["ring"][size] = own
            contest.figures[DEFAULT][size] = [10 * noise for noise in NOISE]
        contest.choose(0.05)
        self.assertEqual(list(contest.rules()), [Rule(ring, 4, 8, 128), Rule(ring, 4, 2048, 4096)])

    def test_a_library_that_only_mentions_mpich_is_unknown(self):
        self.assertIsNone(implementation_of("MPI VERSION    : CRAY MPICH version 8.1.28"))
