"""The programs of faults/ behave on the build's library as their fault.ini says."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from support import LOCAL_MPI

# isort: split
from fault_listing import load_listed_faults
from run_faults import Runner
from vmb_tool.model.known_faults import faults_folder

# Open MPI 4 otherwise waits seconds after a non-zero exit.
ENVIRONMENT = LOCAL_MPI | {"OMPI_MCA_odls_base_sigkill_timeout": "0"} | os.environ
ENDS_AS_TOLD = """#include <mpi.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Finalize();
    return getenv("UCX_OF_A_TEST") ? 1 : atoi(argv[1]);
}
"""


@unittest.skipUnless("VMB_BUILD" in os.environ, "needs a build tree")
class FaultProgramTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.runner = Runner(cls.folder, ENVIRONMENT)

    def states(self, library, keys):
        folder = self.folder / "faults/planted"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "planted.c").write_text(ENDS_AS_TOLD)
        common = "[fault]\ntitle = t\nranks = 1\nshows = always\nreason = r\n"
        (folder / "fault.ini").write_text(f"{common}[{library}]\n{keys}\n")
        return [
            verdict.state for verdict in self.runner.verdicts(*load_listed_faults(folder.parent))
        ]

    def test_a_program_must_do_what_its_file_says(self):
        name, version = re.match(r"([A-Za-z]+)\D*(\d+)", self.runner.library).groups()
        this, statuses = f"{name} {version}", "arguments = 0\n 1\n 77\n"
        self.assertEqual(self.states(this, statuses), ["FAILED", "ok", "FAILED"])
        self.assertEqual(self.states(this, f"{statuses}shows = sometimes"), ["ok", "ok", "FAILED"])
        self.assertEqual(self.states("Other MPI 1", "arguments = 1"), ["FAILED"])
        self.assertEqual(self.states(this, "arguments = 0\nwith = UCX_OF_A_TEST=1"), ["ok", "ok"])
        self.assertEqual(self.states(this, "arguments = 0\nneeds = a GPU"), ["skipped"])


def _test_of(fault):
    def test(self):
        verdicts = list(self.runner.verdicts(fault))
        self.assertEqual([one.text for one in verdicts if one.state == "FAILED"], [])
        if skipped := [one.text for one in verdicts if one.state == "skipped"]:
            self.skipTest(skipped[0])

    return test


for known in load_listed_faults(faults_folder()):
    setattr(FaultProgramTest, f"test_{known.name}", _test_of(known))
