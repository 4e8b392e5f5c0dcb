"""Every fixture of every reader, as users really save it, and cut short."""

import gzip
import re

import pytest

from conftest import FIXTURES, Cidash

FILES = [path for folder in ("reports", "consoles", "services")
         for path in sorted((FIXTURES / folder).glob("*")) if path.is_file()]
each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}/{p.name}")

VARIANTS = {
    "crlf": lambda text: re.sub(r"\r?\n", "\r\n", text).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "colour": lambda text: re.sub(r"[^\r\n]+", "\033[1;32m\\g<0>\033[0m", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
VIEWS = {
    "runs": "project, workflow, number, attempt, title, event, branch, commit_sha, status, "
            "started_at, duration_s",
    "jobs": "name, status, cancel_reason, started_at, duration_s, runner, tests_passed, "
            "tests_failed, tests_skipped, excerpt",
    "steps": "number, name, status, duration_s",
    "annotations": "level, message, file, line",
    "environment": "key, value, overridden",
    "results": "suite, name, status, retries, duration_s, message",
    "pull_requests": "number, title, state, body, disables_tests",
    "sources": "format, status, message",
}
EVERYTHING = " UNION ALL ".join(f"SELECT json_array('{view}', {columns}) FROM {view}"
                                for view, columns in VIEWS.items()) + " ORDER BY 1"
CUTS = 60


def views_of(folder, name, content):
    cidash = Cidash(folder)
    cidash.write(f"logs/1/{name}", content)
    cidash.ingest("logs")
    return cidash.column(EVERYTHING)


@each_file
def test_variants_give_the_same_views(tmp_path, path):
    text = path.read_bytes().decode("utf-8-sig")
    clean = views_of(tmp_path / "clean", path.name, text)
    assert len(clean) > 1
    for variant, save in VARIANTS.items():
        name = path.name + ".gz" * (variant == "gzip")
        assert views_of(tmp_path / variant, name, save(text)) == clean, variant


def cut_points(content):
    """Places within lines: between two lines, a format such as Meson's shows no cut."""
    end = len(content.rstrip())
    return [at for at in range(1, end, max(1, end // CUTS))
            if not re.search(rb"[\r\n]", content[at - 1:at + 1])]


@each_file
def test_a_cut_file_gives_what_came_before_and_no_false_success(tmp_path, path):
    content = path.read_bytes()
    whole, cut = Cidash(tmp_path / "whole"), Cidash(tmp_path / "cut")
    whole.ingest(path)
    for at in cut_points(content):
        cut.write(f"logs/{at}/{path.name}", content[:at])
    cut.ingest("logs", status=None)

    successes = "SELECT COUNT(*) FROM jobs WHERE status = 'success'"
    if path.parent.name == "reports" or whole.value(successes) == 0:
        assert cut.value(successes) == 0
    passes = "SELECT DISTINCT name FROM results WHERE verdict = 'pass'"
    assert set(cut.column(passes)) <= set(whole.column("SELECT name FROM results"))
    assert bool(cut.column(passes)) == bool(whole.column(passes))
