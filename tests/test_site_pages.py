"""What the pages say, and that input stays text in them. tests/browser has the rest."""

import itertools
import json
import re
from xml.etree import ElementTree

import pytest

from archives import job_json, report, run_json
from nightly import Nightly, job
from sites import Page, build, contents, only_page
from stories import Story, cell, fail

HOSTILE = "</script><x-evil a='1' onclick=\"x\">]]>&amp;{{root}}"
ATOM = "{http://www.w3.org/2005/Atom}"


def summary(site):
    return json.loads((site / "data/summary.json").read_text())


def test_one_failure_in_twelve_jobs_shows_as_that(cidash):
    for index in range(12):
        cidash.write(f"logs/7/job{index}.xml", report(*(("opens", "closes") if index == 4 else ())))
    site = build(cidash)
    overview = Page(site / "index.html").text
    assert "is red: 1 of 12 jobs failing" in overview and "io closes in job4" in overview
    assert ("Test results of all jobs 24 Results passed 23 Results failed 1"
            in only_page(site / "runs").text)


@pytest.mark.parametrize("text, heading, status, badge", [
    (report(), "is green", "success", "passing"),
    (report(failed="seeks"), "is red", "failure", "failing"),
    (report()[:-20], "has no verdict", "unknown", "unknown"),
])
def test_the_overview_badge_and_summary_agree(cidash, text, heading, status, badge):
    site = build(cidash, cidash.write("junit.xml", text))
    assert heading in Page(site / "index.html").text
    assert summary(site)["status"] == status
    assert ElementTree.parse(site / "badges/status.svg").getroot().get("aria-label").endswith(badge)
    assert summary(site)["counts"]["minutes"] is None
    assert not [path for path, content in contents(site).items() if b"1970" in content]


def test_a_pull_request_does_not_turn_the_branch_red(cidash):
    story = Story(cidash).draw("...")
    story.draw("F", start=3, pull=9)
    site = build(cidash)
    assert "main is green" in Page(site / "index.html").text
    assert "Yours: 1 failure" in Page(site / "pulls.html").text


def test_a_failure_that_the_branch_has_too_is_not_the_pull_requests(cidash):
    Story(cidash).draw("..FFF").draw("F", start=5, pull=9)
    assert "Not yours" in Page(build(cidash) / "pulls.html").text


def test_the_feed_tells_when_an_incident_began_and_ended(cidash):
    Story(cidash).draw("....FFFF....")
    cidash.write("cidash.ini", "[cidash]\nurl = https://ci.example.org/engine\n")
    site = build(cidash)
    entries = ElementTree.parse(site / "feed.xml").findall(ATOM + "entry")
    assert [(entry.findtext(ATOM + "title"), entry.findtext(ATOM + "updated")[:10])
            for entry in entries] == [("Fixed: io.copy", "2024-03-09"),
                                      ("Broken: io.copy", "2024-03-05")]
    link = entries[0].find(ATOM + "link").get("href")
    incident = Page(site / link.removeprefix("https://ci.example.org/engine/"))
    assert "Did the environment change Unknown." in incident.text


def test_a_ragged_matrix_of_five_axes_has_a_place_for_each_job(cidash):
    values = [("ubuntu-22.04", "ubuntu-24.04", "windows-2022", "macos-14"), ("gcc", "clang"),
              ("Debug", "Release"), ("x64", "arm64", "x86", "riscv64"),
              ("c++14", "c++17", "c++20", "c++23")]
    names = [f"test ({', '.join(place)})" for place in itertools.product(*values)
             if place[:2] != ("macos-14", "gcc")]
    Nightly(cidash).run(0, *map(job, names))
    page = only_page(build(cidash) / "workflows")
    assert sorted(tile["title"] for tile in page.with_class("tile")) == sorted(names)
    assert len(page.with_class("axis")) == 5 and not page.with_class("label")
    assert {"colspan", "rowspan"} <= {key for tag, keys in page.elements if tag == "th"
                                      for key in keys}


def test_healthy_tests_get_no_file_and_no_page_grows_too_large(cidash):
    noisy = {f"s.case_{i}_{'&' * 300}": fail(f"{chr(0x4e00 + i) * 9} broke\n" + '"' * 6000)
             for i in range(200)}
    Story(cidash).run(0, cell("test", noisy | {f"s.ok_{i}": "" for i in range(3000)}))
    files = contents(build(cidash))
    assert len([path for path in files if path.startswith("tests/")]) <= 200
    assert max(len(content) for path, content in files.items() if path.endswith(".html")) < 1e6
    assert sum(len(content) for path, content in files.items()
               if path == "index.html" or path.startswith("static/")
               and path.encode() in files["index.html"]) < 100_000


