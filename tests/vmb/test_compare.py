import itertools
import random
import re
import unittest
from pathlib import Path

from support import VmbTest
from vmb_tool.results.intervals import median_interval, ratio_interval
from vmb_tool.results.omb_text import parse_omb_text

NOISE = (1.0, 1.02, 0.99, 1.03, 0.98)
OLD_LOG = """job 12 starts on 2 nodes
\x1b[32m# OSU MPI_Put Latency Test v7.4\x1b[0m
# Window creation: MPI_Win_allocate
# Synchronization: MPI_Win_flush
# Datatype: MPI_CHAR.
# Size          Latency (us)
8                       {:.2f}
2 processes ended
"""


class CompareTest(VmbTest):
    def launches(self, name, figures, field="latency_us", **fields):
        for number, figure in enumerate(figures):
            self.write_launch(f"{name}/{number}.jsonl", [{field: figure, **fields}])

    def test_the_way_in_which_vmb_follows_a_launch_is_no_difference(self):
        self.write_launch("a/1.jsonl", [{"latency_us": 1}], settings={})
        self.write_launch("b/1.jsonl", [{"latency_us": 1}], settings={"events": True})
        self.assertIn("1 rows", self.vmb("compare", "a", "b").stdout)

    def test_slower_beyond_noise_and_threshold(self):
        self.launches("a", NOISE)
        self.launches("b", [1.25 * x for x in NOISE])
        self.assertRegex(self.vmb("compare", "a", "b", status=1).stdout, r"1\.250 .*REGRESSION")
        self.assertIn("improvement", self.vmb("compare", "b", "a").stdout)
        self.vmb("compare", "a", "b", "--threshold", "30%")

    def test_slower_within_noise(self):
        self.launches("a", (1.0, 1.4, 0.9, 1.1, 1.0))
        self.launches("b", (1.3, 1.2, 1.0, 1.5, 1.4))
        text = self.vmb("compare", "a", "b").stdout
        self.assertRegex(text, r"(?s)within noise.*In 1 row.*could hide")

    def test_less_bandwidth_is_worse(self):
        self.launches("a", [100 * x for x in NOISE], "bandwidth_mb_s")
        self.launches("b", [70 * x for x in NOISE], "bandwidth_mb_s")
        self.vmb("compare", "a", "b", status=1)
        self.vmb("compare", "b", "a")

    def test_one_launch_cannot_tell(self):
        self.launches("a", [1.0])
        self.launches("b", [9.0])
        self.assertIn("cannot tell", self.vmb("compare", "a", "b").stdout)

    def test_by_memory_shows_verdicts_side_by_side(self):
        self.launches("a/host", [1.0])
        self.launches("a/gpu", [4.0], memory="cuda", validation="failed")
        text = self.vmb("compare", "a", "--by", "memory", status=1).stdout
        self.assertRegex(text, r"(?s)A: host\n# B: cuda.*4\.000 .*passed/failed +NOW FAILS")

    def test_by_memory_sets_each_way_of_checking_against_the_host(self):
        def launch(name, staging, sizes=(8,), **fields):
            results = [{"latency_us": 2, "size": size, **fields} for size in sizes]
            self.write_launch(f"a/{name}.jsonl", results, settings={"staging": staging})

        gpu = {"memory": "cuda", "check_on": "device"}
        launch("host", "none", (8, 16), check_seconds=0.5)
        launch("direct", "none", check_seconds=0.004, validation="failed", **gpu)
        launch("slow", "none", check_seconds=0.9, memory="cuda", check_on="host")
        self.write_launch(
            "a/staged.jsonl",
            [{"latency_us": 7, "staging": "host", "datatype": "MPI_CHAR", **gpu}],
            settings={"staging": "host"},
        )
        text = self.vmb("compare", "a", "--by", "memory", "--html", "a.html", status=1).stdout
        self.assertRegex(text, r"(?s)B: cuda, checked on the device.*NOW FAILS +500.00 +4.000\n")
        self.assertRegex(text, r"(?s)B: cuda, checked on the host.* 500.00 +900.00\n")
        self.assertRegex(text, r"(?s)B: cuda, staged, checked on the device.* 7.000 +3.500 ")
        page = (self.folder / "a.html").read_text()
        cells = re.sub(r"(<[^>]*>)+", "|", page)
        self.assertIn("|8|passed|failed|2.000|2.000|1.000|500.00|4.000|NOW FAILS|", cells)
        self.assertIn("|cuda, checked on the device|1|1|0|1|1|", cells)

    def test_the_page_keeps_text_as_text(self):
        for name in ("a", "<b>"):
            self.launches(name, [1.0], datatype="<i>", validation='"><u>')
        self.vmb("compare", "a", "<b>", "--html", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertIn("&lt;b&gt; against a", page)
        self.assertNotRegex(page, "<[biu]>")

    def test_other_settings_are_other_cases(self):
        self.write_launch("a.jsonl", [{"latency_us": 1}], settings={"in-place": True})
        self.write_launch("b.jsonl", [{"latency_us": 1}], settings={"in-place": False})
        self.assertIn("in common", self.vmb("compare", "a.jsonl", "b.jsonl", status=2).stderr)

    def test_an_omb_log_is_a_baseline(self):
        log = "\ufeff" + "".join(OLD_LOG.format(x) for x in NOISE)
        self.write("old.log", log.replace("\n", "\r\n"))
        self.launches("new/flush", [2 * x for x in NOISE], window="allocate", sync="flush")
        self.launches("new/lock", NOISE, window="allocate", sync="lock")
        text = self.vmb("compare", "old.log", "new", status=1).stdout
        self.assertRegex(text, r"(?s)5/5 .*\n1 rows: 1 regression")

    def test_damaged_input_names_its_cause(self):
        good = self.write_launch("good.jsonl", [{"latency_us": 1}]).read_text()
        (self.folder / "empty").mkdir()
        self.write("newer.jsonl", good.replace('"format_version": 1', '"format_version": 2'))
        self.write("middle.jsonl", good.replace('"size"', "size"))
        self.write("typed.jsonl", good.replace('"size": 8', '"size": "big"'))
        self.write("cut.jsonl", good[:-5])
        for name, status, cause in (
            ("empty", 2, "empty folder"),
            ("missing", 2, "missing: No such file"),
            ("newer.jsonl", 2, "format version 2"),
            ("middle.jsonl", 2, "middle.jsonl:2: not a line of JSON"),
            ("typed.jsonl", 2, "'size' cannot be 'big'"),
            ("cut.jsonl", 0, "cut.jsonl:3: the last line is cut off"),
        ):
            self.assertIn(cause, self.vmb("compare", "good.jsonl", name, status=status).stderr)


class OmbTitleTest(unittest.TestCase):
    def test_titles_name_their_programs(self):
        for title, program in {
            "_Get latency": "osu_get_latency",
            "_Put-CUDA Bi-directional Bandwidth": "osu_put_bibw",
            " Bi-Directional Bandwidth Persistent": "osu_bibw_persistent",
            "-ROCM Non-Blocking Broadcast Latency": "osu_ibcast",
            " All-to-Allv Personalized Exchange Persistent Latency": "osu_alltoallv_persistent",
            " Non-blocking Neighborhood Alltoallw Latency": "osu_ineighbor_alltoallw",
            " Multiple Bandwidth / Message Rate": "osu_mbw_mr",
            " Barrier Latency": "osu_barrier",
        }.items():
            row = "  3.50" if "Barrier" in title else "4   3.50   Pass"
            (run,) = parse_omb_text(f"\n# OSU MPI{title} Test v7.4\n{row}\n", Path("log"))
            figure = "bandwidth_mb_s" if "Bandwidth" in title else "latency_us"
            self.assertEqual((run.results[0]["benchmark"], run.results[0][figure]), (program, 3.5))


class IntervalTest(unittest.TestCase):
    def test_ratio_interval_misses_in_at_most_one_ordering_of_200(self):
        values = [1.0 + i for i in range(14)]
        splits = list(itertools.combinations(values, 7))
        misses = sum(ratio_interval(a, [x for x in values if x not in a])[0] > 1 for a in splits)
        self.assertEqual((misses, len(splits)), (12, 3432))  # Mann-Whitney's U <= 4

    def test_median_interval_uses_the_tabulated_order_statistics(self):
        values = random.Random(1).sample(range(1, 21), 20)
        self.assertEqual(median_interval(values), (6, 15))
        self.assertEqual(median_interval([3, 1, 2]), (1, 3))
