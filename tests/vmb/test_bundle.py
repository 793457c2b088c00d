"""`vmb bundle`, with the compiler and library of the build tree."""

import json
import os
import shlex
import subprocess
import unittest

from support import LOCAL_MPI, RealProgramTest, preloads
from vmb_tool.launch.launcher import choose_launcher
from vmb_tool.launch.trials import Trials
from vmb_tool.model.findings import Entry
from vmb_tool.plans.generated import generate
from vmb_tool.plans.reproducers import reproducers_for

CASE = {"benchmark": "osu_allreduce", "op": "MPI_MAX", "datatype": "MPI_INT", "size": 16}
CASE |= {"memory": "host", "ranks": 2}
MPIEXEC = os.environ.get("MPIEXEC", "mpiexec") + " -n {ranks}"
PRELOAD = f"LD_PRELOAD={preloads()}"


class BundleTest(RealProgramTest):
    def bundle(self, *words, status=0):
        return self.vmb("bundle", "out", *words, status=status, **LOCAL_MPI)

    def test_a_finding_becomes_a_program_that_fails_only_with_its_fault(self):
        fault = "flip,call=MPI_Scan"
        self.launch("check", "osu_scan", "--ranks", "2", fault=fault, status=1, UCX_OF_A_TEST="a b")
        findings = json.loads((self.folder / "out/findings.json").read_text())["findings"]
        name = max(findings, key=lambda finding: len(finding["cases"]))["details"]["id"]
        self.assertIn("generated", self.bundle(f" {name.upper()}", "--out", "my bundle").stdout)
        folder = self.folder / "my bundle"
        files = {"report.md", "reproducer.c", "run.sh", "output.txt", "system.txt"}
        self.assertEqual({path.name for path in folder.iterdir()}, files)
        self.assertNotIn("vmb", (folder / "reproducer.c").read_text().lower())
        report = (folder / "report.md").read_text()
        self.assertRegex(report, r"(?s)'UCX_OF_A_TEST=a b'.*expected.*MPI library.*MPI_Scan\(")
        again = subprocess.run(
            ["timeout", "-k", "5", "60", folder / "run.sh"],
            env=os.environ | LOCAL_MPI,
            capture_output=True,
            text=True,
        )
        self.assertEqual((again.returncode, "expected" in again.stdout), (1, True))

        self.assertIn("not empty", self.bundle(name, "--out", "my bundle", status=2).stderr)
        self.assertIn(name, self.bundle("nonesuch", status=2).stderr)
        self.assertIn("was not found", self.bundle(name, "--cc", "nonesuch", status=2).stderr)
        broken = ("--launcher", "false {ranks}")
        self.assertIn("did not run on 2 ranks", self.bundle(name, *broken, status=2).stderr)
        self.bundle(name, "--launcher", MPIEXEC, "--out", "right", status=3)
        self.assertFalse((self.folder / "right/reproducer.c").exists())

        saved = self.folder / "out/findings.json"
        saved.write_text(json.dumps(json.loads(saved.read_text()) | {"library": "Other MPI 1"}))
        self.assertIn("ran on Other MPI 1, but", self.bundle(name, status=2).stderr)

    def test_a_launcher_without_enough_slots_is_no_proof(self):
        self.launch("check", "hello", "--ranks", "2")
        saved = self.folder / "out/findings.json"
        case = {"benchmark": "osu_allreduce", "algorithm": "a", "form": "blocking", "ranks": 3}
        case |= {"op": "MPI_SUM", "size": 16}
        finding = Entry("", "", {"id": "wrong-sum"}, "", True, "wrong", [case])
        saved.write_text(json.dumps(json.loads(saved.read_text()) | {"findings": [vars(finding)]}))
        self.write(
            "two-slots", '[ "$1" -le 2 ] || { echo not enough slots; exit 1; }\nshift\n"$@"\n'
        )
        launcher = ("--launcher", f"sh '{self.folder}/two-slots' {{ranks}} {MPIEXEC}")
        answer = self.bundle("wrong-sum", *launcher, status=2)
        self.assertRegex(answer.stderr, "(?s)on 3 ranks under .*two-slots.*not enough slots")

    def trials(self, fault=None):
        launcher = (
            f"{MPIEXEC} {shlex.join(['env', PRELOAD, f'VMB_FAULT={fault}']) if fault else ''}"
        )
        compiler = shlex.split(os.environ.get("MPICC", "mpicc"))
        return Trials(self.folder, compiler, choose_launcher(launcher), LOCAL_MPI, 60)

    def test_every_generated_call_passes_and_can_fail(self):
        for program, more, fault in (
            ("allreduce", {"op": "MPI_PROD", "datatype": "MPI_C_DOUBLE_COMPLEX"}, "drop"),
            ("reduce", {"op": "MPI_MIN", "datatype": "MPI_FLOAT"}, "drop"),
            ("acc_latency", {"window": "create", "op": "MPI_SUM"}, "drop"),
            ("get_acc_latency", {"window": "allocate", "op": "MPI_LXOR"}, "corrupt-fetched"),
            ("fop_latency", {"window": "dynamic", "op": "MPI_REPLACE", "size": 4}, "drop"),
        ):
            source = generate(CASE | more | {"benchmark": f"osu_{program}"})
            right, wrong = self.trials().run(source), self.trials(fault).run(source)
            self.assertEqual(right.status, 0, right.output)
            self.assertTrue(wrong.fails and "expected" in wrong.output, wrong.output)

    def test_a_crash_has_a_backtrace(self):
        trace = self.trials("crash,call=MPI_Allreduce").backtrace(generate(CASE))
        self.assertRegex(trace, r"libvmb_faults\.so\S*[(+]|\(MPI_Allreduce\+")


class SourceTest(unittest.TestCase):
    def test_a_case_with_more_to_it_is_not_generated(self):
        for more in (
            {"ddt": "vect:2:1"},
            {"memory": "cuda"},
            {"datatype": "MPI_2INT"},
            {"op": None},
        ):
            self.assertIsNone(generate(CASE | more))

    def test_a_reproducer_is_offered_only_for_its_own_cases(self):
        def offered(kind, **case):
            finding = Entry("", "", {}, "", True, kind, [case])
            return [(one.origin.split()[1], one.ranks) for one in reproducers_for(finding, "MPI")]

        query = {"benchmark": "osu_io_large_offset", "check": "count_nonblocking"}
        self.assertEqual(offered("hang", **query), [("file_iread_at_end.c,", 1)])
        self.assertEqual(offered("crash", **query), [])
