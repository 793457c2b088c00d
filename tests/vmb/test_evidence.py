"""Status 0 needs evidence: what is missing, cut off, unchecked or ignored is never a pass."""

import json
import xml.etree.ElementTree as ET

from support import FakeProgramTest, VmbTest

CHECK = ("check", "--ranks", "2", "--junit", "junit.xml")


class CheckTest(FakeProgramTest):
    def assert_incomplete_everywhere(self, text, reason, out="out"):
        self.assertRegex(text.splitlines()[-1], f"^INCOMPLETE: .*{reason}")
        junit = ET.parse(self.folder / "junit.xml").getroot()
        self.assertEqual(junit.get("errors"), "1")
        self.assertRegex(junit.find("*/error").get("message"), reason)
        self.vmb("report", out, "--html", "page.html")
        self.assertRegex((self.folder / "page.html").read_text(), f"INCOMPLETE: [^<]*{reason}")

    def test_cases_that_could_not_be_run(self):
        text = self.launch(*CHECK, faults={"fop_latency * 16": "no-memory"}, status=3).stdout
        self.assert_incomplete_everywhere(text, "could not be run")
        passed = ET.parse(self.folder / "junit.xml").findall("*[@classname='Passed']")
        self.assertEqual([case.get("name") for case in passed], ["osu_acc_latency"])

    def test_a_case_in_which_nothing_was_compared(self):
        text = self.launch(*CHECK, faults={"fop_latency * 16": "unchecked"}, status=3).stdout
        self.assertIn("nothing was compared", text)

    def test_memory_on_which_nothing_ran(self):
        text = self.launch(*CHECK, "--memory", "rocm", status=77).stdout
        self.assert_incomplete_everywhere(text, "nothing ran on rocm")
        words = ("sweep", "acc_latency", "--memory", "host,rocm")
        self.assertIn("nothing ran on rocm", self.launch(*words, out="sweep", status=77).stdout)

    def test_a_soak_that_ends_before_it_reaches_a_kind_of_memory(self):
        words = ("check", "--soak", "0.001s", "--ranks", "2", "--memory", "cuda")
        self.assertIn("nothing ran on cuda", self.launch(*words, status=77, FAKE_RULES="[]").stdout)

    def test_a_program_that_was_named_and_never_launched(self):
        self.install("mpi/one-sided/osu_cas_latency")
        for command in ("check", "sweep"):
            words = (command, "cas_latency", "fop_latency", "--ranks", "3")
            answer = self.launch(*words, habits="two-only", out=command, status=3)
            self.assertIn("INCOMPLETE: 'cas_latency' has nothing to run", answer.stdout)
            words = (command, "one-sided", "--ranks", "3")
            self.launch(*words, habits="two-only", out=f"{command}-family")

    def test_cases_that_were_given_up_pass_only_if_they_are_listed(self):
        words, faults = (*CHECK, "fop_latency"), {"create flush MPI_INT *": "crash"}
        self.assertIn("not-run", self.launch(*words, faults=faults, status=1).stdout)
        self.launch(*words, "--expect", "out/expect.txt", faults=faults, out="listed")
        self.write("known", "kind=crash type=int\n")
        answer = self.launch(*words, "--expect", "known", faults=faults, out="narrow", status=3)
        self.assert_incomplete_everywhere(answer.stdout, "were given up", "narrow")

    def test_a_killed_check_leaves_no_earlier_pass_in_its_junit_file(self):
        self.launch(*CHECK, out="earlier")
        self.launch(*CHECK, faults={"* 16": "kill-vmb"}, status=-9)
        junit = ET.parse(self.folder / "junit.xml").getroot()
        self.assertEqual((junit.get("tests"), junit.get("errors")), ("1", "1"))


