import json
import unittest
from unittest import mock

from support import FakeProgramTest, VmbTest
from vmb_tool.launch.launcher import choose_launcher


class SweepTest(FakeProgramTest):
    def sizes(self):
        return [result["size"] for result in self.results()]

    def test_every_combination_is_launched(self):
        options = ("--ranks", "2,3", "--memory", "Host, cuda", "--vary", "w=create,dynamic")
        self.launch("sweep", "acc_latency", "-m", "4", *options)
        seen = [(row["ranks"], row["memory"], row["window"]) for row in self.results()]
        self.assertEqual((len(seen), len(set(seen))), (8, 8))

    def test_variables_are_varied_and_tell_the_launches_apart(self):
        self.launch("sweep", "acc_latency", "-m", "4", "--vary", "UCX_FAKE=a,b|c d|inherit")
        runs = [
            json.loads(one.read_text().splitlines()[0]) for one in self.folder.glob("out/*.jsonl")
        ]
        self.assertCountEqual(
            [one["environment"].get("UCX_FAKE") for one in runs], ["a,b", "c d", None]
        )
        self.assertIn("Ranking", self.vmb("compare", "out", "--by", "UCX_FAKE").stdout)

    def test_dry_run_shows_shuffled_rounds_and_writes_nothing(self):
        words = ("one-sided", "--ranks", "2,3,4", "--repeat", "2", "--dry-run", "--", "-c")
        lines = self.launch("sweep", *words).stdout.splitlines()
        self.assertEqual(len(lines), 12)
        self.assertCountEqual(lines[:6], lines[6:])
        self.assertNotEqual(lines[:6], lines[6:])
        self.assertFalse((self.folder / "out").exists())

    def test_goes_on_past_a_crash(self):
        answer = self.launch("sweep", "acc_latency", faults={"* 8": "crash"}, status=1)
        self.assertEqual(self.sizes(), [4, 16])
        self.assertRegex(answer.stderr, "crash: osu_acc_latency.*size 8")

    def test_a_command_that_lacks_ranks_does_not_stop_the_others(self):
        answer = self.launch("sweep", "acc_latency", "--ranks", "2,3", "--", "-N", "3", status=3)
        self.assertRegex(answer.stderr, "not-run: .* on 2 ranks.*the ring needs more ranks")
        self.assertEqual([row["ranks"] for row in self.results()], [3, 3, 3])

    def test_resumes_after_a_kill_with_each_row_once(self):
        self.launch("sweep", "one-sided", faults={"* 16": "kill-vmb-once"}, status=-9)
        self.assertEqual(self.sizes(), [4, 8])
        self.launch("sweep", "one-sided")
        self.assertEqual(self.sizes(), [4, 8, 16] * 2)

    def test_the_hint_for_resuming_is_quoted(self):
        faults = {"* 8": "interrupt-vmb"}
        answer = self.launch("sweep", "acc_latency", faults=faults, out="my run", status=130)
        self.assertIn("--out 'my run' resumes", answer.stderr)

    def test_damaged_files_are_made_again(self):
        self.launch("sweep", "acc_latency")
        for pattern, damage in (
            ("*.jsonl", lambda text: text[: len(text) // 2]),
            ("*.jsonl", lambda text: text[:-3]),
            ("*.launch.json", lambda text: "{}"),
            ("*.launch.json", lambda text: "[]"),
            ("*.launch.json", lambda text: text[:20]),
        ):
            (path,) = self.folder.glob(f"out/0001{pattern}")
            self.reopen()
            path.write_text(damage(path.read_text()))
            self.assertNotIn("crash", self.launch("sweep", "acc_latency").stderr)
            self.assertEqual(self.sizes(), [4, 8, 16])

    def test_never_overwrites_other_results(self):
        self.launch("sweep", "acc_latency")
        self.reopen()
        answer = self.launch("sweep", "acc_latency", "-m", "32", status=2)
        self.assertIn("another command", answer.stderr)
        self.assertEqual(self.sizes(), [4, 8, 16])

    def test_refuses_a_folder_with_other_files(self):
        self.write("out/notes.txt", "mine")
        self.assertIn("not empty", self.launch("sweep", "acc_latency", status=2).stderr)

    def test_a_wrong_launcher_is_named_and_can_be_corrected(self):
        for launcher, cause in (
            ("no-such-launcher -n {ranks}", "'no-such-launcher' was not found"),
            ("env", "has no {ranks}"),
            ("sh -c 'echo no slots for {ranks} >&2; exit 1'", "no slots for 2"),
            ("env FAKE_RANKS=1 UNUSED={ranks}", "started 1 rank(s), not 2"),
        ):
            answer = self.launch("sweep", "acc_latency", launcher=launcher, status=2)
            self.assertIn(cause, answer.stderr)
        self.launch("sweep", "acc_latency")
        self.assertEqual([row["ranks"] for row in self.results()], [2, 2, 2])

    def test_bad_words_are_quoted(self):
        self.assertIn("'nonesuch'", self.launch("sweep", "nonesuch", status=2).stderr)
        self.assertIn("'2x'", self.launch("sweep", "fop*", "--ranks", "2x", status=2).stderr)
        self.assertIn("after --", self.launch("sweep", "fop*", "-c", status=2).stderr)

    def test_unsupported_memory(self):
        answer = self.launch("sweep", "acc_latency", "--memory", "rocm", status=77)
        self.assertIn("no ROCm support", answer.stderr)


class EarlierReleaseTest(VmbTest):
    def test_its_programs_are_refused_with_the_remedy(self):
        program = "old/libexec/osu-micro-benchmarks/mpi/pt2pt/osu_bw"
        for script in ("echo unknown option >&2; exit 2", """echo '{"name": "osu_bw"}'"""):
            self.write(program, f"#!/bin/sh\n{script}\n").chmod(0o755)
            answer = self.vmb("sweep", "bw", "--programs", "old", status=2)
            self.assertRegex(answer.stderr, "osu_bw .*; build it from this release")


class DefaultLauncherTest(unittest.TestCase):
    def test_srun_only_inside_a_slurm_job(self):
        for environment, start in (({}, "mpiexec"), ({"SLURM_JOB_ID": "7"}, "srun")):
            with mock.patch.dict("os.environ", environment, clear=True):
                self.assertEqual(choose_launcher(None).command(3, ["x"]), [start, "-n", "3", "x"])
