"""Changes in figures, and where they are shown."""

import json
import random
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from conftest import FIXTURES


def day(night):
    return str(date(2025, 1, 1) + timedelta(days=night))


def figure(name, value, unit="ms"):
    return {"name": name, "unit": unit, "value": value}


def write_nights(cidash, figures_of, nights=40, job="bench", noise=0.01):
    """`figures_of` gives a night's figures. Those in milliseconds get noise."""
    dice = random.Random(job)
    for night in range(nights):
        cidash.write(f"logs/{day(night)}/{job}/figures.json", [
            {**one, "value": one["value"] * dice.lognormvariate(0, noise)}
            if one["unit"] == "ms" else one for one in figures_of(night)])


def build(cidash, page="benchmarks.html"):
    cidash.run("build", "site", "logs")
    return (cidash.folder / "site" / page).read_text()


def section(page, name):
    return page.partition(f'id="{name}"')[2].partition("</section>")[0]


def test_the_unit_says_which_way_is_worse(cidash):
    write_nights(cidash, lambda night: [
        figure("parse", 12 if night < 20 else 13), figure("steady", 5),
        figure("copy", 900 if night < 25 else 950, "MB/s"),
        figure("shelves", 7 if night < 30 else 9, "pieces")])
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, date(since), before, after, is_worse FROM metric_changes "
                       "ORDER BY since") == [
        ("parse", day(20), pytest.approx(0.012, rel=0.01), pytest.approx(0.013, rel=0.01), 1),
        ("copy", day(25), 900, 950, 0), ("shelves", day(30), 7, 9, None)]


def test_a_change_keeps_levels_that_are_huge_or_below_zero(cidash):
    write_nights(cidash, lambda night: [
        figure("retired", 2e11 if night < 20 else 3e11, "instructions"),
        figure("offset", -8 if night < 25 else -4, "dB")])
    cidash.ingest("logs")
    assert cidash.rows("SELECT name, before, after FROM metric_changes ORDER BY since") == [
        ("retired", 2e11, 3e11), ("offset", -8, -4)]


def test_a_drift_blames_no_commit(cidash):
    write_nights(cidash, lambda night: [figure("parse", 10 + max(night - 10, 0) / 5)])
    assert "no one commit is to blame" in section(build(cidash), "worse")
    assert cidash.rows("SELECT * FROM metric_changes") == []
    assert cidash.rows("SELECT name, round(after / before, 1) FROM metric_drifts") == [
        ("parse", 1.6)]


def test_cells_that_step_together_are_one_change(cidash):
    for job in ("linux-gcc", "linux-clang", "macos-gcc", "macos-clang"):
        factor = 1.3 if "clang" in job else 1
        write_nights(cidash, lambda night: [figure("parse", 10 * factor ** (night >= 20))], job=job)
    cidash.ingest("logs")
    assert cidash.rows("SELECT date(since), confined_to, cells FROM metric_changes") == [
        (day(20), '["clang"]', 2)]


def test_a_figure_is_judged_from_the_start_of_the_window(cidash):
    write_nights(cidash, lambda night: [
        figure("partly-mended", 7 if night < 15 else 27 if night < 30 else 20),
        figure("reverted", 27 if 15 <= night < 30 else 7),
        figure("improved", 20 if night < 15 else 10),
        *([figure("retired", 7 if night < 15 else 27)] if night < 30 else [])])
    page = build(cidash)
    worse, better = section(page, "worse"), section(page, "better")
    assert "partly-mended" in worse and "× slower" in worse and day(15) in worse
    assert "improved" in better
    assert not [name for name in ("reverted", "retired") if name in worse + better]


def test_a_regression_reaches_the_overview_and_the_feed_as_text(cidash):
    names = ["<b>parse</b>", "a&b"]
    write_nights(cidash, lambda night: [figure(name, 10 if night < 20 else 15 + i)
                                        for i, name in enumerate(names)])
    assert "&lt;b&gt;parse&lt;/b&gt;" in section(build(cidash, "index.html"), "figures")
    assert not [page for page in (cidash.folder / "site").rglob("*.html")
                if "<b>parse" in page.read_text()]
    (entry,) = ElementTree.parse(cidash.folder / "site" / "feed.xml").findall("{*}entry")
    assert entry.findtext("{*}title").startswith("Worse: a&b, ")
    assert all(name in entry.findtext("{*}summary") for name in names)


def test_a_new_unit_warns_and_spoils_nothing(cidash):
    write_nights(cidash, lambda night: [
        figure("binary", 400, "kB") if night < 20 else figure("binary", 400000, "bytes"),
        figure("parse", 0.002, "s") if night < 20 else figure("parse", 2000, "us"),
        figure("both", 5), figure("both", 64, "MB")])
    warnings = [line for line in cidash.ingest("logs").stderr.splitlines() if "unit" in line]
    assert len(warnings) == 1 and "“binary” changed from “kB” to “bytes”" in warnings[0]
    assert cidash.rows("SELECT * FROM metric_changes") == []
    assert "separate series" in section(build(cidash), "warnings")


def test_a_table_and_its_file_are_one_figure(cidash):
    for name in ("pytest-benchmark.json", "pytest-benchmark.txt", "cobertura.xml", "lcov.info"):
        cidash.write(f"logs/{day(0)}/python/{name}", (FIXTURES / "figures" / name).read_bytes())
    assert "4 figures" in build(cidash)


def test_a_site_without_figures_has_no_page_for_them(cidash):
    cidash.write("logs/junit.xml", '<testsuite><testcase name="a"/></testsuite>')
    assert "Benchmarks" not in build(cidash, "index.html")


@pytest.mark.parametrize("values", [[0] * 8, [-1e300, 1e300] * 4, [1e-300, 5] * 4, [3]])
def test_any_values_can_be_drawn(cidash, values):
    write_nights(cidash, lambda night: [figure("odd", values[night], "things"), figure("a", 1)],
                 len(values))
    build(cidash)
    for page in (cidash.folder / "site" / "figures").iterdir():
        assert "nan" not in page.read_text().lower()


def test_the_digest_shows_what_moved_beyond_its_noise(cidash):
    dice = random.Random(1)
    for night in range(20):
        cidash.write("out.json", [
            figure("quiet", 10 * dice.lognormvariate(0, 0.005)),
            figure("noisy", 10 * dice.lognormvariate(0, 0.1)),
            figure("two machines", 15 if night % 4 == 0 else 10),
            figure("binary", 400000 if night < 19 else 410000, "bytes"),
            figure("line coverage", 80, "%")])
        cidash.ingest("--run", day(night), "--branch", "main", "--job", "bench", "out.json")
    cidash.write("out.json", [figure("quiet", 11), figure("noisy", 11), figure("two machines", 15),
                              figure("binary", 410000, "bytes"), figure("line coverage", 82, "%")])
    cidash.ingest("--run", day(20), "--branch", "refs/pull/7/merge", "--job", "bench", "out.json")
    moves = json.loads(cidash.run("digest", "--json").stdout)["figures"]
    assert [(move["name"], move["after"], move["is_worse"]) for move in moves] == [
        ("quiet", 0.011, True), ("line coverage", 82, False)]
    assert ("- **better**: `line coverage` went from 80% to 82% (2 points higher), in bench"
            in cidash.run("digest", "--markdown", "--fail-on", "new").stdout)
