"""No secret reaches a file or a page, and no tuning variable is taken for one."""

import json
import os
import subprocess
import unittest

from support import BUILD, LOCAL_MPI, FakeProgramTest, RealProgramTest

LIST = "OMPI_MCA_mca_base_env_list"
# The name, the value, and what is shown of it. None: the variable is left out.
VARIABLES = (
    (LIST, "MY_TOKEN=hush", "MY_TOKEN=<withheld>"),
    (
        LIST,
        "UCX_TLS=rc,sm;DB_LOGIN=hush, hush;HOME;OMP_NUM_THREADS=4;FI_AUTH_KEY=hush",
        "UCX_TLS=rc,sm;DB_LOGIN=<withheld>;HOME;OMP_NUM_THREADS=4;FI_AUTH_KEY=<withheld>",
    ),
    ("PRTE_MCA_plm_ssh_agent", "sshpass -p hush ssh", "sshpass <withheld>"),
    ("I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "-x --api-key=hush", "-x --api-key=<withheld>"),
    ("NCCL_PROFILER_URL", "https://me:hush@host/a", "https://<withheld>@host/a"),
    ("UCX_APPKEY", "hush", None),
    ("FI_CXI_AUTH_KEY", "123456", None),
    ("NCCL_DB_PASSWORD", "hush", None),
    *(
        (name, value, value)
        for name, value in (
            ("PSM2_FLOW_CREDITS", "4096"),
            ("UCX_RKEY_PTR_SEG_SIZE", "512k"),
            ("FI_TCP_IO_URING", "1"),
            ("FI_OFI_RXM_ENABLE_PASSTHRU", "enable"),
            ("UCX_IB_PKEY", "0x7fff"),
            ("MPIR_CVAR_CH4_OFI_ENABLE_MR_PROV_KEY", "-1"),
            ("MPIR_CVAR_CH4_OFI_MR_KEY_SIZE", "128"),
            ("I_MPI_SHM_CACHE_BYPASS_THRESHOLDS", "16384,16384"),
            ("I_MPI_PIN_PROCESSOR_LIST", "allcores:map=scatter"),
            ("UCX_MODULE_DIR", "/opt/keys:/home/authors/lib"),
        )
    ),
)


class RulesTest(unittest.TestCase):
    @unittest.skipUnless("VMB_BUILD" in os.environ, "needs a build tree")
    def test_the_programs(self):
        for name, value, shown in VARIABLES:
            command = [BUILD / "c/mpi/startup/osu_hello", "--describe"]
            answer = subprocess.run(command, env=os.environ | {name: value}, capture_output=True)
            recorded = json.loads(answer.stdout.splitlines()[-1])["environment"]
            self.assertEqual(recorded.get(name), shown)

    def test_vmb(self):
        from vmb_tool.model.secrets import variables_without_secrets

        for name, value, shown in VARIABLES:
            self.assertEqual(variables_without_secrets({name: value}).get(name), shown)

    def test_commands(self):
        from vmb_tool.model.secrets import command_without_secrets

        for command in (
            "mpiexec -x MY_TOKEN={} -n 2 /keys/osu_bw --keep-going",
            "mpiexec -genv API_KEY {} -n 2",
            "mpiexec --mca mca_base_env_list ANY={} -n 2",
            "srun --export=ALL,PGPASSWORD={} -n 2",
            "sshpass -p {} ssh head mpiexec",
        ):
            shown = command_without_secrets(command.format("hush")).replace("'", "")
            self.assertEqual(shown, command.format("<withheld>"))


class FilesTest(FakeProgramTest):
    def test_a_launchers_secret_is_in_no_file_and_no_output(self):
        launcher = "env MY_TOKEN=hush FAKE_RANKS={ranks}"
        words = ("check", "fop_latency", "--ranks", "2", "--junit", "junit.xml")
        answer = self.launch(*words, launcher=launcher, faults={"* 16": "wrong"}, status=1)
        self.vmb("report", "out", "--html", "page.html")
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if b"hush" in path.read_bytes()], [])
        self.assertNotIn("hush", answer.stdout + answer.stderr)
        self.assertIn("MY_TOKEN=<withheld>", answer.stdout)

    def test_the_secret_in_an_earlier_releases_records_is_not_shown(self):
        failed = [{"latency_us": 1, "validation": "failed", "mismatch": {"repeat": "again"}}]
        self.write_launch("a.jsonl", [{"latency_us": 1}])
        self.write_launch("b.jsonl", failed, environment={LIST: "MY_TOKEN=hush"})
        self.vmb("report", "b.jsonl", "--html", "page.html")
        text = self.vmb("compare", "a.jsonl", "b.jsonl", status=1).stdout
        for shown in (text, (self.folder / "page.html").read_text()):
            self.assertRegex(shown, "MY_TOKEN=(<|&lt;)withheld")
            self.assertNotIn("hush", shown)


class BundleTest(RealProgramTest):
    def test_a_secret_inside_a_variable_reaches_neither_records_nor_the_bug_report(self):
        variables = {LIST: "MY_TOKEN=hush", "PSM2_FLOW_CREDITS": "4096"}
        words = ("check", "osu_scan", "--ranks", "2")
        self.launch(*words, fault="flip,call=MPI_Scan", status=1, **variables)
        findings = json.loads((self.folder / "out/findings.json").read_text())["findings"]
        name = max(findings, key=lambda finding: len(finding["cases"]))["details"]["id"]
        self.vmb("bundle", "out", name, "--out", "packed", **LOCAL_MPI, **variables)
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if b"hush" in path.read_bytes()], [])
        self.assertIn("PSM2_FLOW_CREDITS=4096", (self.folder / "packed/report.md").read_text())