def test_hostile_text_stays_text_everywhere(cidash):
    for day in range(1, 6):
        folder, number = f"logs/{day}", 8_100_000_000 + day
        cidash.write(f"{folder}/run.json", run_json(
            number, day=day, name="\uffff" + HOSTILE, head_branch=HOSTILE, display_title=HOSTILE,
            event="schedule", actor={"login": HOSTILE}, html_url="javascript:alert(1)"))
        step = {"number": 1, "name": HOSTILE, "status": "completed", "conclusion": "failure"}
        cidash.write(f"{folder}/jobs.json", {"total_count": 2, "jobs": [
            job_json(f"t ({HOSTILE}, {build_type})", number * 10 + index, number, day=day,
                     steps=[step], html_url="data:text/html,x")
            for index, build_type in enumerate(("Debug", "Release"))]})
        tests = cell("t", {f"../{HOSTILE}.{HOSTILE}": fail(HOSTILE) if day > 2 else ""})
        cidash.write(f"{folder}/unit/junit.xml", tests["files"]["junit.xml"])
    cidash.write("cidash.ini", f"[cidash]\ntitle = {HOSTILE}\nintro = {HOSTILE}\n")
    site = build(cidash)

    assert HOSTILE in only_page(site / "incidents").text
    for path, content in contents(site).items():
        assert "evil" not in path or path.startswith("badges/") and "<" not in path
        assert b"<x-evil" not in content, path
        if path.endswith(".html"):
            for tag, attributes in Page(site / path).elements:
                assert tag != "x-evil" and "onclick" not in attributes
                assert not attributes.get("href", "").startswith(("javascript:", "data:"))
            assert b"Content-Security-Policy" in content
        elif path.endswith((".xml", ".svg")):
            assert all("evil" not in node.tag for node in ElementTree.fromstring(content).iter())
        elif path.endswith(".js") and not path.startswith("static/"):
            assert json.loads("[" + content.decode().removeprefix("cidash.receive(")[:-3] + "]")


def test_markdown_keeps_its_words_and_only_web_links(cidash):
    body = ("# Why\n<!-- hidden -->\n**Flaky** <b onclick=x>here</b> [a](https://example.org/a) "
            "[b](javascript:x) [c](../c) ![d](https://example.org/d.png)\n\n"
            "<iframe src=x></iframe>")
    Nightly(cidash).pull_request(4, "Skip it", 1, body)
    page = Page(build(cidash) / "pulls.html")
    assert "Why Flaky <b onclick=x>here</b> a b c d <iframe src=x></iframe>" in page.text
    start = page.elements.index(("div", {"class": "prose"})) + 1
    prose = page.elements[start:]
    assert list(itertools.takewhile(lambda element: element[0] != "footer", prose)) == [
        ("h4", {}), ("p", {}), ("strong", {}), ("a", {"href": "https://example.org/a"}),
        ("a", {"href": "https://example.org/d.png"}), ("p", {})]


def test_title_intro_and_single_files_can_be_replaced(cidash):
    cidash.write("cidash.ini", "[cidash]\ntitle = Rocket\nintro = Ask in *#ci*.\n")
    cidash.write("theme/parts/foot.html", "\ufeff</main><footer>By {{site.title}}</footer>\r\n")
    cidash.write("theme/site.css", "body { color: teal }")
    site = build(cidash, cidash.write("junit.xml", report()), "--templates", "theme")
    assert "Ask in <em>#ci</em>." in (site / "index.html").read_text()
    assert Page(site / "flaky.html").text.endswith("By Rocket")
    assert (site / "static/site.css").read_text() == "body { color: teal }"


def test_a_themes_own_files_come_and_go_with_it_and_change_the_addresses_of_styles(cidash):
    def styles():
        return [keys["href"] for _, keys in Page(site / "index.html").elements
                if keys.get("rel") == "stylesheet"]
    site = build(cidash, cidash.write("junit.xml", report()))
    before = styles()
    for name in ("theme.css", "Our_Logo.png", "README.md", "draft.html"):
        cidash.write(f"theme/{name}", "{{#x}}")
    build(cidash, "--templates", "theme")
    assert {path for path, content in contents(site).items() if content == b"{{#x}}"} == {
        "static/theme.css", "static/Our_Logo.png"}
    assert before and not set(before) & set(styles())
    assert not (build(cidash) / "static/Our_Logo.png").exists()


@pytest.mark.parametrize("name, text, message", [
    ("run.html", "\n{{#jobs}}{{/job}}", "theme/run.html: line 2"),
    ("parts/foot.html", "{{> parts/foot.html}}", "does a partial include itself?"),
    ("overview.html", "{{> parts/logo.html}}", "includes {{> parts/logo.html}}, but there is no"),
    ("img/logo.png", "", "must lie directly in theme"),
    ("foot.htm", "", "nothing here replaces a built-in file"),
    ("run.html", "{{heading}}".encode("utf-16"), "not UTF-8"),
])
def test_a_bad_template_is_named_and_the_old_site_stays(cidash, name, text, message):
    site = build(cidash, cidash.write("junit.xml", report()))
    before = contents(site)
    cidash.write(f"theme/{name}", text)
    assert message in cidash.run("build", "site", "--templates", "theme", status=1).stderr
    assert contents(site) == before


def test_each_row_of_a_grid_has_its_verdict_and_the_worst_comes_first(cidash):
    Story(cidash).draw({"calm": "..........", "old": ".FF       ", "once": "...F......",
                        "red": ".......FFF", "stopped": "cccccccccc"})
    text = only_page(build(cidash) / "workflows").text
    rows = re.findall(r"(\w+) (?:(?:Passed|Failed|Cancelled|Not run) ){10}(.*?)(?= [a-z]+ [PFC]|$)",
                      text.partition("Jobs by run")[2].partition("Verdict ")[2]
                      .partition(" PassedNot among")[0])
    assert rows == [("red", "Failing since #8"), ("old", "Last ran in #3"),
                    ("once", "Failed 1 of 10"), ("calm", "Passed all 10"), ("stopped", "Cancelled")]
