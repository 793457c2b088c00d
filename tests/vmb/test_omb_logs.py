import unittest
from pathlib import Path

from support import VmbTest
from vmb_tool.model.omb_text import parse_omb_text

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
LATENCY = ("# OSU MPI Latency Test v5.6.2", "# Size          Latency (us)")


def row(size, figure):
    return f"{size:<10}{figure:>18.2f}"


def launches(*lines, label=""):
    return "".join(f"{label.format(n)}{line}\n" for n, line in enumerate(lines * 3, 7))


class LogTest(VmbTest):
    def compare(self, text, status):
        self.write("a.txt", launches(*LATENCY, row(1, 2), row(2, 3)))
        self.write("b.txt", text)
        return self.vmb("compare", "a.txt", "b.txt", status=status)

    def test_a_log_is_a_baseline_for_records(self):
        log = "\ufeff" + "".join(OLD_LOG.format(x) for x in NOISE)
        self.write("old.log", log.replace("\n", "\r\n"))
        usual = {"window": "allocate", "validation": "off"}
        self.write_launches("new/flush", [2 * x for x in NOISE], sync="flush", **usual)
        self.write_launches("new/lock", NOISE, sync="lock", **usual)
        text = self.vmb("compare", "old.log", "new", status=1).stdout
        self.assertRegex(text, r"(?s)5/5 .*\n1 rows: 1 regression")

    def test_labels_of_launchers_are_passed_over(self):
        for label in ("0: ", " 0: ", "[1,0]<stdout>:", "[0] ", "2020-01-02T10:00:{}Z "):
            answer = self.compare(launches(*LATENCY, row(1, 4), row(2, 6), label=label), status=1)
            self.assertIn("2 rows: 2 regression", answer.stdout)
            self.assertEqual(answer.stderr, "")

    def test_a_warning_glued_to_a_row(self):
        text = launches(*LATENCY, row(1, 2), row(2, 6) + "[node:7] Warning: slow path")
        self.assertIn("2 rows: 1 regression", self.compare(text, status=1).stdout)

    def test_a_row_that_was_not_read_is_named(self):
        answer = self.compare(launches(*LATENCY, row(1, 2), "Warning" + row(2, 6)), status=3)
        self.assertIn("b.txt: line(s) 4, 8, 12 look like rows", answer.stderr)

    def test_a_crash_now_fails(self):
        text = launches(*LATENCY, row(1, 2), "[node:7] *** Process received signal ***")
        self.assertRegex(self.compare(text, status=1).stdout, r"\n2 .*off/crash +NOW FAILS")

    def test_a_log_that_just_stops_is_no_success(self):
        answer = self.compare(launches(*LATENCY, row(1, 2)), status=3)
        self.assertIn("INCOMPLETE: 1 row(s) of a.txt have no result", answer.stdout)

    def test_tables_under_other_headings_are_other_cases(self):
        def log(headings, verdicts):
            tables = (
                f"# {h}\n{LATENCY[1]}\n{row(8, 1)}  {v}\n" for h, v in zip(headings, verdicts)
            )
            return "".join(f"{LATENCY[0]}\n{table}" for table in tables)

        for headings in (
            [f"Operation: MPI_{op}." for op in ("SUM", "MAX", "PROD")],
            [f"User op: {op}." for op in ("sum", "pivot", "matmul")],
            [f"Window size: {size}" for size in (1, 2, 4)],
            [f"[ pairs: {pairs} ] [ window size: 64 ]" for pairs in (1, 2, 4)],
            [f"Access: at, mode: {mode}, layout: strided" for mode in ("split", "a", "b")],
            ["Use: --comm dup", "Use: --comm dup --threads 2", "Datatype: MPI_INT."],
            [f"Number of Receiver threads: {count}" for count in (2, 3, 4)],
        ):
            self.write("a.txt", log(headings, ("Pass", "Fail", "Pass")))
            self.write("b.txt", log(headings, ("Fail", "Fail", "Fail")))
            text = self.vmb("compare", "a.txt", "b.txt", status=1).stdout
            self.assertRegex(text, r"\n3 rows: .* 2 new validation")
            self.assertEqual(text.count(" 1/1 "), 3)

    def test_a_job_scripts_comments_do_not_part_repeats(self):
        text = "".join(
            "\n".join([*LATENCY, row(1, 2), f"# run {n}\n# Date: {n}\n"]) for n in range(3)
        )
        self.write("a.txt", text)
        self.assertIn(" 3/3 ", self.vmb("compare", "a.txt", "a.txt").stdout)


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
            (run,) = parse_omb_text(f"\n# OSU MPI{title} Test v7.4\n{row}\n", Path("log")).runs
            figure = "bandwidth_mb_s" if "Bandwidth" in title else "latency_us"
            self.assertEqual((run.results[0]["benchmark"], run.results[0][figure]), (program, 3.5))

    def test_old_one_sided_titles(self):
        text = f"# OSU One Sided MPI_Put latency Test v3.1\n{row(4, 3.5)}\n"
        (run,) = parse_omb_text(text, Path("log")).runs
        self.assertEqual(run.results[0]["benchmark"], "osu_put_latency")
