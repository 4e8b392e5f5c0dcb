"""Every command that the README and the guide show is run, and prints what they say."""

import json
import re
import shutil

import pytest

import manual
from conftest import ROOT, Cidash
from github_server import job
from runner import Runner, git

README = (ROOT / "README.md").read_text()
GUIDE = (ROOT / "docs" / "guide.md").read_text()
ON_GITHUB = manual.sections(GUIDE)["Publish on GitHub Pages"]
EXAMPLE = ROOT / "docs" / "example"


def without_dev(text):
    return [one for one in manual.commands(text) if not one.line.startswith("./dev ")]


@pytest.fixture
def terminal(tmp_path, github):
    """Whatever a page comes to show, it can reach only the stand-in for GitHub."""
    return manual.Terminal(tmp_path, github.environment())


def test_ci_runs_each_dev_command_that_is_shown():
    """They compile, install or run this very test, so they cannot be run from here."""
    ci = (ROOT / ".ci" / "run").read_text()
    assert re.search(r"^\./dev packages$", ci, re.M)
    assert re.search(r"(?s)\npackages\)\n[^;]*packaging/check-installs", (ROOT / "dev").read_text())
    scripts = ci + (ROOT / "packaging" / "check-installs").read_text()
    run = set(re.findall(r"^[^#\n]*/dev (\w+)$", scripts, re.M))
    shown = {one.line.removeprefix("./dev ") for one in manual.commands(README + GUIDE)
             if one.line.startswith("./dev ")}
    assert {"demo", "test"} <= shown <= run


def test_no_block_escapes_being_run():
    text = README + GUIDE
    blocks = manual.blocks(text)
    assert text.count("```") == 2 * len(blocks)
    assert [body for kind, body in blocks if not manual.commands(f"```{kind}\n{body}```")] == []


def test_the_readme(terminal):
    shutil.copytree(EXAMPLE / "logs", terminal.folder / "logs")
    terminal.follow(without_dev(README))
    assert "test_prints_delta_v" in (terminal.folder / "site" / "index.html").read_text()


def test_the_guide_up_to_a_site_on_a_web_server(terminal, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "docs" / "example")
    terminal.follow(without_dev(GUIDE.replace(ON_GITHUB, "")))

    first, published = tmp_path / "rocket" / "site", tmp_path / "public_html" / "rocket"
    summary = json.loads((first / "data" / "summary.json").read_text())
    assert summary["status"] == "failure" and len(summary["open_incidents"]) == 1
    overview = (first / "index.html").read_text()
    assert all(word in overview for word in ("windows", "2025-05-10", "test_reconnects"))
    assert "https://ci.example.org/rocket/" in (published / "feed.xml").read_text()


def add_the_example_s_runs(github):
    for day, folder in enumerate(sorted((EXAMPLE / "logs" / "nightly").iterdir())):
        reports = {path.stem: path.read_text() for path in sorted(folder.iterdir())}
        run = github.add_run(day, [job(name, "failure" if "<failure" in text else "success")
                                   for name, text in reports.items()])
        for name, text in reports.items():
            github.add_artifact(run, f"junit-{name}", {"junit.xml": text})


def test_the_guide_up_to_a_site_on_github_pages(terminal, github, tmp_path):
    add_the_example_s_runs(github)
    git(tmp_path, "init", "--bare", "origin.git")
    git(tmp_path, "clone", "origin.git", "clone")
    Cidash(tmp_path / "clone").write(".github/workflows/ci.yml", "name: CI\non: pull_request\n")
    terminal.folder = tmp_path / "clone"
    terminal.follow(manual.commands(ON_GITHUB))

    git(tmp_path, "clone", "origin.git", "pushed")
    runner = Runner(Cidash(tmp_path / "pushed"), github)
    assert runner.start() == ["success", "success"], runner.log
    assert json.loads(github.site_files["data/summary.json"])["counts"]["runs"] == 12
    assert len(github.assets) == 1


@pytest.mark.parametrize("block, complaint", [
    ("$ echo 12 runs\n13 runs\n", "It prints"),
    ("$ echo 12 runs; echo a warning >&2\n12 runs\n", "It prints"),
    ("$ seq 3\n...\n2\n", "It prints"),
    ("$ false\n$ true\n", "exits with 1"),
    ("$ false\n$ echo $?\n3\n", "It prints"),
])
def test_a_page_that_is_wrong_is_caught(terminal, block, complaint):
    with pytest.raises(AssertionError, match=complaint):
        terminal.follow(manual.commands(f"```console\n{block}```\n"))
