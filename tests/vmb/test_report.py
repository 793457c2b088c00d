import csv
import importlib.util
import unittest
import xml.etree.ElementTree as ET

from support import VmbTest
from vmb_tool.model.findings import Entry
from vmb_tool.render.check import write_junit

ODD_TEXT = '=1+1 <b>&"$\\x$ é'


class ReportTest(VmbTest):
    def setUp(self):
        super().setUp()
        rows = [
            {"size": size, "latency_us": size * factor, "memory": memory, "op": "MPI_SUM"}
            for size in (8, 64)
            for memory, factor in (("host", 1), ("cuda", 3))
        ]
        rows[-1] |= {"validation": "failed", "mismatch": {"observed": ODD_TEXT, "repeat": "again"}}
        self.write_launch("set/1.jsonl", rows, hosts=[ODD_TEXT])
        self.write_launch("set/2.jsonl", rows, settings={"ddt": ODD_TEXT})

    def test_page_has_every_part_and_no_markup_from_results(self):
        self.vmb("report", "set", "--html", "page.html")
        page = (self.folder / "page.html").read_text(encoding="utf-8")
        for part in ("<pre>again</pre>", ">3.000</td>", 'class="failed"', "&lt;b&gt;&amp;"):
            self.assertIn(part, page)
        self.assertNotRegex(page, "<b>|<script|https?:")

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "needs matplotlib")
    def test_plots(self):
        self.vmb("report", "set", "--png", "plots", "--html", "page.html")
        self.assertEqual((self.folder / "plots/osu_put_latency.png").read_bytes()[:4], b"\x89PNG")
        self.assertIn("data:image/png", (self.folder / "page.html").read_text(encoding="utf-8"))

    def test_without_matplotlib_only_plots_are_missing(self):
        hidden = str(self.write("hidden/matplotlib.py", "raise ImportError").parent)
        answer = self.vmb("report", "set", "--png", "plots", status=77, PYTHONPATH=hidden)
        self.assertIn("need matplotlib", answer.stderr)
        self.vmb("report", "set", "--html", "page.html", PYTHONPATH=hidden)

    def test_csv_holds_no_formula(self):
        self.vmb("report", "set", "--csv", "rows.csv")
        with (self.folder / "rows.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(len(rows), 8)
        self.assertEqual({row["ddt"] for row in rows}, {"", "'" + ODD_TEXT})

    def test_an_input_is_never_written_over(self):
        before = (self.folder / "set/1.jsonl").read_text()
        for words in (
            ("report", "set/1.jsonl", "--csv"),
            ("report", "set", "--html"),
            ("compare", "set", "set", "--csv"),
        ):
            self.assertIn("being read", self.vmb(*words, "./set/1.jsonl", status=2).stderr)
        self.assertEqual((self.folder / "set/1.jsonl").read_text(), before)

    def test_junit_stays_well_formed(self):
        path = self.folder / "junit.xml"
        write_junit(path, "MPI", [Entry("Crashes", "title", {}, ODD_TEXT + "\x1b", True)], [])
        self.assertIn(ODD_TEXT, ET.parse(path).find("*/failure").text)
