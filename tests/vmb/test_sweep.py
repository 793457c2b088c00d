import unittest
from unittest import mock

from support import FakeProgramTest
from vmb_tool.launch.launcher import choose_launcher


class SweepTest(FakeProgramTest):
    def sizes(self):
        return [result["size"] for result in self.results()]

    def test_every_combination_is_launched(self):
        options = ("--ranks", "2,3", "--memory", "Host, cuda", "--vary", "w=create,dynamic")
        self.launch("sweep", "acc_latency", "-m", "4", *options)
        seen = [(row["ranks"], row["memory"], row["window"]) for row in self.results()]
        self.assertEqual((len(seen), len(set(seen))), (8, 8))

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

    def test_stops_a_hung_launch_and_goes_on(self):
        self.launch("sweep", "acc_latency", "--timeout", "1", faults={"* 8": "hang"}, status=4)
        self.assertEqual(self.sizes(), [4, 16])

    def test_resumes_after_a_kill_with_each_row_once(self):
        self.launch("sweep", "one-sided", faults={"* 16": "kill-vmb"}, status=-9)
        self.assertEqual(self.sizes(), [4, 8])
        for _ in range(2):
            self.launch("sweep", "one-sided")
            self.assertEqual(self.sizes(), [4, 8, 16] * 2)

    def test_never_overwrites_other_results(self):
        self.launch("sweep", "acc_latency")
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


class DefaultLauncherTest(unittest.TestCase):
    def test_srun_only_inside_a_slurm_job(self):
        for environment, start in (({}, "mpiexec"), ({"SLURM_JOB_ID": "7"}, "srun")):
            with mock.patch.dict("os.environ", environment, clear=True):
                self.assertEqual(choose_launcher(None).command(3, ["x"]), [start, "-n", "3", "x"])
