"""The view weekly_health. Night 3 is Monday, 4 March 2024, and a job takes ten minutes."""

import pytest

from nightly import job
from stories import Story, drawn

DAY = 86400


def week(cidash, columns, monday="2024-03-11"):
    cidash.ingest("logs")
    return cidash.rows(f"SELECT {columns} FROM weekly_health WHERE week = '{monday}'")[0]


def test_a_breakage_counts_as_red_time_in_each_week_and_as_a_fix_in_the_last(cidash):
    Story(cidash).draw("." * 8 + "FFFF" + "." * 8)
    assert week(cidash, "runs, pass_rate, time_red_s, fixes, time_to_fix_s, minutes") == (
        7, pytest.approx(5 / 7), 2 * DAY + 600, 1, 4 * DAY, 70)
    assert week(cidash, "time_red_s, red_share, fixes, time_to_fix_s", "2024-03-04") == (
        2 * DAY - 600, pytest.approx((2 * DAY - 600) / (7 * DAY)), 0, None)


def test_cancelled_runs_neither_count_nor_end_the_red(cidash):
    Story(cidash).draw("." * 11 + "FccF..")
    assert week(cidash, "runs, pass_rate, time_red_s") == (5, pytest.approx(3 / 5), 4 * DAY)


def test_the_flake_rate_is_the_share_of_runs_in_which_something_flaked(cidash):
    Story(cidash).draw("....r......r..r.....")
    assert week(cidash, "flake_rate, pass_rate") == (pytest.approx(2 / 7), 1)


def test_pull_requests_have_a_time_to_their_verdict_and_no_part_in_the_pass_rate(cidash):
    story = Story(cidash).draw("." * 17)
    for night, seconds, status in (11, 100, "failure"), (12, 300, None), (13, 5, "cancelled"):
        story.run(night + 0.5, job("test", seconds, status=status) | {"files": {}}, pull=night)
    assert week(cidash, "time_to_verdict_s, pass_rate, time_red_s") == (200, 1, 0)


def test_a_history_of_pull_requests_alone_has_no_pass_rate(cidash):
    Story(cidash).run(11, drawn("test", "F"), pull=1)
    assert week(cidash, "runs, pass_rate, time_red_s") == (0, None, None)
