"""vmb never replaces an input, nor in a folder of results a file that is not as it wrote it."""

from support import FakeProgramTest

CHECK = ("check", "fop_latency", "--ranks", "2")
WRONG = {"MPI_LONG MPI_SUM 4": "wrong"}


class UserFileTest(FakeProgramTest):
    def assert_kept(self, name, run):
        before = (self.folder / name).read_bytes()
        self.assertIn(name.split("/")[0], run().stderr)
        self.assertEqual((self.folder / name).read_bytes(), before)

    def test_an_edited_list_of_known_failures(self):
        words = (*CHECK, "--expect", "out/expect.txt")
        self.launch(*CHECK, faults=WRONG, status=1)
        self.write("out/expect.txt", "op=prod\n")
        for _ in range(2):
            self.assert_kept("out/expect.txt", lambda: self.launch(*words, faults=WRONG, status=2))
            self.reopen()
        self.assert_kept("out/expect.txt", lambda: self.launch(*CHECK, faults=WRONG, status=2))
        (self.folder / "out/expect.txt").rename(self.folder / "mine")
        self.launch(*CHECK, "--expect", "mine", faults=WRONG, status=1)

    def test_a_list_that_is_read_even_if_vmb_wrote_it(self):
        self.launch(*CHECK, faults=WRONG, status=1)
        self.reopen()
        words = (*CHECK, "--expect", "out/expect.txt")
        self.assert_kept("out/expect.txt", lambda: self.launch(*words, faults=WRONG, status=2))

    def test_a_file_put_into_the_folder_of_a_killed_check(self):
        self.launch(*CHECK, faults={"* 16": "kill-vmb-once"}, status=-9)
        self.write("out/expect.txt", "op=prod\n")
        self.assert_kept("out/expect.txt", lambda: self.launch(*CHECK, status=2))

    def test_a_folder_of_another_programs(self):
        for number, (name, text) in enumerate(
            (("plan.json", '{"trip": "north"}'), ("plan.json", "["), ("stops.json", "[]"))
        ):
            self.write(f"{number}/.lock", "")
            self.write(f"{number}/{name}", text)
            run = lambda n=number: self.launch(*CHECK, out=str(n), status=2)  # noqa: E731
            self.assert_kept(f"{number}/{name}", run)

    def test_an_input_that_junit_names(self):
        (self.folder / "link").symlink_to(self.write("mine", "op=prod\n"))
        for words, more in (
            (("--expect", "mine"), {}),
            (("--", "-D", "indx:mine"), {}),
            ((), {"launcher": "env HOSTFILE=mine FAKE_RANKS={ranks}"}),
        ):
            answer = self.launch(*CHECK, "--junit", "link", *words, status=2, **more)
            self.assertIn("being read", answer.stderr)
            self.assertEqual((self.folder / "mine").read_text(), "op=prod\n")

    def test_the_files_of_a_folder_that_an_output_names(self):
        self.launch(*CHECK, faults=WRONG, status=1)
        self.write("out/notes.csv", "mine\n")
        for name in ("findings.json", "stops.json", "plan.json", "expect.txt", "notes.csv"):
            for words in (("report", "out", "--html"), ("compare", "out", "out", "--csv")):
                run = lambda w=words, n=name: self.vmb(*w, f"out/{n}", status=2)  # noqa: E731
                self.assert_kept(f"out/{name}", run)

    def test_its_own_reports_can_be_made_again(self):
        self.launch("sweep", "acc_latency")
        for _ in range(2):
            self.vmb("report", "out", "--html", "out/page.html", "--csv", "out/rows.csv")
            self.vmb("compare", "out", "out", "--html", "out/a.html", "--csv", "out/a.csv")

    def test_two_outputs_in_one_file(self):
        self.launch("sweep", "acc_latency")
        self.vmb("report", "out", "--html", "both", "--csv", "./both", status=2)
