"""Every service's format, saved in other ways and cut short."""

import gzip
import re

import pytest

from conftest import FIXTURES, Cidash
from service_files import fixture

NAMES = sorted(path.name for path in (FIXTURES / "services").iterdir())
COLUMNS = {"runs": "project, workflow, number, title, branch, commit_sha, status, started_at",
           "jobs": "name, status, started_at, duration_s, runner, tests_passed, excerpt",
           "steps": "number, name, status, duration_s", "annotations": "level, message",
           "environment": "key, value", "pull_requests": "title, state, body"}
EVERYTHING = " UNION ALL ".join(f"SELECT json_array({columns}) FROM {view}"
                                for view, columns in COLUMNS.items())


def views_of(folder, name, content):
    cidash = Cidash(folder)
    cidash.ingest(cidash.write(name, content).name)
    return sorted(cidash.column(EVERYTHING))


@pytest.mark.parametrize("name", NAMES)
def test_other_ways_to_save(tmp_path, name):
    text = fixture(name)
    clean = views_of(tmp_path / "clean", name, text)
    assert clean
    windows = re.sub("\r*\n", "\r\n", text)
    assert views_of(tmp_path / "utf16", name, windows.encode("utf-16")) == clean
    packed = gzip.compress(text.encode("utf-8-sig"))
    assert views_of(tmp_path / "gzip", name + ".gz", packed) == clean
    if name.endswith((".log", ".txt")):
        coloured = re.sub(r"(?m)^(.+?)(\r?)$", "\x1b[1m\\1\x1b[0m  \\2", text)
        assert views_of(tmp_path / "coloured and padded", name, coloured) == clean


@pytest.mark.parametrize("name, end_marker", [
    ("github-job.log", "Cleaning up orphan processes"),
    ("azure-job.log", "Finishing: Finalize Job"),
    ("travis-job.log", "Your build exited with 0"),
    ("gitlab-job.log", "Job succeeded"),
    ("jenkins-job.log", "Finished: SUCCESS"),
    ("jenkins-build.xml", "</flow-build>"),
    ("nightly.txt", "=== End Summary"),
])
def test_a_file_cut_short_is_no_success(cidash, name, end_marker):
    text = fixture(name)
    end = text.index(end_marker) + len(end_marker)
    for cut in range(end - 1, 0, -23):
        cidash.write(f"logs/{cut}/{name}", text[:cut])
    cidash.ingest("logs")
    assert cidash.column("SELECT status FROM jobs UNION SELECT status FROM runs") == ["unknown"]
