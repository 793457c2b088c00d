"""What `compare` and `report` make of launches that crashed, hung or were cut short."""

from support import FakeProgramTest

LAST_ROW = "*INT MPI_SUM 16"


class EarlyEndTest(FakeProgramTest):
    def sweep(self, out, *words, **more):
        self.launch("sweep", "acc_latency", *words, out=out, **more)

    def test_a_new_early_end_now_fails(self):
        self.sweep("good")
        for kind, status in (("crash", 1), ("error", 1), ("hang", 4)):
            self.sweep(kind, faults={LAST_ROW: kind}, status=status)
            text = self.vmb("compare", "good", kind, status=1).stdout
            self.assertRegex(text, rf"\n16 .*passed/{kind} +NOW FAILS")
            self.assertIn("3 rows: 0 regression(s) beyond noise and 5%, 1 new", text)

    def test_one_that_is_old_or_fixed_does_not(self):
        self.sweep("good")
        for out in ("bad", "still-bad"):
            self.sweep(out, faults={"* 8": "crash"}, status=1)
        self.assertIn("crash/crash", self.vmb("compare", "bad", "still-bad").stdout)
        self.assertIn("crash/passed", self.vmb("compare", "bad", "good").stdout)

    def test_a_crash_where_the_result_was_wrong_is_new(self):
        for kind in ("wrong", "crash"):
            self.sweep(kind, faults={LAST_ROW: kind}, status=1)
        self.assertIn("failed/crash", self.vmb("compare", "wrong", "crash", status=1).stdout)

    def test_a_side_with_nothing_but_crashes(self):
        self.sweep("good")
        self.sweep("bad", faults={"*": "crash"}, status=1)
        self.assertIn("3 new validation", self.vmb("compare", "good", "bad", status=1).stdout)

    def test_records_with_no_list_of_early_ends(self):
        self.sweep("good")
        self.sweep("bad", faults={LAST_ROW: "crash"}, status=1)
        (self.folder / "bad/stops.json").unlink()
        text = self.vmb("compare", "good", "bad", status=1).stdout
        self.assertRegex(text, r"\n16 .*passed/stopped +NOW FAILS")

    def test_an_unfinished_sweep_is_incomplete(self):
        self.sweep("good")
        self.sweep("cut", faults={LAST_ROW: "kill-vmb-once"}, status=-9)
        text = self.vmb("compare", "good", "cut", status=3).stdout
        self.assertIn("INCOMPLETE: 1 row(s) of good have no result in cut, such as size 16", text)
        self.sweep("cut")
        self.vmb("compare", "good", "cut")

    def test_rows_that_were_not_asked_for_are_named_and_do_not_fail(self):
        self.sweep("all")
        self.sweep("few", "-m", "4")
        self.assertIn("\n2 row(s) of all have no result", self.vmb("compare", "all", "few").stdout)

    def test_check_folders(self):
        words = ("check", "fop_latency", "--ranks", "2")
        self.launch(*words, out="good")
        self.launch(*words, out="bad", faults={"create * MPI_LONG MPI_SUM 4": "crash"}, status=1)
        self.assertIn("1 new fault", self.vmb("compare", "good", "bad", status=1).stdout)
        self.vmb("report", "bad", "--html", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertRegex(page, r"<p>\d+ rows from [^<]* ended their launch: \d+ crash")

    def test_a_damaged_list_is_named(self):
        self.sweep("good")
        for text in ("{}", "[]", '{"whole": true, "stops": [{"kind": "crash"}]}', "{"):
            self.write("good/stops.json", text)
            answer = self.vmb("compare", "good", "good", status=2)
            self.assertIn("stops.json is damaged", answer.stderr)
