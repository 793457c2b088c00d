import itertools
import random
import re
import unittest

from support import VmbTest
from vmb_tool.analysis.intervals import median_interval, ratio_interval

NOISE = (1.0, 1.02, 0.99, 1.03, 0.98)


class CompareTest(VmbTest):
    def test_the_way_in_which_vmb_follows_a_launch_is_no_difference(self):
        self.write_launch("a/1.jsonl", [{"latency_us": 1}], settings={})
        self.write_launch("b/1.jsonl", [{"latency_us": 1}], settings={"events": True})
        self.assertIn("1 rows", self.vmb("compare", "a", "b").stdout)

    def test_slower_beyond_noise_and_threshold(self):
        self.write_launches("a", NOISE)
        self.write_launches("b", [1.25 * x for x in NOISE])
        self.assertRegex(self.vmb("compare", "a", "b", status=1).stdout, r"1\.250 .*REGRESSION")
        self.assertIn("improvement", self.vmb("compare", "b", "a").stdout)
        self.vmb("compare", "a", "b", "--threshold", "30%")

    def test_slower_within_noise(self):
        self.write_launches("a", (1.0, 1.4, 0.9, 1.1, 1.0))
        self.write_launches("b", (1.3, 1.2, 1.0, 1.5, 1.4))
        text = self.vmb("compare", "a", "b").stdout
        self.assertRegex(text, r"(?s)within noise.*In 1 row.*could hide")

    def test_a_gain_that_may_be_large_is_not_called_the_same(self):
        self.write_launches("a", NOISE)
        self.write_launches("b", (0.6, 0.7, 0.71, 0.8, 0.96))
        self.assertRegex(self.vmb("compare", "a", "b").stdout, r"0\.58 to 0\.98 .* not slower\n")
        self.assertRegex(self.vmb("compare", "a", "a", "--threshold", "6").stdout, r" same\n")

    def test_columns_stay_apart(self):
        self.write_launches("a", [1e9 * x for x in NOISE], size=2**40, validation="warning")
        self.write_launches("b", [1e14 * x for x in NOISE], size=2**40, validation="warning")
        text = self.vmb("compare", "a", "b", status=1).stdout
        heading, row = text[text.index("# Size") :].splitlines()[:2]
        self.assertEqual(len(row.split()), 10)
        self.assertEqual(heading.index("Verdict"), row.index("REGRESSION"))

    def test_less_bandwidth_is_worse(self):
        self.write_launches("a", [100 * x for x in NOISE], "bandwidth_mb_s")
        self.write_launches("b", [70 * x for x in NOISE], "bandwidth_mb_s")
        self.vmb("compare", "a", "b", status=1)
        self.vmb("compare", "b", "a")

    def test_one_launch_cannot_tell(self):
        self.write_launches("a", [1.0])
        self.write_launches("b", [9.0])
        self.assertIn("cannot tell", self.vmb("compare", "a", "b").stdout)

    def test_by_memory_shows_verdicts_side_by_side(self):
        self.write_launches("a/host", [1.0])
        self.write_launches("a/gpu", [4.0], memory="cuda", validation="failed")
        text = self.vmb("compare", "a", "--by", "memory", status=1).stdout
        self.assertRegex(text, r"(?s)A: host\n# B: cuda.*4\.000 .*passed/failed +NOW FAILS")

    def test_by_memory_sets_a_gpus_created_window_against_the_hosts_allocated_one(self):
        self.write_launches("a/host", [1.0], window="allocate")
        self.write_launches("a/dynamic", [1.0], window="dynamic")
        self.write_launches("a/gpu", [4.0], window="create", memory="cuda", validation="failed")
        text = self.vmb("compare", "a", "--by", "memory", status=1).stdout
        self.assertRegex(text, r"(?s)window=allocate / create.*passed/failed +NOW FAILS")
        self.assertIn("1 rows: ", text)

    def test_by_memory_prefers_the_hosts_created_window(self):
        self.write_launches("a/allocated", [1.0], window="allocate")
        self.write_launches("a/created", [1.0], window="create", validation="failed")
        self.write_launches("a/gpu", [1.0], window="create", memory="cuda", validation="failed")
        text = self.vmb("compare", "a", "--by", "memory").stdout
        self.assertIn("failed/failed", text)
        self.assertIn("1 rows: ", text)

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
            self.write_launches(name, [1.0], datatype="<i>", validation='"><u>')
        self.vmb("compare", "a", "<b>", "--html", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertIn("&lt;b&gt; against a", page)
        self.assertNotRegex(page, "<[biu]>")

    def test_other_settings_are_other_cases(self):
        self.write_launch("a.jsonl", [{"latency_us": 1}], settings={"wrap": True})
        self.write_launch("b.jsonl", [{"latency_us": 1}], settings={"wrap": False})
        self.assertIn("in common", self.vmb("compare", "a.jsonl", "b.jsonl", status=2).stderr)

    def test_representations_of_one_command_are_other_cases(self):
        for name in ("native", "external32"):
            result = {"latency_us": 1, "representation": name}
            self.write_launch(f"{name}.jsonl", [result], settings={"representation": "all"})
        refusal = self.vmb("compare", "native.jsonl", "external32.jsonl", status=2)
        self.assertIn("in common", refusal.stderr)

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
            ("cut.jsonl", 3, "cut.jsonl:3: the last line is cut off"),
        ):
            self.assertIn(cause, self.vmb("compare", "good.jsonl", name, status=status).stderr)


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
