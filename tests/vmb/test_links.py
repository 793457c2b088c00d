"""vmb links: its verdicts on made-up records, and on launches with planted faults."""

import itertools
import json
import os
import random
import shutil
import unittest
from functools import partial

from support import BUILD, LOCAL_MPI, VmbTest, preloads
from vmb_tool.analysis.links.diagnosis import diagnose
from vmb_tool.analysis.links.retest import confirmed
from vmb_tool.analysis.links.survey import Survey
from vmb_tool.model.records import Run

MANY_NODES = int(os.environ.get("VMB_TEST_NODES", 200))


def stages(ranks, slowdown, is_wrong=lambda a, b: False, delay=lambda a, b: 1, links=None):
    """With 10% of noise."""
    dice = random.Random(1)
    rounds = ([(a, (a + step) % ranks) for a in range(ranks)] for step in range(1, ranks))
    for pairs in [links] if links else rounds:
        for size in (8, 1 << 20):
            yield {
                "record": "links",
                "size": size,
                "from": [a for a, _ in pairs],
                "to": [b for _, b in pairs],
                "latencies_us": [round(delay(*one) * dice.uniform(2, 2.2), 3) for one in pairs],
                "bandwidths_mb_s": [
                    round(dice.uniform(9e3, 1e4) / slowdown(*one), 2) for one in pairs
                ],
                "wrong": [n for n, one in enumerate(pairs) if is_wrong(*one)],
            }


def sound(a, b):
    return 1


