"""vmb algorithms, check --algorithms and tune, on the real library."""

import json
import os
import re
import shlex
import shutil
import subprocess
import unittest

from support import BUILD, LOCAL_MPI, VmbTest, preloads
from vmb_tool.analysis.tuning.contest import Rule
from vmb_tool.plans.algorithms import Algorithm, implementation_of
from vmb_tool.render.rules import FORMS

MPIEXEC = os.environ.get("MPIEXEC", "mpiexec")

# Makes a call as slow as its algorithm is meant to be, and may plant a fault in place of that.
PACE = """#!/bin/sh
case "$* " in
*"VMB_ALGORITHM=pairwise "*) VMB_FAULT=${PLANTED:-delay,amount=1} ;;
*"=linear "* | *"=scattered "* | *"=tuned "*) VMB_FAULT=delay,amount=5000 ;;
*) VMB_FAULT=delay,amount=20000 ;;
esac
VMB_FAULT=$VMB_FAULT,call=MPI_Alltoall LD_PRELOAD=$FAULTS exec "$@"
"""
PLANT = """#!/bin/sh
case $* in *WAY=b*) export LD_PRELOAD=$FAULTS VMB_FAULT=flip,call=MPI_Bcast ;; esac
exec "$@"
"""


@unittest.skipUnless("VMB_BUILD" in os.environ, "needs a build tree")
class LibraryTest(VmbTest):
    def setUp(self):
        super().setUp()
        self.runner = BUILD / "c/runner/vmb_runner"
        asked = subprocess.run([self.runner, "--variables"], capture_output=True, text=True)
        self.library = json.loads(asked.stdout)["mpi_library"]
        if self.library.split()[2].startswith(("v3.", "3.")):
            self.skipTest("this library is too old to list its algorithms")
        self.family = implementation_of(self.library).name

    def launch(self, command, *words, wrapper="", status=0):
        launcher = f"{MPIEXEC} -n {{ranks}} {wrapper}"
        common = ("--programs", BUILD, "--launcher", launcher, "--out", "out")
        return self.vmb(command, *words, *common, status=status, **LOCAL_MPI).stdout

    def wrapper(self, script, *variables):
        self.write("wrapper", script).chmod(0o755)
        faults = f"FAULTS={preloads()}"
        return shlex.join(["env", faults, *variables, "./wrapper"])

    def offered(self, program):
        listed = self.vmb("algorithms", program, "--json", "--programs", BUILD, **LOCAL_MPI).stdout
        return {one["name"]: one for one in map(json.loads, listed.splitlines())}

    def need_names(self):
        if self.family == "Intel MPI":
            self.skipTest("this library's algorithms have only numbers")

    def test_the_library_lists_its_algorithms(self):
        offered = self.offered("alltoall")
        self.assertEqual({one["for"] for one in offered.values()}, {"alltoall"})
        name = "2" if self.family == "Intel MPI" else "pairwise"
        self.assertIn(name, offered[name]["variables"].values())
        self.assertFalse({"auto", "ignore", "0"} & offered.keys())

    def test_an_unknown_library_needs_its_variables_named(self):
        script = f'#!/bin/sh\n{self.runner} "$@" | sed \'s/"mpi_library":"/&Other /\'\n'
        self.write("tree/vmb_runner", script).chmod(0o755)
        self.write("tree/mpi/collective/osu_bcast", "#!/bin/sh\n").chmod(0o755)
        words = ("algorithms", "--programs", "tree")
        self.assertIn("--variable", self.vmb(*words, status=77, **LOCAL_MPI).stderr)
        answer = self.vmb(*words, "--variable", " Bcast: WAY = a, b", **LOCAL_MPI)
        self.assertRegex(answer.stdout, r"bcast +WAY\n +a b\n")

    def test_a_finding_names_the_algorithm_and_repeats_with_its_variable(self):
        wrapper = self.wrapper(PLANT)
        words = ("bcast", "--algorithms", "--variable", "bcast:WAY=a,b", "--ranks", "2")
        text = self.launch("check", *words, wrapper=wrapper, status=1)
        self.assertIn("1 of 2 passed every case", text)
        self.assertRegex(text, r"bcast algorithm b +\d+ WRONG")
        (finding,) = json.loads((self.folder / "out/findings.json").read_text())["findings"]
        self.assertIn("bcast algorithm b", finding["title"])
        self.assertIn("WAY=b", finding["command"])
        again = subprocess.run(
            finding["command"],
            shell=True,
            cwd=self.folder,
            env=os.environ | LOCAL_MPI,
            capture_output=True,
            timeout=60,
        )
        self.assertEqual(again.returncode, 1)

    def test_a_variable_or_value_that_the_library_does_not_know_is_no_pass(self):
        name, known = next(iter(self.offered("bcast").items()))
        (variable,) = (key for key, value in known["variables"].items() if "bcast" in key.lower())
        for forced, status in (
            ("bcast:MISSPELT=x", 3),
            (f"scan:{variable}={name}", 3),
            (f"bcast:{variable}={name}", 0),
        ):
            words = (forced.split(":")[0], "--algorithms", "--variable", forced, "--ranks", "2")
            text = self.launch("check", *words, status=status)
            self.assertEqual(bool(re.search("INCOMPLETE: the library", text)), status == 3, text)
            shutil.rmtree(self.folder / "out")

    def test_a_fault_of_a_forced_algorithm_is_bundled(self):
        if self.family != "Open MPI":
            self.skipTest("the fault is Open MPI's")
        forced = "reduce:OMPI_MCA_coll_tuned_reduce_algorithm=pipeline"
        self.launch(
            "check", "reduce", "--algorithms", "--variable", forced, "--ranks", "2", status=1
        )
        answer = self.vmb("bundle", "out", "wrong-reduce", "--out", "packed", **LOCAL_MPI)
        self.assertIn("forced_reduction.c, run with reduce ordered", answer.stdout)
        self.assertIn("reduce_algorithm=pipeline", (self.folder / "packed/run.sh").read_text())

    def test_a_precondition_is_no_failure(self):
        self.need_names()
        variable, name, word = {
            "Open MPI": ("OMPI_MCA_coll_tuned_alltoall_algorithm", "two_proc", "refused"),
            "MPICH": (
                "MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM",
                "pairwise_sendrecv_replace",
                "fell back",
            ),
        }[self.family]
        words = ("alltoall", "--algorithms", "--variable", f"alltoall:{variable}={name}")
        text = self.launch("check", *words, "--ranks", "2,3")
        self.assertRegex(text, rf"{name} +(?=.*\d passed)(?=.*\d {word})")

    def tune(self, planted):
        self.need_names()
        wrapper = self.wrapper(PACE, f"PLANTED={planted}")
        words = ("alltoall", "--ranks", "2", "-m", "64:64", "--rounds", "3")
        text = self.launch("tune", *words, wrapper=wrapper)
        (contest,) = json.loads((self.folder / "out/tuning.json").read_text())["collectives"]
        return text, contest["choices"]

    def test_the_fastest_algorithm_is_chosen(self):
        text, choices = self.tune("")
        self.assertEqual(choices, {"64": "pairwise"})
        self.assertIn((self.folder / "out/tuned.sh").read_text().splitlines()[-1], text)
        answer = self.vmb("report", "out", "--html", "page.html")
        if "matplotlib" not in answer.stderr:
            self.assertEqual((self.folder / "page.html").read_text().count("<img"), 1)

    def test_an_unfinished_tune_resumes_and_keeps_the_users_files(self):
        words = ("barrier", "--ranks", "2", "--rounds", "3", "--threshold", "100000")
        self.assertIn("INCOMPLETE", self.launch("tune", *words, "--budget", "0.001s", status=3))
        page, script = self.write("out/tuned.html", "mine"), self.write("out/tuned.sh", "mine")
        self.launch("tune", *words, status=2)
        self.assertEqual(script.read_text(), "mine")
        script.unlink()
        self.launch("tune", *words)
        self.assertEqual(page.read_text(), "mine")
        self.launch("tune", *words, status=2)

    def test_the_fastest_algorithm_is_not_chosen_if_it_is_wrong(self):
        text, choices = self.tune("flip")
        self.assertIn("Not pairwise: wrong on 2 ranks", text)
        self.assertIn(choices, ({"64": "linear"}, {"64": "scattered"}))

    def test_the_library_obeys_a_rule_within_its_sizes_and_ranks_only(self):
        """The rule names an algorithm that cannot do the call, so it shows wherever it holds."""
        self.need_names()
        name, number = {"Open MPI": ("two_proc", 5), "MPICH": ("pairwise_sendrecv_replace", 0)}[
            self.family
        ]
        rule = Rule(Algorithm("alltoall", name, "", number), 3, 64, 256)
        variables = FORMS[self.family].write([rule], self.folder / "rules", self.runner)

        def passes(ranks, size):
            command = [MPIEXEC, "-n", str(ranks), BUILD / "c/mpi/collective/osu_alltoall"]
            command += ["-c", "-i", "1", "-x", "0", "-m", f"{size}:{size}", "--timeout", "20"]
            environment = os.environ | LOCAL_MPI | variables
            return not subprocess.run(
                command, env=environment, capture_output=True, timeout=60
            ).returncode

        self.assertEqual(
            [passes(3, size) for size in (63, 64, 255, 256)], [True, False, False, True]
        )
        self.assertTrue(passes(4, 64))
