"""What the tests of `vmb` share."""

import atexit
import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parent.parent / "scripts"
FAKE_LAUNCHER = "env FAKE_RANKS={ranks}"
BUILD = Path(os.environ.get("VMB_BUILD", ""))
# Launchers of Open MPI 4, side by side, race to make and remove one shared folder.
_SESSIONS = tempfile.TemporaryDirectory()
atexit.register(_SESSIONS.cleanup)
LOCAL_MPI = {
    "OMPI_MCA_orte_tmpdir_base": _SESSIONS.name,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_if_include": "lo",
    "HYDRA_IFACE": "lo",
    "FI_TCP_IFACE": "lo",
    "UCX_TLS": "self,sm",
}
sys.path.insert(0, str(SCRIPTS))


class VmbTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="vmb test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def vmb(self, *words, status=0, **environment):
        answer = subprocess.run(
            [sys.executable, SCRIPTS / "vmb", *words],
            cwd=self.folder,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertNotIn("Traceback", answer.stderr)
        self.assertEqual(answer.returncode, status, answer.stdout + answer.stderr)
        return answer

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def write_launch(self, name, results, **description):
        run = {"record": "run", "format_version": 1, **description}
        usual = {"record": "result", "benchmark": "osu_put_latency", "size": 8, "ranks": 2}
        usual |= {"memory": "host", "datatype": "MPI_CHAR", "validation": "passed"}
        records = [run, *({**usual, **result} for result in results), {"record": "end"}]
        return self.write(name, "".join(json.dumps(record) + "\n" for record in records))

    def write_launches(self, name, figures, field="latency_us", **fields):
        for number, figure in enumerate(figures):
            self.write_launch(f"{name}/{number}.jsonl", [{field: figure, **fields}])

    def reopen(self, folder="out"):
        """As if its command had been killed just before its end."""
        path = self.folder / folder / "state.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"finished": False}))

    def results(self, folder="out"):
        files = sorted((self.folder / folder).glob("*.jsonl"))
        records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
        return [record for record in records if record["record"] == "result"]


class FakeProgramTest(VmbTest):
    """Runs vmb on fake_program.py, installed as two programs and their runner."""

    def setUp(self):
        super().setUp()
        self.install("vmb_runner", "mpi/one-sided/osu_acc_latency", "mpi/one-sided/osu_fop_latency")

    def install(self, *paths):
        source = f"#!{sys.executable} -S\n" + (HERE / "fake_program.py").read_text()
        for path in paths:
            self.write(f"tree/{path}", source).chmod(0o755)

    def fake_environment(self, faults=None, habits=""):
        """A pattern of `faults` may leave out the start of the case's text."""
        return {
            "FAKE_FAULTS": json.dumps({f"*{text}": what for text, what in (faults or {}).items()}),
            "FAKE_HABITS": habits,
            "FAKE_STATE": str(self.folder),
        }

    def launch(
        self, command, *words, faults=None, habits="", launcher=FAKE_LAUNCHER, out="out", **more
    ):
        """`more` has the expected status, and variables."""
        return self.vmb(
            *(command, "--programs", "tree", "--launcher", launcher, "--out", out, *words),
            **self.fake_environment(faults, habits),
            **more,
        )

    def launches(self):
        return sorted(path.name for path in self.folder.glob("out/*.launch.json"))


class CombiningTest(FakeProgramTest):
    """The fake programs have options to combine, and faults that need them."""

    def check(self, rules, *words, status=1, **more):
        return self.launch("check", *words, status=status, FAKE_RULES=json.dumps(rules), **more)

    def findings(self, out="out"):
        saved = json.loads((self.folder / out / "findings.json").read_text())
        return [finding for finding in saved["findings"] if finding["fails"]]

    def stalls(self):
        return (self.folder / "stalls").read_text().split()


def rule(action, least=None, **fields):
    return {"action": action, "fields": fields, "least": least or {}}


def preloads(library="libvmb_faults.so"):
    """A value of LD_PRELOAD that adds a library of tests/faults/ to those preloaded."""
    return f"{BUILD}/tests/faults/{library}:{os.environ.get('LD_PRELOAD', '')}"


@unittest.skipUnless("VMB_BUILD" in os.environ, "needs a build tree")
class RealProgramTest(VmbTest):
    def launch(self, command, *words, fault=None, status=0, **variables):
        launcher = os.environ.get("MPIEXEC", "mpiexec") + " -n {ranks}"
        if fault:
            launcher += " " + shlex.join(["env", f"LD_PRELOAD={preloads()}", f"VMB_FAULT={fault}"])
        common = ("--programs", BUILD, "--launcher", launcher, "--out", "out")
        return self.vmb(command, *common, *words, status=status, **LOCAL_MPI, **variables)