class RecordsTest(VmbTest):
    def write_survey(self, hosts, records, end=({"record": "end", "status": 0},), **description):
        run = {"record": "run", "format_version": 1, "benchmark": "osu_all_pairs", "hosts": hosts}
        with (self.folder / "pairs.jsonl").open("w") as file:
            print(json.dumps(run | {"settings": {"validation": True}} | description), file=file)
            for record in itertools.chain(records, end):
                print(json.dumps(record), file=file)

    def verdict(self, status):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.text = self.vmb("links", "--from", "pairs.jsonl", "--out", "out", status=status).stdout
        self.hosts = (self.folder / "out/bad-hosts.txt").read_text()
        return json.loads((self.folder / "out/links.json").read_text())["named"]

    def judge(self, ranks, slowdown=sound, per_node=1, status=1, **faults):
        hosts = [f"n{rank // per_node}" for rank in range(ranks)]
        self.write_survey(hosts, stages(ranks, slowdown, **faults))
        return self.verdict(status)

    def test_a_survey_that_was_cut_off_or_unchecked_is_incomplete(self):
        for more, reason in (
            ({"end": ()}, "cut off"),
            ({"end": [{"record": "end", "status": 3, "message": "no space"}]}, "no space"),
            ({"end": [{"record": "end", "status": 4, "message": "no progress"}]}, "no progress"),
            ({"settings": {"validation": False}}, "without -c"),
        ):
            self.write_survey(list("abc"), stages(3, sound), **more)
            self.assertEqual(self.verdict(3), [])
            self.assertRegex(self.text, f"INCOMPLETE: .*{reason}")
            self.assertNotIn("PASSED", self.text)

    def test_slow_nodes_are_named_when_most_links_are_theirs(self):
        for nodes, slow in ((4, 2), (5, 3), (8, 4), (8, 6), (40, 28)):
            wanted = {f"n{node}" for node in range(slow)}
            for symptom in ("slowdown", "delay"):
                named = self.judge(
                    nodes, **{symptom: lambda a, b, n=slow: 5 if min(a, b) < n else 1}
                )
                self.assertEqual((set(self.hosts.strip().split(",")), len(named)), (wanted, slow))

    def test_one_fast_pair_does_not_make_all_others_slow(self):
        self.assertEqual(self.judge(40, lambda a, b: 0.4 if a + b == 1 else 1, status=0), [])

    def test_no_host_is_blamed_for_having_more_ranks_than_cpus(self):
        hosts = [name for name in "abcd" for _ in range(2)]
        slow = lambda a, b: 4 if 0 in (a // 2, b // 2) else 1  # noqa: E731
        self.write_survey(hosts, stages(8, slow), binding=["0", "1"] * 4)
        self.verdict(1)
        self.assertEqual(self.hosts, "a\n")
        crowded = ["3", "3", *["0-1"] * 6]
        self.write_survey(hosts, stages(8, slow), binding=crowded)
        self.assertEqual((self.verdict(3), self.hosts), ([], ""))
        self.assertRegex(self.text, "INCOMPLETE: .*outnumber their CPUs: a\\.")
        self.write_survey(hosts, stages(8, slow, lambda a, b: a == 1), binding=crowded)
        self.assertEqual(self.verdict(1), ["rank 1 on a: corrupts data as sender (7 of 7 links)"])

    def test_an_earlier_verdict_is_never_replaced(self):
        self.judge(4, lambda a, b: 3 if a == 1 else 1)
        self.write_survey(list("abc"), stages(3, sound))
        answer = self.vmb("links", "--from", "pairs.jsonl", "--out", "out", status=2)
        self.assertIn("bad-hosts.txt exists", answer.stderr)
        self.assertEqual((self.folder / "out/bad-hosts.txt").read_text(), "n1\n")

    def test_fast_links_within_a_node_do_not_make_the_others_slow(self):
        named = self.judge(8, lambda a, b: 1 if a // 4 == b // 4 else 8, per_node=4, status=0)
        self.assertEqual((named, self.hosts), ([], ""))

    def test_a_slow_sender_and_a_slow_receiver_are_told_apart(self):
        named = self.judge(8, lambda a, b: 4 if a == 2 or b == 5 else 1)
        self.assertEqual(
            [line.split(",")[0] for line in sorted(named)], ["n2: slow sender", "n5: slow receiver"]
        )
        self.assertEqual(self.hosts, "n2,n5\n")

    def test_one_slow_node_among_three_or_four_is_named_alone(self):
        for nodes in (3, 4):
            (line,) = self.judge(nodes, lambda a, b: 3 if 1 in (a, b) else 1)
            self.assertRegex(line, r"^n1: slow sender and receiver, with 3\d%")

    def test_a_bad_link_blames_no_host(self):
        named = self.judge(
            6, lambda *one: 4 if one == (0, 3) else 1, is_wrong=lambda *one: one == (4, 1)
        )
        self.assertEqual(named[0], "the link from n4 to n1: corrupts data")
        self.assertRegex(named[1], "^the link from n0 to n3: slow")
        self.assertEqual((len(named), self.hosts), (2, ""))

    def test_a_node_that_corrupts_only_some_of_its_links_is_named(self):
        named = self.judge(20, is_wrong=lambda a, b: b == 7 and a in (1, 9, 15))
        self.assertEqual(named, ["n7: corrupts data as receiver (3 of 19 links)"])

    def test_a_fault_on_every_link_blames_no_host(self):
        (line,) = self.judge(5, is_wrong=lambda a, b: True)
        self.assertRegex(line, "^the library or the whole network: corrupts data")
        self.assertEqual(self.hosts, "")

    def test_one_slow_rank_is_told_from_its_node(self):
        (line,) = self.judge(12, lambda a, b: 3 if a == 5 else 1, per_node=4)
        self.assertRegex(line, "^rank 5 on n1: slow sender")
        (line,) = self.judge(12, lambda a, b: 3 if a // 4 == 1 != b // 4 else 1, per_node=4)
        self.assertRegex(line, "^n1: slow sender")

    def test_latency_alone_names_a_node(self):
        (line,) = self.judge(6, delay=lambda a, b: 10 if 4 in (a, b) else 1)
        self.assertRegex(line, "^n4: slow to answer")

    def test_three_bad_nodes_among_many_are_named_and_drawn(self):
        last = MANY_NODES - 1
        named = self.judge(
            MANY_NODES,
            lambda a, b: 2 if a == 17 or last in (a, b) else 1,
            is_wrong=lambda a, b: b == 99,
        )
        self.assertEqual(
            (len(named), set(self.hosts.strip().split(","))), (3, {"n17", "n99", f"n{last}"})
        )
        answer = self.vmb("report", "pairs.jsonl", "--html", "page.html")
        if "matplotlib" not in answer.stderr:
            page = (self.folder / "page.html").read_text()
            self.assertEqual(page.count("A cell has the worst of"), page.count("<figcaption"))
            self.assertEqual(page.count("<img"), 2)

    def test_damaged_records_are_refused(self):
        good = next(stages(2, sound))
        for damage in (
            {"to": [1, 2]},
            {"wrong": [2]},
            {"latencies_us": ["1", "2"]},
            {"from": None},
        ):
            self.write_survey(["a", "b"], [good | damage])
            answer = self.vmb("links", "--from", "pairs.jsonl", status=2)
            self.assertIn("damaged", answer.stderr)


class RetestTest(unittest.TestCase):
    def survey(self, slowdown, links=None, hosts="abcdef"):
        measured = list(stages(len(hosts), slowdown, links=links))
        return Survey(Run({"hosts": list(hosts)}, links=measured))

    def named(self, slowdown_alone):
        first = self.survey(lambda a, b: 3 if a in (1, 4) else 1)
        suspects = diagnose(first, 1.5)
        self.assertEqual(len(suspects), 2)
        found = confirmed(first, suspects, lambda links, _: self.survey(slowdown_alone, links), 1.5)
        return [one.name for one in found]

    def test_only_those_that_are_slow_alone_are_named(self):
        self.assertEqual(self.named(lambda a, b: 3 if a == 4 else 1), ["e"])

    def test_a_role_that_is_not_slow_alone_is_dropped(self):
        first = self.survey(lambda a, b: 3 if 4 in (a, b) else 1)
        alone = lambda links, _: self.survey(lambda a, b: 3 if a == 4 else 1, links)  # noqa: E731
        found = confirmed(first, diagnose(first, 1.5), alone, 1.5)
        self.assertEqual([(one.name, one.roles) for one in found], [("e", ("sender",))])

    def after_noise(self, noisy, is_slow):
        """Four hosts, whose first survey also has links that are slow by chance."""
        survey = partial(self.survey, hosts="abcd")
        first = survey(lambda *link: 9 if link in noisy or is_slow(*link) else 1)
        suspects = diagnose(first, 1.5)
        self.assertIn(("b", ("receiver",)), [(one.name, one.roles) for one in suspects])
        alone = lambda links, _: survey(lambda *link: 9 if is_slow(*link) else 1, links)  # noqa: E731
        found = confirmed(first, suspects, alone, 1.5)
        return [(one.name, len(one.links), one.tested) for one in found]

    def test_a_sound_host_is_not_blamed_for_one_slow_link(self):
        found = self.after_noise({(0, 1)}, lambda *link: link == (2, 1))
        self.assertEqual(found, [("the link from c to b", 1, 1)])

    def test_a_slow_host_keeps_the_link_that_a_sound_one_was_suspected_for(self):
        self.assertEqual(self.after_noise({(0, 1), (3, 1)}, lambda a, b: a == 2), [("c", 3, 3)])

    def test_a_retest_in_which_all_is_slow_names_nobody(self):
        self.assertEqual(self.named(lambda a, b: 3), [])


@unittest.skipUnless("VMB_BUILD" in os.environ, "needs a build tree")
class LaunchTest(VmbTest):
    def links(self, *words, planted="", status=1, out="out", per_node="1"):
        launcher = (
            f"{os.environ.get('MPIEXEC', 'mpiexec')} -n {{ranks}} env "
            f"LD_PRELOAD={preloads('libvmb_link_faults.so')} VMB_LINK_DELAY=10000 {planted}"
        )
        return self.vmb(
            *("links", "--programs", BUILD, "--launcher", launcher, "--ranks", "4", "--out", out),
            *(*words, "--", "-m", "4k:4k", "-i", "3", "-x", "0", "-W", "1", "--rounds", "1"),
            status=status,
            VMB_RANKS_PER_NODE=per_node,
            **LOCAL_MPI,
        ).stdout

    def test_ten_healthy_runs_name_nothing(self):
        for turn in range(10):
            self.assertIn("12 links on 4 node(s)", self.links(status=0, out=f"out-{turn}"))

    def test_a_slow_host_is_named_and_no_other(self):
        text = self.links(planted="VMB_SLOW_LINKS=2:*")
        self.assertRegex(text, r"\n  node2: slow sender, .*\(3 of 3 links\)\n(?!  )")
        self.assertEqual((self.folder / "out/bad-hosts.txt").read_text(), "node2\n")
        self.vmb("report", "out", "--html", "page.html")
        self.assertIn("node2: slow sender", (self.folder / "page.html").read_text())

    def test_a_corrupting_direction_is_named_in_each_survey_and_again_on_resuming(self):
        words = ("--via", "send,get", "--duration", "1s")
        text = self.links(*words, planted="VMB_BAD_LINKS=3:1")
        for via in ("send", "get"):
            self.assertIn(f"  the link from node3 to node1: corrupts data, by {via}", text)
        self.assertEqual(text.count("corrupts"), 2)
        self.assertEqual(self.links(*words, planted="VMB_BAD_LINKS=3:1", status=2), "")
        self.reopen()
        self.assertIn("node3 to node1", self.links(*words, planted="VMB_BAD_LINKS=3:1"))

    def test_it_resumes_only_on_the_same_nodes(self):
        self.links(status=0)
        self.reopen()
        self.assertEqual(self.links(status=2, per_node="2"), "")
        self.assertIn("PASSED", self.links(status=0))

    def test_two_slow_hosts_of_four_are_named(self):
        self.links(planted="'VMB_SLOW_LINKS=2:*,*:2,3:*,*:3'")
        self.assertEqual((self.folder / "out/bad-hosts.txt").read_text(), "node2,node3\n")

    def test_wrong_data_that_only_a_retest_saw_counts_in_its_records_too(self):
        self.links(planted="VMB_SLOW_LINKS=2:*")
        retest = self.folder / "out/confirm-send-host-1-1.jsonl"
        retest.write_text(retest.read_text().replace('"wrong":[]', '"wrong":[0]', 1))
        self.assertIn("corrupts data", self.vmb("links", "--from", "out", status=1).stdout)
