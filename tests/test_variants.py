"""Every fixture of every reader, as users really save it, and cut short."""

import gzip
import re
from collections import defaultdict

import pytest

from conftest import FIXTURES, Cidash

FILES = {f"{folder}-{path.name}": path
         for folder in ("reports", "consoles", "services", "figures")
         for path in sorted((FIXTURES / folder).glob("*")) if path.name != "README.md"}
VARIANTS = {
    "crlf": lambda text: re.sub(r"\r?\n", "\r\n", text).encode(),
    "blank lines at the end": lambda text: (text + "\n  \n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "colour": lambda text: re.sub(r"[^\r\n]+", "\033[1;32m\\g<0>\033[0m", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
CUTS = 40

OF_JOB = "x JOIN jobs j ON j.id = x.job_id JOIN runs r ON r.id = j.run_id"
OF_RUN = "x JOIN runs r ON r.id = x.run_id"
VIEWS = {
    "runs r": "r.workflow, r.number, r.attempt, r.title, r.event, r.branch, r.commit_sha, r.status,"
              " r.started_at, r.duration_s",
    f"jobs {OF_RUN}": "x.status, x.name, x.cancel_reason, x.started_at, x.duration_s, x.runner, "
                      "x.tests_passed, x.tests_failed, x.tests_skipped, x.excerpt",
    f"annotations {OF_RUN}": "x.level, x.message, x.file, x.line",
    f"steps {OF_JOB}": "x.number, x.name, x.status, x.duration_s",
    f"environment {OF_JOB}": "x.key, x.value, x.overridden",
    f"results {OF_JOB}": "x.verdict, x.name, x.suite, x.status, x.retries, x.duration_s, x.message",
    f"metrics {OF_JOB}": "x.suite, x.name, x.value, x.unit, x.better",
    "pull_requests r": "r.number, r.title, r.state, r.body, r.disables_tests",
}


def read_apart(folder, files):
    """Ingests (key, file name, content) at once, each as a project of its own so that none merge.
    Returns the rows of each view, by key."""
    cidash = Cidash(folder)
    cidash.write("cidash.ini", "[cidash]\nlayout = {project}/{run}\n")
    for key, name, content in files:
        cidash.write(f"logs/{key}/1/{name}", content)
    cidash.ingest("logs")
    found = defaultdict(lambda: defaultdict(list))
    for source, columns in VIEWS.items():
        rows = cidash.rows(f"SELECT r.project, {columns} FROM {source}")
        for key, *row in sorted(rows, key=repr):
            found[key][source.split()[0]].append(row)
    for path, *row in cidash.rows("SELECT path, format, status, message FROM sources"):
        found[path.split("/")[-3]]["sources"].append(row)
    return found


def saved_as(folder, save, ending=""):
    return read_apart(folder, (
        (key, path.name + ending, save(path.read_bytes().decode("utf-8-sig")))
        for key, path in FILES.items()))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = saved_as(tmp_path_factory.mktemp("clean"), str.encode)
    assert all(found[key]["sources"][0][0] for key in FILES), "every fixture has a format"
    return found


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_give_the_same_views(tmp_path, clean, variant):
    found = saved_as(tmp_path, VARIANTS[variant], ".gz" if variant == "gzip" else "")
    for key, views in clean.items():
        for view in {*views, *found[key]}:
            assert found[key][view] == views[view], (key, view)


def cut_points(path):
    """Places within lines: between two lines, a format such as Meson's shows no cut."""
    content = path.read_bytes().rstrip()
    return [at for at in range(1, len(content), max(1, len(content) // CUTS))
            if not re.search(rb"[\r\n]", content[at - 1:at + 1])]


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return read_apart(tmp_path_factory.mktemp("cut"),
                      ((f"{key}-{at}", path.name, path.read_bytes()[:at])
                       for key, path in FILES.items() for at in cut_points(path)))


def successes(views):
    return sum(status == "success" for status, *_ in views["jobs"])


def names(views, *verdicts):
    return {name for verdict, name, *_ in views["results"] if verdict in verdicts}


@pytest.mark.parametrize("key", FILES)
def test_a_cut_file_gives_what_came_before_and_no_false_success(clean, cut, key):
    whole = clean[key]
    passes = set()
    for at in cut_points(FILES[key]):
        part = cut[f"{key}-{at}"]
        assert successes(part) <= successes(whole), at
        assert names(part, "pass") <= names(whole, "pass", "fail", "skip"), at
        passes |= names(part, "pass")
    assert bool(passes) == bool(names(whole, "pass"))


@pytest.mark.parametrize("key", [key for key in FILES if key.endswith((".xml", ".trx", ".jsonl"))])
def test_a_cut_report_gets_a_warning(clean, cut, key):
    ((form, *_),) = clean[key]["sources"]
    said = [source for at in cut_points(FILES[key]) for source in cut[f"{key}-{at}"]["sources"]]
    assert {status for found, status, _ in said if found == form} - {"error"} == {"partial"}
