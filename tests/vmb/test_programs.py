"""vmb with the real programs of the build tree in $VMB_BUILD, and with the fault library."""

import csv
import fnmatch
import json
import os
import re
import shlex
import subprocess
from argparse import Namespace
from collections import defaultdict

from support import BUILD, LOCAL_MPI, RealProgramTest
from vmb_tool.launch.catalogue import describe_jobs, find_programs
from vmb_tool.model.findings import load_findings
from vmb_tool.model.jobs import Combination
from vmb_tool.model.omb_text import parse_omb_text
from vmb_tool.model.outcomes import Kind
from vmb_tool.plans.combinations import Legality, bases_of
from vmb_tool.plans.matrix import matrix_jobs
from vmb_tool.plans.pairwise import Pairwise


def combining_programs():
    """Without that of partitioned calls, if the library has none."""
    bases = bases_of(find_programs([BUILD]), [4, 2], "host")
    built = Legality().accepted(base.simplest_with({}) for base in bases)
    return list(dict.fromkeys(one.program for one in built))


class ProgramsTest(RealProgramTest):
    def test_the_programs_accept_every_command_of_the_matrix(self):
        programs = find_programs([BUILD])
        wanted = Namespace(ranks=[2, 3, 4], memory=[], large=True, dir=None, program_options=[])
        jobs = matrix_jobs(programs, wanted)
        self.assertEqual({job.program for job in jobs}, set(programs))
        described = describe_jobs(jobs)
        for refusal in described.refused:
            self.assertIs(refusal.kind, Kind.UNSUPPORTED, refusal.reason)
            self.assertRegex(refusal.job.program.name, "persistent|partitioned", refusal.reason)
        alone = {job: job for job in (one.narrowed_to(one.cases[-1]) for one in described.accepted)}
        again = describe_jobs(list(alone))
        lacks = ("no-datatype", "no-function")
        self.assertEqual([one.reason for one in again.refused if one.code not in lacks], [])
        for job in again.accepted:
            wanted = alone[job].cases[0].fields
            self.assertEqual([case.fields for case in job.cases], [wanted], str(job))

    def test_the_combinations_have_every_value_and_the_cases_of_known_kinds_of_fault(self):
        programs = combining_programs()
        self.assertGreater(len(programs), 50)
        rows = Pairwise(bases_of(programs, [2, 4], "host"), Legality()).rows
        used = {choice for row in rows for choice in row.choices}
        dimensions = [one for program in programs for one in program.dimensions.values()]
        unused = {(one.option, v) for one in dimensions for v in one.values} - used
        of_mpi_4 = {("calls", "isendrecv"), ("calls", "isendrecv-replace")}
        self.assertIn(unused, (set(), of_mpi_4))
        commands = [f"{row.ranks} {row.program.name} {' '.join(row.words())}" for row in rows]
        for wanted in (
            "4 osu_allgatherv * --counts 3000 -T int -D cont --ddt-on mixed",
            "2 osu_get_latency * -T int -D vect:8:4 -w allocate --requests",
            "2 osu_io_write * -T long --representation external32",
            "? osu_iallreduce * --counts [1-9]* --in-flight 3*",
        ):
            self.assertTrue(fnmatch.filter(commands, wanted), wanted)

    def test_a_combination_that_skips_every_case_is_not_accepted(self):
        (program,) = (one for one in find_programs([BUILD]) if one.name == "osu_get_bw")
        base = Combination(program, 2, "host")
        rows = runs, _skips, _refused = [
            base.simplest_with({"disp-unit": "8", **more})
            for more in ({"counts": "3000"}, {"counts": "17"}, {"comm": "split:2"})
        ]
        self.assertEqual(list(Legality().accepted(rows)), [runs])

    def test_the_programs_accept_every_value_that_a_soak_can_draw(self):
        tried = defaultdict(list)
        others = ({}, {"type": "2int"}, {"sync-option": "fence"}, {"counts": "131072"})
        others += ({"user-op": "matmul"},)
        for program in {one.operation: one for one in combining_programs()}.values():
            base = Combination(program, program.most_ranks or 36, "host")
            for option, dimension in program.dimensions.items():
                for template in dimension.wider:
                    value = re.sub(r"\{\d+\.\.(\d+)\}", r"\1", template)
                    tried[option, value] += [
                        base.simplest_with({**more, option: value})
                        for more in others
                        if more.keys() <= program.dimensions.keys()
                    ]
        legal = Legality().accepted(one for each in tried.values() for one in each)
        self.assertGreater(len(tried), 100)
        self.assertEqual([key for key, each in tried.items() if legal.keys().isdisjoint(each)], [])

    def test_every_title_names_its_own_program(self):
        for program in find_programs([BUILD]):
            if program.family == "startup" or "user_op" in program.name or program.parts:
                continue  # OMB has no such tables
            title = subprocess.check_output([program.path, "--version"], text=True)
            topology = "Time took to create topology graph:1.00 us.\n" * (
                "neighbor" in program.name
            )
            row = "1.00" if "barrier" in program.name else "4 1.00"
            (run,) = parse_omb_text(f"{topology}{title}{row}\n", program.path).runs
            self.assertEqual(run.results[0]["benchmark"], program.name)

    def test_a_table_matches_the_records_of_its_launch(self):
        self.launch("sweep", "put_bw", "-m", "16:64", "--", "-c", "-i", "2", "-x", "0")
        text = self.vmb("compare", "out/0001-osu_put_bw.1.stdout", "out").stdout
        self.assertEqual(text.count("passed/passed"), 3)

    def test_each_table_of_a_launch_finds_its_own_records(self):
        for number, (program, options, rows) in enumerate(
            (
                ("allreduce", "--op sum,max --comm dup", 2),
                ("allreduce", "--user-op sum,pivot", 2),
                ("mbw_mr", "-V", 8),
                ("io_write", "--mode all --layout all", 6),
                ("put_latency", "--requests --info a=b", 1),
            )
        ):
            words = ("-m", "64:64", "--", "-i", "2", "-x", "0", *options.split())
            self.launch("sweep", program, *words)
            folder = (self.folder / "out").rename(self.folder / str(number))
            (table,) = folder.glob("*.stdout")
            text = self.vmb("compare", table, folder).stdout
            self.assertEqual(text.count(" 1/1 "), rows)
            self.assertIn(f"\n{rows} rows: ", text)

    def test_csv_records_read_as_json_lines_do(self):
        program = BUILD / "c/mpi/pt2pt/osu_bw"
        launcher = shlex.split(os.environ.get("MPIEXEC", "mpiexec"))
        options = ("-c", "-m", "16:64", "-i", "2", "-x", "0", "--output")
        for name in ("a.jsonl", "b.csv"):
            command = ["timeout", "-k", "5", "60", *launcher, "-n", "2", program, *options, name]
            subprocess.run(command, cwd=self.folder, env=os.environ | LOCAL_MPI, check=True)
        text = self.vmb("compare", "a.jsonl", "b.csv").stdout
        self.assertEqual(text.count("passed/passed"), 3)

        with (self.folder / "b.csv").open(newline="") as file:
            rows = list(csv.reader(file))

        def compare_as_saved(separator, status):
            with (self.folder / "b.csv").open("w", newline="") as file:
                csv.writer(file, delimiter=separator).writerows([[*r[::-1], ""] for r in rows])
            return self.vmb("compare", "a.jsonl", "b.csv", status=status)

        for separator in ",;\t":
            self.assertEqual(compare_as_saved(separator, 0).stdout, text)
        rows[2][rows[0].index("bandwidth_mb_s")] = "1,5"
        self.assertIn("'bandwidth_mb_s' cannot hold '1,5'", compare_as_saved(";", 2).stderr)

    def test_the_programs_name_their_tuning_variables(self):
        words = ("sweep", "latency", "-m", "1:1", "--", "-i", "2", "-x", "0")
        self.launch(*words, MPIR_CVAR_OF_A_TEST="1", NOT_FOR_MPI="1")
        self.reopen()
        answer = self.launch(*words, status=2, MPIR_CVAR_OF_A_TEST="2", NOT_FOR_MPI="2")
        self.assertIn("another value of MPIR_CVAR_OF_A_TEST (", answer.stderr)

    def test_check_passes_a_right_library(self):
        # These are any_source_strided_leak and any_source_empty_type of faults/.
        self.write("known", "library=MPICH*,MVAPICH* kind=leak,crash receive=any,any-source ddt=*")
        answer = self.launch("check", "osu_bw", "--ranks", "2", "--expect", "known")
        self.assertIn("PASSED", answer.stdout)

    def test_sweep_names_a_crash_and_goes_on(self):
        words = ("put_latency", "-m", "16:64", "--", "-i", "2", "-x", "0")
        answer = self.launch("sweep", *words, fault="crash,call=MPI_Put,at=3", status=1)
        self.assertIn("crashed in MPI_Put, size 32", answer.stderr)
        self.assertEqual([result["size"] for result in self.results()], [16, 64])

    def test_check_finds_a_wrong_bit(self):
        words = ("osu_get_bw", "--ranks", "2", "--junit", "junit.xml")
        fault = "corrupt-fetched,call=MPI_Get"
        text = self.launch("check", *words, fault=fault, status=1).stdout
        self.assertRegex(text, r"(?s)Wrong results.*window create.*MPI_Get.*expected.*alone")
        self.assertIn("<failure", (self.folder / "junit.xml").read_text())

    def test_check_finds_a_fault_in_one_late_call(self):
        fault = "flip,call=MPI_Allreduce,every=65536"
        words = ("osu_allreduce", "--ranks", "2", "--", "--hard-limit", "60")
        text = self.launch("check", *words, fault=fault, status=1).stdout
        self.assertIn("wrong-allreduce-in-long-runs", text)

    def test_check_names_a_failed_part_and_does_not_repeat_it_on_more_ranks(self):
        words = ("osu_collective_checks", "--ranks", "2,3", "--", "--checks", "wait,groups")
        self.launch("check", *words, fault="flip,call=MPI_Iallreduce", status=1)
        findings = load_findings(self.folder / "out").findings
        failures = [(one.details["id"], one.details["ranks"]) for one in findings if one.fails]
        self.assertEqual(failures, [("wrong-collective-checks-wait", "2")])
        passed = [one for one in self.results() if one["validation"] == "passed"]
        self.assertEqual({(r["check"], r["ranks"]) for r in passed}, {("groups", 2), ("groups", 3)})

    def test_a_hang_on_every_kind_of_window_is_waited_for_once(self):
        words = ("osu_rma_checks", "--ranks", "2", "--timeout", "8", "--", "--checks", "deep_flush")
        self.launch("check", *words, fault="hang,call=MPI_Put", status=1)
        launches = [json.loads(file.read_text()) for file in self.folder.glob("out/*.launch.json")]
        hung = [one for one in launches if "no progress" in str(one["events"])]
        self.assertGreater(sum(one["short"] for one in hung), 1)
        # A short launch that has not got through MPI_Init is repeated with the whole limit.
        unstarted = sum("in MPI_Init" in str(one["events"]) for one in hung)
        self.assertLessEqual(sum(not one["short"] for one in hung), 1 + unstarted)

    def test_a_check_of_a_family_takes_the_companions_that_accept_its_options(self):
        def planned(command, *options):
            answer = self.launch(command, "one-sided", "--ranks", "2", "--dry-run", "--", *options)
            return set(re.findall(r"/(osu_\w+)", answer.stdout)), answer.stderr

        own, _ = planned("sweep")
        self.assertLess({"osu_rma_checks", "osu_lock_latency"}, planned("check")[0] - own)
        programs, notes = planned("check", "-s", "fence")
        self.assertEqual(programs, own)
        self.assertIn("osu_rma_checks", notes)

    def test_check_blames_neither_length_nor_fortran_for_a_fault_of_every_call(self):
        words = ("osu_scatter", "--ranks", "2")
        text = self.launch("check", *words, fault="flip,call=MPI_Scatter", status=1).stdout
        self.assertRegex(text, r"id: +wrong-scatter\n")
        self.assertNotRegex(text, "long runs|Fortran datatypes")
