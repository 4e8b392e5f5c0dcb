"""`build` touches only its own files, and never leaves a broken site."""

import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from archives import report
from conftest import PROGRAM, ROOT, Cidash
from sites import build, contents


@pytest.fixture
def site(cidash):
    cidash.write("logs/2024-05-01/linux.xml", report(failed="seeks"))
    cidash.write("logs/2024-05-02/linux.xml", report(passed="opens closes seeks"))
    return build(cidash)


def stamps(site):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in site.rglob("*") if path.is_file()}


def test_nothing_new_rewrites_nothing(cidash, site):
    before = stamps(site)
    assert "Wrote 0 files" in cidash.run("build", "site").stderr
    assert stamps(site) == before and site / ".nojekyll" in before


def test_a_new_run_leaves_the_pages_of_old_ones_alone(cidash, site):
    before = stamps(site / "runs")
    cidash.write("logs/2024-05-03/linux.xml", report(passed="opens closes seeks"))
    after = stamps(build(cidash) / "runs")
    assert len(after) == 3 and before.items() <= after.items()


def test_damaged_and_missing_pages_are_mended(cidash, site):
    before = contents(site)
    (site / "index.html").write_bytes(before["index.html"].swapcase())
    (site / "flaky.html").write_bytes(before["flaky.html"] + b"more")
    shutil.rmtree(site / "runs")
    assert contents(build(cidash)) == before


def test_only_its_own_stale_files_are_removed(cidash, site):
    theirs = {"CNAME": b"ci.example.org", ".git/HEAD": b"ref", "runs/mine.html": b"mine"}
    for path, content in theirs.items():
        cidash.write(f"site/{path}", content)
    cidash.run("prune", "--before", "2024-05-02")
    cidash.run("build", "fresh")
    assert contents(build(cidash)) == contents(cidash.folder / "fresh") | theirs
    assert not (site / "errors").exists()


@pytest.mark.parametrize("path", ["index.html", "static/site.css", "runs", "runs.html/inside"])
def test_a_file_in_the_way_stops_the_build_before_it_writes(cidash, path):
    cidash.write(f"site/{path}", "mine")
    cidash.write("junit.xml", report())
    assert "is in the way" in cidash.run("build", "site", "junit.xml", status=1).stderr
    assert contents(cidash.folder / "site") == {path: b"mine"}


def test_a_nojekyll_of_theirs_is_kept(cidash):
    theirs = cidash.write("site/.nojekyll", "mine")
    build(cidash, cidash.write("junit.xml", report()))
    assert theirs.read_text() == "mine"


def test_an_edited_manifest_removes_nothing_else(cidash, site):
    kept = [cidash.write(path, "kept") for path in
            ("outside.html", "elsewhere/page.html", "site/CNAME", "site/.git/index.html")]
    (site / "linked").symlink_to("../elsewhere")
    with open(site / ".cidash-site", "a") as manifest:
        manifest.write(f"../outside.html\n{kept[0]}\nlinked/page.html\nCNAME\n.git/index.html\n")
    build(cidash)
    assert [path.read_text() for path in kept] == ["kept"] * 4


@pytest.mark.parametrize("path", ["index.html", "runs", ".cidash-site", ".cidash-staging"])
def test_symbolic_links_are_not_followed(cidash, site, path):
    target = cidash.write("elsewhere/1", "kept")
    if (site / path).exists():
        (site / path).rename(cidash.folder / "moved")
    (site / path).symlink_to(target if path in ("index.html", ".cidash-site") else target.parent)
    assert path in cidash.run("build", "site", status=1).stderr
    assert contents(target.parent) == {"1": b"kept"}


def test_the_site_is_never_its_own_input(cidash, site):
    build(cidash, ".")
    assert not [path for path in cidash.column("SELECT path FROM sources") if "site/" in path]


def test_a_full_disk_leaves_the_old_site_as_it_was(cidash, site):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    before = contents(site)
    cidash.write("cidash.ini", "[cidash]\ntitle = Renamed\n")
    cidash.write("theme/sources.html", "x" * 2_000_000)
    done = cidash.run("build", "site", "--templates", "theme", status=1, preexec_fn=fill_disk)
    assert "cannot write site/sources.html" in done.stderr
    assert contents(site) == before
    assert b"Renamed" in contents(build(cidash))["index.html"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    cidash = Cidash(tmp_path_factory.mktemp("sample"))
    return cidash, contents(build(cidash, ROOT / "sample-logs", "--threads", 1))


def test_threads_and_the_order_of_ingestion_change_no_byte(cidash, sample):
    shutil.copytree(ROOT / "sample-logs", cidash.folder / "sample-logs")
    cidash.write("cidash.ini", "[cidash]\nlogs = sample-logs\n")
    for part in sorted((cidash.folder / "sample-logs").iterdir(), reverse=True):
        cidash.ingest(part, status=None)
    cidash.run("build", "one", "--threads", 1)
    site = contents(build(cidash, "--threads", 7))
    assert site == contents(cidash.folder / "one")
    # The sources are listed by their paths, which here start lower.
    assert site | {"sources.html": b""} == sample[1] | {"sources.html": b""}


def test_a_killed_build_leaves_whole_pages_and_the_next_mends_the_rest(cidash, sample):
    old = sample[1]
    shutil.copy(sample[0].folder / "cidash.db", cidash.folder)
    cidash.write("cidash.ini", "[cidash]\ntitle = Renamed\n")
    started = time.monotonic()
    new = contents(build(cidash))
    seconds, chance = time.monotonic() - started, random.Random(5)
    for _ in range(6):
        shutil.rmtree(cidash.folder / "site")
        shutil.copytree(sample[0].folder / "site", cidash.folder / "site")
        with subprocess.Popen([PROGRAM, "build", "site", "-q"], cwd=cidash.folder) as process:
            time.sleep(seconds * chance.uniform(0.2, 1))
            process.kill()
        left = contents(cidash.folder / "site")
        assert [path for path in old if left[path] not in (old[path], new[path])] == []
        assert contents(build(cidash)) == new