class ComparedLaunchesTest(FakeProgramTest):
    def test_failures_of_a_program_that_the_baseline_lacks_are_new(self):
        self.launch(*CHECK, out="a", FAKE_LACKS="osu_fop_latency")
        for kind in ("wrong", "crash"):
            faults = {"fop_latency create flush MPI_LONG MPI_SUM 4": kind}
            self.launch(*CHECK, out=kind, faults=faults, status=1)
            text = self.vmb("compare", "a", kind, "--html", "page.html", status=1).stdout
            self.assertRegex(text, f"(?s)It has 1 new fault.*New faults.*{kind}: .*repeat:")
            self.assertIn("B is worse than A", (self.folder / "page.html").read_text())

    def test_rows_that_b_was_asked_for_and_could_not_run(self):
        self.launch("sweep", "one-sided", out="a")
        self.launch("sweep", "one-sided", out="lacks", FAKE_LACKS="osu_fop_latency")
        self.assertIn("INCOMPLETE: 3 row(s)", self.vmb("compare", "a", "lacks", status=3).stdout)
        self.vmb("compare", "lacks", "a")
        self.launch("sweep", "one-sided", out="skips", faults={"* 8": "skip"})
        self.assertIn("skipped 2 row(s)", self.vmb("compare", "a", "skips", status=3).stdout)

    def test_an_unfinished_side_even_if_both_have_the_same_rows(self):
        self.launch("sweep", "acc_latency", out="whole")
        self.launch("sweep", "one-sided", faults={"fop_latency *": "kill-vmb"}, status=-9)
        for sides in (("whole", "out"), ("out", "whole")):
            self.assertIn("has not finished", self.vmb("compare", *sides, status=3).stdout)
        self.vmb("report", "out", "--html", "page.html")
        self.assertIn("INCOMPLETE", (self.folder / "page.html").read_text())

    def test_a_folder_that_has_lost_a_file(self):
        for out in "ab":
            self.launch("sweep", "one-sided", out=out)
        (self.folder / "b/0002-osu_fop_latency.1.jsonl").unlink()
        self.assertIn("it is gone", self.vmb("compare", "a", "b", status=3).stdout)

    def test_vmbs_own_files_are_neither_read_twice_nor_named(self):
        self.launch(*CHECK, faults={"MPI_LONG MPI_SUM 4": "wrong"}, status=1)
        answer = self.vmb("compare", "out", "out")
        self.assertEqual(answer.stderr, "")
        counted = self.folder.glob("out/0*.jsonl")
        rows = sum(one.read_text().count('"record": "result"') for one in counted)
        self.vmb("report", "out", "--csv", "rows.csv")
        self.assertEqual(len((self.folder / "rows.csv").read_text().splitlines()), rows + 1)


class ComparedFilesTest(VmbTest):
    LOG = "# OSU MPI Latency Test v7.4\n# Size  Latency (us)  Validation\n8     1.00     {}\n"

    def test_logs_beside_records_are_read_and_other_files_are_named(self):
        for side, verdict in (("a", "Pass"), ("b", "Fail")):
            self.write_launch(f"{side}/1.jsonl", [{"latency_us": 1}])
            self.write(f"{side}/jobs/confirm-7.stdout", self.LOG.format(verdict))
        self.write("b/notes.txt", "ours")
        self.write("b/core", "\0")
        answer = self.vmb("compare", "a", "b", status=1)
        self.assertIn("passed/failed", answer.stdout)
        self.assertRegex(answer.stderr, "b: left out.*: core, notes.txt")

    def test_a_failing_row_that_was_not_read(self):
        self.write("a.txt", self.LOG.format("Pass"))
        self.write("b.txt", self.LOG.format("Pass") + "warning16        2.00     Fail\n")
        self.assertIn(
            "line(s) 4 tell of a failure", self.vmb("compare", "a.txt", "b.txt", status=3).stdout
        )

    def test_a_failure_with_no_row_in_common(self):
        self.write_launch("a.jsonl", [{"latency_us": 1}])
        self.write_launch("b.jsonl", [{"latency_us": 1, "size": 16, "validation": "failed"}])
        self.vmb("compare", "a.jsonl", "b.jsonl", status=1)

    def test_launches_that_were_cut_off_on_both_sides(self):
        path = self.write_launch("a.jsonl", [{"latency_us": 1}])
        path.write_text(path.read_text().replace(json.dumps({"record": "end"}), ""))
        self.assertIn("cut off", self.vmb("compare", "a.jsonl", "a.jsonl", status=3).stdout)

    def test_a_failure_that_only_the_gpu_has_a_row_for(self):
        self.write_launch("set/host.jsonl", [{"latency_us": 1}])
        rows = [{"size": 8}, {"size": 16, "validation": "failed"}]
        self.write_launch(
            "set/gpu.jsonl", [row | {"latency_us": 1, "memory": "cuda"} for row in rows]
        )
        self.vmb("compare", "set", "--by", "memory", status=1)
