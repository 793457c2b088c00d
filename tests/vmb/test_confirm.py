import os
from unittest import mock

from support import FAKE_LAUNCHER, FakeProgramTest
from vmb_tool.analysis.findings.repeats import Repeater
from vmb_tool.launch.catalogue import describe_jobs, find_programs
from vmb_tool.launch.launcher import choose_launcher
from vmb_tool.launch.launches import Launches
from vmb_tool.launch.out_folder import OutFolder
from vmb_tool.model.findings import Repeats
from vmb_tool.model.jobs import Job
from vmb_tool.model.outcomes import Kind


class BlameTest(FakeProgramTest):
    def blame(self, faults):
        program = find_programs([self.folder / "tree"])[0]
        (job,) = describe_jobs([Job(program, 2, ("-m", "4,8,16"), name="job")]).accepted
        launches = Launches(OutFolder(self.folder / "out", {}), choose_launcher(FAKE_LAUNCHER), 60)
        with mock.patch.dict(os.environ, self.fake_environment(faults)):
            (crash,) = [one for one in launches.alone(job) if one.kind is Kind.CRASH]
            evidence = Repeater(launches).blame(crash)
        return evidence.repeats, evidence.command[-1]

    def test_a_plain_crash(self):
        self.assertEqual(self.blame({"* 8": "crash"}), (Repeats.ALONE, "8:8"))

    def test_heap_damage_is_traced_to_the_earlier_case(self):
        self.assertEqual(self.blame({"* 4": "damage"}), (Repeats.ALONE, "4:4"))

    def test_a_crash_after_the_last_record(self):
        self.assertEqual(self.blame({"* 16": "damage"}), (Repeats.ALONE, "16:16"))

    def test_damage_that_needs_the_whole_launch(self):
        self.assertEqual(self.blame({"* 4": "hidden-damage"}), (Repeats.IN_LAUNCH, "4,8,16"))

    def test_a_crash_that_does_not_come_back(self):
        self.assertEqual(self.blame({"* 8": "crash-once"})[0], Repeats.NO)
