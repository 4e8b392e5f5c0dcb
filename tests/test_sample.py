"""sample-logs/ is what its generator writes, and every story in its README is found."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pytest

from conftest import ROOT, Cidash

SAMPLE = ROOT / "sample-logs"


def generate(folder, *options):
    subprocess.run([sys.executable, "-m", "bench.synthetic", folder, *options],
                   cwd=ROOT, check=True)


def unpacked(name, content):
    """Compressed bytes may differ between versions of zlib."""
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return {name: archive.read(name) for name in archive.namelist()}
    if name.endswith(".tar.gz"):
        tar = tarfile.open(fileobj=io.BytesIO(content))
        return {member.name: unpacked(member.name, tar.extractfile(member).read())
                for member in tar}
    return gzip.decompress(content) if name.endswith(".gz") else content


def contents(folder):
    return {path.relative_to(folder): unpacked(path.name, path.read_bytes())
            for path in folder.rglob("*") if path.is_file()}


def test_the_generator_writes_the_sample(tmp_path):
    generate(tmp_path)
    assert contents(tmp_path) == contents(SAMPLE)


def test_the_generator_scales(cidash):
    generate(cidash.folder / "logs", "--nights=3", "--jobs=25", "--tests=300", "--log-lines=50",
             "--unpacked")
    cidash.ingest("--strict", "logs")
    assert cidash.rows("SELECT COUNT(DISTINCT series), MAX(tests_passed + tests_failed + "
                       "tests_skipped) FROM jobs WHERE family = 'test'") == [(25, 299)]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    cidash = Cidash(tmp_path_factory.mktemp("sample"))
    cidash.ingest("--strict", SAMPLE)
    return cidash


def day_of(commit):
    return f"(SELECT MIN(date(started_at)) FROM runs WHERE commit_sha LIKE {commit} || '%')"


STORIES = {
    "every file is read": ("SELECT DISTINCT status FROM sources", [("ok",)]),
    "workflows": (
        "SELECT DISTINCT project, workflow FROM runs",
        [("example/halyard", name) for name in ("CI", "GPU", "Nightly mail", "Wheels")]),
    "incidents": (
        f"SELECT {day_of('first_bad_commit')}, {day_of('fixed_commit')}, confined_to, COUNT(name) "
        "FROM breakages GROUP BY incident_id",
        [("2025-03-25", "2025-03-29", '["Release"]', 2),
         ("2025-04-08", "2025-04-10", '["clang"]', 0),
         ("2025-04-22", "2025-04-25", '["gasnet"]', 2),
         ("2025-04-26", None, '["windows-2022"]', 3)]),
    "runner image": ("SELECT key, before, after FROM incident_environment",
                     [("image version", "20250224.5.0", "20250420.1.0")]),
    "compile error": ("SELECT DISTINCT file, line FROM diagnostics",
                      [("src/ordering/bucket_queue.h", 74)]),
    "flakes": (
        "SELECT name, evidence, failures, confined_to, issue_url IS NOT NULL FROM flaky_tests",
        [("BalancesUnevenGraph", "suspected", 5, '["windows-2022"]', 0),
         ("ResumesAfterInterrupt", "suspected", 6, '["ubuntu-24.04"]', 0),
         ("StealsWorkUnderLoad", "proven", 8, '["macos-15"]', 1),
         ("test_releases_gil", "proven", 5, "[]", 0)]),
    "outages": (
        "SELECT date(started_at), name, kind, tests FROM outages JOIN jobs ON jobs.id = job_id",
        [("2025-03-30", "device tests (rocm)", "runner_lost", 0),
         ("2025-04-13", "device tests (cuda)", "many_tests", 18)]),
    "timing": (
        f"SELECT DISTINCT kind, name, {day_of('first_commit')}, after_s > before_s "
        "FROM timing_changes WHERE name != 'soak'",
        [("job", "python bindings", "2025-03-21", 0),
         ("job", "test (macos-15, clang, Debug)", "2025-04-11", 1),
         ("job", "test (macos-15, clang, Release)", "2025-04-11", 1),
         ("step", "Build", "2025-04-11", 1), ("step", "Install", "2025-03-21", 0),
         ("test", "CoarsensPoisson3D", "2025-04-16", 1)]),
    "figures": ("SELECT name, date(since), is_worse, round(after / before, 2) FROM metric_changes",
                [("BM_AmgSetup/poisson3d", "2025-04-16", 1, pytest.approx(1.18, abs=0.015)),
                 ("line coverage", "2025-04-21", 0, 1.03)]),
    "time limit": ("SELECT name, limit_s, timeouts FROM time_limit_warnings", [("soak", 3600, 1)]),
    "disabled": ("SELECT name, date(since), confined_to, pull_request FROM disabled_tests",
                 [("BalancesUnevenGraph", "2025-04-03", '["windows-2022"]', 412)]),
    "expected failure": ("SELECT name, date(since) FROM unexpected_passes",
                         [("test_complex64_round_trip", "2025-04-21")]),
    "vanished": ("SELECT name, date(since) FROM vanished_tests", [("ReadsVersion1", "2025-04-18")]),
    "waste": ("SELECT COUNT(DISTINCT run_id), (SELECT COUNT(*) FROM runs WHERE attempt = 2) "
              "FROM jobs WHERE cancel_reason = 'superseded'", [(4, 10)]),
    "pull requests": ("SELECT number, disables_tests FROM pull_requests",
                      [(398, 0), (412, 1), (423, 0), (427, 0), (431, 0)]),
}


@pytest.mark.parametrize("story", STORIES)
def test_story(sample, story):
    sql, rows = STORIES[story]
    assert sorted(sample.rows(sql)) == rows


def test_whose_failure_is_it(sample):
    run = sample.value("SELECT id FROM runs WHERE pull_request = 431 AND status = 'failure'")
    digest = sample.run("digest", "--run", run).stdout
    assert "1 new failure, 1 known flake, 3 already broken" in digest


def test_a_pull_request_shows_its_regression(sample):
    run = sample.value("SELECT id FROM runs WHERE pull_request = 423 AND status = 'success'")
    digest = sample.run("digest", "--run", run).stdout
    assert "their noise (1)\n  - [worse] BM_AmgSetup/poisson3d went from 18" in digest
