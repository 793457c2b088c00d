"""faults/: its files are read strictly, and all else is made from them."""

import json
import shutil
import subprocess
import sys
import unittest

from support import HERE, SCRIPTS, VmbTest

# isort: split
from fault_listing import load_listed_faults
from fault_tables import PAGE, with_tables
from vmb_tool.errors import VmbError
from vmb_tool.model.known_faults import faults_explaining, faults_folder

NEW = """[fault]
title = a put of 100% of a window is lost
ranks = 5
shows = always
cases = kind=wrong program=put_* size=12345
example = -n 2 osu_put_latency -c -m 12345:12345

[Novel MPI 1.2]
must-fail = kind=wrong program=put_latency size=12345
"""
OFFER = """from vmb_tool.plans.reproducers import reproducers_for
from vmb_tool.model.findings import Entry
case = {"benchmark": "osu_put_latency", "size": 12345}
for source in reproducers_for(Entry("", "", {}, "", True, "wrong", [case]), "MPI"):
    print(source.ranks, source.text)
"""


class PageTest(unittest.TestCase):
    def test_the_tables_are_current(self):
        page = PAGE.read_text(encoding="utf-8")
        is_current = page == with_tables(page, load_listed_faults(faults_folder()))
        self.assertTrue(is_current, "run scripts/fault_tables.py")


class FolderTest(VmbTest):
    def add(self, text=NEW, name="lost_put"):
        self.write(f"faults/{name}/{name}.c", "/* the new program */")
        self.write(f"faults/{name}/fault.ini", text)

    def load(self):
        return load_listed_faults(self.folder / "faults")

    def python(self, *words, folder="."):
        command = [sys.executable, *words]
        return subprocess.run(
            command, cwd=self.folder / folder, input="", capture_output=True, text=True
        )

    def judged(self, validation):
        run = {"record": "run", "format_version": 1, "mpi_library": "Novel MPI v1.2.3"}
        run |= {"ranks": 2, "environment": {}}
        result = {"record": "result", "benchmark": "osu_put_latency", "size": 12345}
        result |= {"validation": validation, "checked_calls": 1}
        status = int(validation == "failed")
        records = (run, result, {"record": "end", "status": status})
        self.write("out.jsonl", "".join(json.dumps(one) + "\n" for one in records))
        return self.python(HERE.parent / "programs/judge.py", "faults", "out.jsonl", str(status))

    def test_a_new_fault_takes_one_folder(self):
        shutil.copytree(SCRIPTS, self.folder / "scripts")
        shutil.copytree(faults_folder(), self.folder / "faults")
        page = self.write("docs/findings.md", PAGE.read_text(encoding="utf-8"))
        self.assertIn("not expected", self.judged("failed").stderr)

        self.add()
        self.assertEqual(self.judged("failed").returncode, 0)
        self.assertRegex(self.judged("passed").stderr, "lost_put/fault.ini.*did not happen")
        self.assertEqual(
            self.python("-c", OFFER, folder="scripts").stdout, "5 /* the new program */\n"
        )
        self.python("scripts/fault_tables.py")
        row = "| Novel MPI 1.2 | a put of 100% of a window is lost | `-n 2 osu_put_latency -c -m"
        self.assertIn(row, page.read_text(encoding="utf-8"))

    def test_a_mistake_is_an_error_that_names_the_file(self):
        for right, wrong, message in (
            ("shows =", "show =", "'show' is no key"),
            ("must-fail", "must_fail", r"Novel MPI 1.2\]: 'must_fail' is no key"),
            ("ranks = 5", "ranks 5", "line +3"),
            ("ranks = 5", "ranks = 0", "'ranks' must be a positive number"),
            ("ranks = 5", "ranks = 5\nranks = 4", "already exists"),
            ("title =", "note =", "'title' must be given"),
            ("always", "often", "always or sometimes"),
            ("always", "sometimes", "needs a 'reason'"),
            ("must-fail", "may-fail", "needs a 'reason'"),
            ("must-fail", "cases", r"belongs in \[fault\]"),
            ("must-fail", "with = A\nmust-fail", "NAME=VALUE"),
            ("program=put_latency", "put_latency", "'put_latency' is not FIELD=PATTERN"),
            ("Novel MPI 1.2", "Novel MPI", "name libraries"),
            ("[Novel MPI 1.2]", "", "needs a section"),
        ):
            self.add(NEW.replace(right, wrong))
            with self.assertRaisesRegex(VmbError, f"(?s)lost_put/fault.ini.*{message}"):
                self.load()

    def test_a_folder_needs_both_files(self):
        for name in ("lost_put.c", "fault.ini"):
            self.add()
            (self.folder / "faults/lost_put" / name).unlink()
            with self.assertRaisesRegex(VmbError, f"lost_put/fault.ini.*{name}"):
                self.load()

    def test_a_version_stands_for_its_own_releases_only(self):
        self.add(NEW.replace("Novel MPI 1.2", "Open MPI 4.1, Intel MPI 2021.17: a label"))
        lists = self.load()[0].occurrences[0].lists
        for library in ("Open MPI v4.1.4", "Intel(R) MPI Library 2021.17 for Linux* OS"):
            self.assertTrue(lists(library), library)
        for library in ("Open MPI v4.10.0", "Open MPI v5.4.1", "MVAPICH Version: 4.1"):
            self.assertFalse(lists(library), library)

    def test_faults_rank_by_the_share_of_cases_that_they_explain(self):
        for name, sizes in (("few", "0"), ("some", "1,2"), ("the_most", "3,4,5")):
            self.add(NEW.replace("kind=wrong program=put_* size=12345", f"size={sizes}"), name)
        cases = [{"size": str(size)} for size in range(10)]
        ranked = faults_explaining(cases, self.load())
        self.assertEqual([fault.name for fault in ranked], ["the_most", "some"])
