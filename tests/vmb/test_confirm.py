import json
import os
from unittest import mock

from support import FakeProgramTest
from vmb_tool.check.confirm import Confirmer, Repeats
from vmb_tool.launch.jobs import Job, list_cases
from vmb_tool.launch.launcher import choose_launcher
from vmb_tool.launch.programs import find_programs
from vmb_tool.launch.runner import Kind, Runner
from vmb_tool.launch.store import Store


class BlameTest(FakeProgramTest):
    def blame(self, faults):
        job = Job(find_programs([self.folder / "tree"])[0], 2, (), ("-m", "4,8,16"))
        launcher = choose_launcher("env FAKE_RANKS={ranks}")
        runner = Runner(Store(self.folder / "out", {}), launcher, timeout=60, most_restarts=5)
        with mock.patch.dict(
            os.environ, FAKE_FAULTS=json.dumps(faults), FAKE_STATE=str(self.folder)
        ):
            outcomes = runner.run("job", job, list_cases(job))
            (crash,) = [outcome for outcome in outcomes if outcome.kind is Kind.CRASH]
            evidence = Confirmer(runner).blame(crash)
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
