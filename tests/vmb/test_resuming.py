"""Only unfinished work resumes, and only once a launch has shown that its results still hold."""

import json
import os
import shlex
import subprocess
import time
from argparse import Namespace
from pathlib import Path
from unittest import mock

from support import SCRIPTS, FakeProgramTest, RealProgramTest, VmbTest

COMMANDS = (
    ("sweep", "acc_latency"),
    ("check", "fop_latency", "--ranks", "2"),
    ("check", "--soak", "0.001s", "--ranks", "2"),
)


class ResumingTest(FakeProgramTest):
    def contents(self):
        return {path: path.read_bytes() for path in self.folder.glob("out/**/*") if path.is_file()}

    def test_a_finished_folder_is_refused_and_left_as_it_is(self):
        for number, words in enumerate(COMMANDS):
            self.launch(*words, out=f"out/{number}", FAKE_RULES="[]")
            before = self.contents()
            answer = self.launch(*words, out=f"out/{number}", status=2, FAKE_RULES="[]")
            self.assertRegex(answer.stderr, "finished results.*choose a new --out")
            self.assertEqual((answer.stdout, self.contents()), ("", before))

    def test_saved_results_count_only_after_a_launch_of_the_same_library(self):
        for number, words in enumerate(COMMANDS):
            out = f"out/{number}"
            self.launch(*words, out=out, FAKE_RULES="[]", FAKE_LIBRARY="MPI 1, build a")
            self.reopen(out)
            for library in ("MPI 2", "MPI 1, build b"):
                answer = self.launch(
                    *words, out=out, status=2, FAKE_RULES="[]", FAKE_LIBRARY=library
                )
                self.assertIn(f"now load {library}", answer.stderr)
            self.launch(*words, out=out, FAKE_RULES="[]", FAKE_LIBRARY="MPI 1, build a")

    def test_a_first_case_that_now_fails_is_not_passed_over(self):
        self.launch("sweep", "one-sided", faults={"* 16": "kill-vmb-once"}, status=-9)
        answer = self.launch("sweep", "one-sided", faults={"* 4": "wrong"}, status=1)
        self.assertIn("had passed, and now gives 'wrong'", answer.stderr)

    def test_cases_that_could_not_be_run_are_work_left(self):
        launcher = """sh -c 'test $0 = 2 -o -e more && FAKE_RANKS=$0 exec "$@"; exit 1' {ranks}"""
        words = ("sweep", "acc_latency", "--ranks", "2,3")
        self.launch(*words, launcher=launcher, status=3)
        self.write("more", "")
        self.launch(*words, launcher=launcher)
        self.assertEqual([row["ranks"] for row in self.results()], [2, 2, 2, 3, 3, 3])

    def test_a_first_command_that_could_not_run_is_not_the_one_that_confirms(self):
        words = (*COMMANDS[-1], "--seed", "744384")
        self.launch(*words, FAKE_RULES="[]")
        (commands,) = self.folder.glob("out/shared-001-*.commands")
        self.assertFalse(Path(shlex.split(commands.read_text().splitlines()[0])[-1]).exists())
        self.reopen()
        self.assertIn("resuming", self.launch(*words, FAKE_RULES="[]").stderr)


class StopTest(FakeProgramTest):
    """A scheduler signals the ranks, and vmb a moment later."""

    def stopped_sweep(self, death):
        faults = {"acc_latency * 8": death, "fop_latency * 16": "interrupt-vmb"}
        self.launch("sweep", "one-sided", faults=faults, status=130)

    def test_the_case_that_a_stop_ended_runs_again(self):
        for death in ("terminated", "killed", "error"):
            self.stopped_sweep(death)
            self.assertIn("6 measured", self.launch("sweep", "one-sided").stdout)
            self.assertEqual([row["size"] for row in self.results()], [4, 8, 16] * 2)
            (self.folder / "out").rename(self.folder / death)

    def test_so_it_does_if_vmb_reached_its_end_first(self):
        self.launch("sweep", "one-sided", faults={"fop_latency * 16": "terminated"}, status=1)
        self.assertIn("6 measured", self.launch("sweep", "one-sided").stdout)
        self.assertIn("finished results", self.launch("sweep", "one-sided", status=2).stderr)

    def test_so_it_does_in_a_check(self):
        words = ("check", "--ranks", "2")
        self.launch(*words, out="whole")
        faults = {"acc_latency create flush_local * 513": "terminated"}
        faults |= {"fop_latency create lock_all * 8": "interrupt-vmb"}
        self.launch(*words, faults=faults, status=130)
        self.launch(*words)
        self.assertEqual(len(self.results()), len(self.results("whole")))

    def test_a_crash_that_the_program_reported_stays(self):
        self.stopped_sweep("crash")
        self.assertIn("1 crash", self.launch("sweep", "one-sided", status=1).stdout)

    def test_a_death_long_before_the_stop_stays(self):
        self.stopped_sweep("killed")
        path = self.folder / "out/0001-osu_acc_latency.1.launch.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"ended": time.time() - 600}))
        self.assertIn("1 crash", self.launch("sweep", "one-sided", status=1).stdout)


class LeftoverTest(RealProgramTest):
    def test_the_file_of_a_killed_launch_is_removed_unless_it_was_to_be_kept(self):
        folder = self.write('100% "é"/vmb-io-theirs', "").parent
        words = ("sweep", "io_write", "--ranks", "1", "-m", "16:16", "--", "--dir", folder)
        self.launch(*words, fault="kill,call=MPI_File_write_at", status=1)
        self.assertEqual([path.name for path in folder.iterdir()], ["vmb-io-theirs"])
        (self.folder / "out").rename(self.folder / "first")
        self.launch(*words, "--keep", fault="kill,call=MPI_File_write_at", status=1)
        self.assertEqual(len(list(folder.glob("vmb-io-??????"))), 2)


class OwnFolderTest(VmbTest):
    def test_commands_of_one_second_get_a_folder_each(self):
        from vmb_tool.launch.options import out_folder

        with mock.patch("time.strftime", return_value=str(self.folder / "vmb-sweep-now")):
            folders = {out_folder(Namespace(command="sweep", out=None)) for _ in range(3)}
        self.assertEqual(folders, set(self.folder.iterdir()))
        self.assertEqual(len(folders), 3)

    def test_each_job_of_the_shipped_scripts_gets_a_folder_of_its_own(self):
        self.write("bin/vmb", '#!/bin/sh\necho "$@" | grep -o -- "--out [^ ]*" >>outs\n').chmod(
            0o755
        )
        usual = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "PBS_O_WORKDIR": "."}
        for script in sorted(SCRIPTS.glob("jobs/*")):
            outs = self.write("outs", "")
            for job in ("7", "8"):
                ids = {"SLURM_JOB_ID": job, "PBS_JOBID": job, "SLURM_JOB_NUM_NODES": "2"}
                subprocess.run(["sh", script], cwd=self.folder, env=usual | ids, check=False)
            self.assertEqual(len(set(outs.read_text().splitlines())), 2, script)
