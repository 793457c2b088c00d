"""Results of another library, other tuning variables, or with and without -c are kept apart."""

import csv
import subprocess

from support import FakeProgramTest, VmbTest


class RecordsTest(VmbTest):
    def write_setup(self, name, figure, validation="passed", **description):
        for number in range(3):
            rows = [{"latency_us": figure, "validation": validation}]
            self.write_launch(f"{name}-{number}.jsonl", rows, **description)

    def test_two_libraries_in_one_folder(self):
        self.write_setup("set/old", 1, mpi_library="Some MPI v4, ident: 4")
        self.write_setup("set/new", 2, mpi_library="Some MPI v5, ident: 5")
        text = self.vmb("compare", "set", "--by", "mpi_library", status=1).stdout
        self.assertRegex(text, r"(?s)A: Some MPI v4\n# B: Some MPI v5\n.* 2\.000 .* 3/3 ")
        self.vmb("report", "set", "--csv", "rows.csv")
        with (self.folder / "rows.csv").open() as file:
            seen = {(row["mpi_library"], row["latency_us"]) for row in csv.DictReader(file)}
        self.assertEqual(seen, {("Some MPI v4", "1"), ("Some MPI v5", "2")})

    def test_each_value_of_a_variable_meets_its_like(self):
        for side, slow in (("a", 5), ("b", 10)):
            self.write_setup(f"{side}/one", 1, environment={"UCX_TLS": "sm"})
            self.write_setup(f"{side}/two", slow, environment={"UCX_TLS": "tcp"})
        text = self.vmb("compare", "a", "b", status=1).stdout
        self.assertRegex(text, r"(?s)UCX_TLS=sm.* same\n.*UCX_TLS=tcp.*\n2 rows: 1 regression")
        self.assertIn("B: tcp", self.vmb("compare", "a", "--by", "UCX_TLS", status=1).stdout)

    def test_a_variable_of_one_job_is_no_difference(self):
        for number in range(3):
            variables = {"OMPI_MCA_initial_wdir": f"/job/{number}"}
            self.write_launch(f"a/{number}.jsonl", [{"latency_us": 1}], environment=variables)
        self.assertIn(" 3/3 ", self.vmb("compare", "a", "a").stdout)

    def test_the_default_timing_is_that_of_records_without_one(self):
        self.write_launch("a.jsonl", [{"latency_us": 1}])
        for timing in ("barrier", "synchronized"):
            rows = [{"latency_us": 1, "timing": timing}]
            self.write_launch(f"{timing}.jsonl", rows, settings={"timing": timing})
        self.assertIn("1 rows", self.vmb("compare", "a.jsonl", "barrier.jsonl").stdout)
        self.vmb("compare", "a.jsonl", "synchronized.jsonl", status=2)

    def test_checked_figures_are_not_held_against_unchecked_ones(self):
        self.write_setup("a/plain", 1, validation="off")
        self.write_setup("b/checked", 2)
        self.assertIn("not comparable", self.vmb("compare", "a", "b", status=3).stdout)
        self.write_setup("b/plain", 1, validation="off")
        self.assertRegex(self.vmb("compare", "a", "b").stdout, r"off/off +same\n\n1 rows")


class LaunchTest(FakeProgramTest):
    def test_no_resuming_under_another_variable(self):
        self.launch("sweep", "acc_latency", UCX_FAKE="1")
        self.reopen()
        for variables in ({"UCX_FAKE": "2"}, {}):
            answer = self.launch("sweep", "acc_latency", status=2, **variables)
            self.assertIn("another value of UCX_FAKE", answer.stderr)
        self.launch("sweep", "acc_latency", UCX_FAKE="1")

    def test_no_resuming_under_another_library(self):
        self.launch("sweep", "one-sided", faults={"* 16": "kill-vmb-once"}, status=-9)
        answer = self.launch("sweep", "one-sided", status=2, FAKE_LIBRARY="Other 2")
        self.assertIn("now load Other 2", answer.stderr)
        self.launch("sweep", "one-sided")
        self.assertEqual([row["size"] for row in self.results()], [4, 8, 16] * 2)

    def test_a_repeat_line_brings_its_variables(self):
        words, value = ("check", "fop_latency", "--ranks", "2"), "a b;$(false) 'c'"
        text = self.launch(*words, faults={"* 16": "wrong"}, status=1, UCX_FAKE=value).stdout
        (command,) = [line.split("repeat:")[1] for line in text.splitlines() if "repeat:" in line]
        self.write("tree/mpi/one-sided/osu_fop_latency", '#!/bin/sh\nprintf %s "$UCX_FAKE"\n')
        self.assertEqual(subprocess.check_output(["sh", "-c", command], text=True), value)
