"""`vmb check` runs many commands in a launch. That must lose no fault and blame no bystander."""

import json
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path
from unittest import mock

from support import FakeProgramTest
from vmb_tool.analysis.findings.triage import Triage
from vmb_tool.launch.catalogue import find_programs
from vmb_tool.model.causes import Cause, Origin
from vmb_tool.model.jobs import Case, Job
from vmb_tool.model.outcomes import Kind, Outcome
from vmb_tool.plans.combinations import Legality

# A case each of a command in the middle of the launch, and of one near its end.
EARLY = "acc_latency create flush_local * 513"
LATE = "fop_latency create lock_all * 8"
ALL_CASES = 393


class SharingTest(FakeProgramTest):
    def check(self, faults, *words, status=1):
        words = ("--ranks", "2", "--junit", "junit.xml", *words)
        return self.launch("check", *words, faults=faults, status=status).stdout

    def findings(self):
        return json.loads((self.folder / "out/findings.json").read_text())["findings"]

    def counted_results(self):
        files = self.folder.glob("out/[0-9]*.jsonl")
        records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
        return [record for record in records if record["record"] == "result"]

    def assert_only_accumulate_is_blamed(self):
        self.assertEqual(
            {one["details"]["programs"] for one in self.findings()}, {"osu_acc_latency"}
        )
        passed = ET.parse(self.folder / "junit.xml").findall("*[@classname='Passed']")
        self.assertEqual([case.get("name") for case in passed], ["osu_fop_latency"])
        of_others = [row for row in self.counted_results() if row["benchmark"] != "osu_acc_latency"]
        self.assertEqual([row["validation"] for row in of_others], ["passed"] * 151)

    def stalls(self):
        return (self.folder / "stalls").read_text().split()

    def test_one_launch_for_each_rank_count_and_memory(self):
        self.launch("check", "--memory", "cuda")
        self.assertEqual(len(self.launches()), 6)
        self.assertEqual(len({(row["ranks"], row["memory"]) for row in self.results()}), 6)

    def test_a_session_reaches_the_runner(self):
        self.check({}, "--", "-I", status=0)
        self.assertEqual(len(self.launches()), 1)

    def test_a_program_outside_the_runner_has_its_own_launches(self):
        self.install("mpi/one-sided/osu_cas_latency")
        self.launch("check", "cas_latency", "--ranks", "2", faults={"lock * 8": "wrong"}, status=1)
        self.assertNotIn("shared", "".join(self.launches()))

    def test_a_crash_in_the_middle_costs_one_case(self):
        self.assertIn(f"{ALL_CASES - 1} passed, 1 crash.", self.check({EARLY: "crash"}))
        self.assert_only_accumulate_is_blamed()
        self.assertEqual(len(self.counted_results()), ALL_CASES - 1)
        self.assertEqual(len(self.launches()), 5)

    def test_wrong_results_need_no_launch_for_each_command(self):
        self.assertIn("21 wrong", self.check({"acc_latency * MPI_INT MPI_SUM 513": "wrong"}))
        self.assertEqual(len(self.launches()), 3)

    def test_damage_that_crashes_a_later_command(self):
        text = self.check({EARLY: "leaves-crash"})
        self.assertRegex(text, r"(?s)damage that osu_acc_latency leaves.*share a launch")
        self.assert_only_accumulate_is_blamed()
        commands = Path(shlex.split(self.findings()[0]["command"])[-1])
        self.assertRegex(commands.read_text(), r"\A.* -w create -s flush_local .*\n.*\n\Z")

    def test_damage_that_hangs_a_later_command(self):
        self.assertIn("Hangs", self.check({"acc_latency dynamic pscw * 513": "leaves-hang"}))
        self.assert_only_accumulate_is_blamed()

    def test_damage_that_makes_later_results_wrong(self):
        self.assertIn("Wrong results", self.check({EARLY: "leaves-wrong"}))
        self.assert_only_accumulate_is_blamed()

    def test_a_bystander_between_two_commands_that_spoil_results(self):
        faults = {"acc_latency create flush MPI_LONG MPI_LOR 1": "wrong-leaves-wrong"}
        self.check(faults | {"acc_latency dynamic pscw * 513": "wrong-leaves-wrong"})
        self.assert_only_accumulate_is_blamed()

    def test_damage_that_shows_in_finalize_is_not_lost_to_another_crash(self):
        text = self.check({EARLY: "breaks-finalize", LATE: "crash"})
        self.assertRegex(text, "osu_acc_latency, osu_fop_latency\n +calls: +MPI_Finalize")
        self.assertIn(f"{ALL_CASES - 1} passed, 2 crash.", text)

    def test_a_failure_that_never_recurs_counts_but_blames_nobody(self):
        text = self.check({LATE: "crash-once"})
        self.assertRegex(text, r"(?s)seen in: +osu_fop_latency.*may be a race")
        self.assertNotIn("programs:", text)
        (self.folder / "out").rename(self.folder / "first")
        (self.folder / "crash-once").rmdir()
        text = self.check({LATE: "crash-once"}, "--expect", "first/expect.txt", status=0)
        self.assertIn("Known failures", text)

    def test_a_wrong_result_that_never_recurs_counts(self):
        self.assertIn("may be a race", self.check({LATE: "wrong-once"}))

    def test_a_command_that_fails_alone_at_times_is_blamed_itself(self):
        self.check({LATE: "wrong-by-turns"})
        (finding,) = self.findings()
        self.assertEqual(finding["details"]["programs"], "osu_fop_latency")
        self.assertIn("as a race", finding["details"]["confirmed"])

    def test_a_hang_is_laid_to_its_own_command_though_later_ones_began(self):
        self.check({EARLY: "late-once"})
        (finding,) = self.findings()
        self.assertEqual(finding["details"]["seen in"], "osu_acc_latency")

    def test_a_hang_is_waited_for_once(self):
        text = self.check({"fop_latency create lock_all * [48]": "hang"})
        self.assertRegex(text, r"(?s)Hangs.*\(hang, 2 cases\).*no progress for 20 s.*yes, alone")
        self.assertEqual(self.stalls().count("20"), 1)

    def test_a_pause_in_a_short_launch_is_no_hang(self):
        text = self.check({"fop_latency create lock_all * 4": "crash", LATE: "pause"})
        self.assertIn(f"{ALL_CASES - 1} passed, 1 crash.", text)
        self.assertIn("2", self.stalls())

    def test_a_hang_in_a_short_launch_gets_the_whole_timeout(self):
        text = self.check({"fop_latency create lock_all * 4": "crash", LATE: "hang"})
        self.assertIn("no progress for 20 s", text)

    def test_resumes_after_a_kill_with_each_row_once(self):
        faults = {EARLY: "crash", "fop_latency create flush MPI_LONG * 8": "wrong"}
        self.check(faults | {LATE: "kill-vmb-once"}, status=-9)
        text = self.check(faults | {"acc_latency dynamic pscw *": "crash"})
        self.assertIn(f"{ALL_CASES - 6} passed, 5 wrong, 1 crash.", text)
        self.assertEqual(len(self.counted_results()), ALL_CASES - 1)
        launches = self.launches()
        self.reopen()
        self.assertEqual(self.check({LATE: "crash"}), text)
        self.assertEqual(self.launches(), sorted([*launches, "confirm-resume-2.launch.json"]))

    def test_the_parts_of_a_program_that_left_damage_run_apart_on_more_ranks(self):
        culprit, victim, *_ = find_programs([self.folder / "tree"])
        parts = [(culprit, "damaging"), (culprit, "other"), (victim, "any")]
        jobs = [Job(one, n, (), topic=Cause(query=name)) for n in (2, 3) for one, name in parts]
        damage = Outcome(jobs[0], Case(), Kind.CRASH, cause=Cause(origin=Origin.DAMAGE))
        triage = Triage(mock.Mock(), Legality())
        triage.run = mock.Mock(side_effect=lambda some: [damage] if damage.job in some else [])
        triage.run_parts(jobs)
        together = [call.args[0] for call in triage.run.call_args_list if call.args[0]]
        self.assertEqual(together, [jobs[:3], [jobs[4]], [jobs[5]]])
