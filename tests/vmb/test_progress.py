import contextlib
import io
import unittest
from unittest import mock

import support  # noqa: F401 - it puts vmb_tool on the path
from vmb_tool.launch.progress import Progress
from vmb_tool.model.jobs import Case, Job


class ProgressTest(unittest.TestCase):
    def test_the_time_left_follows_the_cases_left(self):
        program = mock.Mock()
        program.name = "osu_fake"
        jobs = [
            Job(program, 2, name=str(number), cases=(Case(),) * cases)
            for number, cases in enumerate([100, 10, 10, 10])
        ]
        with mock.patch("time.monotonic", side_effect=[0, 50]):
            progress = Progress(jobs)
            with contextlib.redirect_stderr(io.StringIO()) as stderr:
                progress.reach(jobs[0])
                progress.reach(jobs[1])
        self.assertEqual(
            stderr.getvalue().splitlines(),
            ["[1/4] osu_fake on 2 ranks", "[2/4] 0:00:15 left: osu_fake on 2 ranks"],
        )
