"""What leads away from the site: the feed, and links to the services."""

import feedparser
import pytest

from archives import job_json, report, run_json
from sites import Page, build, only_page
from stories import PASS, Story, cell, fail

COMMITS = [digit * 40 for digit in "abcde"]


def test_a_feed_reader_understands_the_feed(cidash):
    story = Story(cidash)
    for night in range(12):
        result = fail("1 < 2 & <i>") if 4 <= night < 8 else PASS
        story.run(night, cell("test", {"io.a<b>&c": result}))
    cidash.write("cidash.ini", "[cidash]\ntitle = R&D <ci>\nurl = https://ci.example.org/engine\n")
    site = build(cidash)
    feed = feedparser.parse((site / "feed.xml").read_bytes())
    assert (feed.bozo, feed.version) == (False, "atom10") and "R&D <ci>" in feed.feed.title
    assert [(entry.title, entry.updated_parsed[:3]) for entry in feed.entries] == [
        ("Fixed: io.a<b>&c", (2024, 3, 9)), ("Broken: io.a<b>&c", (2024, 3, 5))]
    assert len({entry.id for entry in feed.entries}) == 2
    for entry in feed.entries:
        assert (site / entry.link.removeprefix("https://ci.example.org/engine/")).is_file()


def github(cidash, day, failed):
    conclusion = "failure" if failed else "success"
    cidash.write(f"logs/{day}/run.json",
                 run_json(day, day=day, head_sha=COMMITS[day - 1], conclusion=conclusion))
    cidash.write(f"logs/{day}/jobs.json", {"total_count": 1, "jobs": [job_json(
        "unit", 100 + day, day, day=day, head_sha=COMMITS[day - 1], conclusion=conclusion)]})


def gitlab(cidash, day, failed):
    cidash.write(f"logs/{day}/pipeline.json", {
        "project_id": 9, "ref": "main", "source": "schedule",
        "id": day, "iid": day, "sha": COMMITS[day - 1], "status": "failed" if failed else "success",
        "created_at": f"2024-05-0{day}T02:00:00Z", "updated_at": f"2024-05-0{day}T02:09:00Z",
        "web_url": f"https://code.example.org/acme/tools/engine/-/pipelines/{day}"})


def jenkins(cidash, day, failed):
    cidash.write("cidash.ini", "[cidash]\nrepository_url = https://git.example.org/acme/engine\n")
    cidash.write(f"logs/{day}/build.json", {
        "_class": "hudson.model.FreeStyleBuild", "building": False, "duration": 61000,
        "number": day, "result": "UNSTABLE" if failed else "SUCCESS",
        "timestamp": 1714528800000 + day * 86_400_000, "fullDisplayName": f"night ly #{day}",
        "url": f"https://ci.example.org/job/night%20ly/{day}/",
        "actions": [{"_class": "hudson.plugins.git.util.BuildData", "lastBuiltRevision": {
            "SHA1": COMMITS[day - 1], "branch": [{"name": "origin/main"}]}}]})


@pytest.mark.parametrize("write, run, repository", [
    (github, "https://github.com/acme/engine/actions/runs/5", "https://github.com/acme/engine"),
    (gitlab, "https://code.example.org/acme/tools/engine/-/pipelines/5",
     "https://code.example.org/acme/tools/engine/-"),
    (jenkins, "https://ci.example.org/job/night%20ly/5/", "https://git.example.org/acme/engine"),
])
def test_links_have_the_form_that_each_service_uses(cidash, write, run, repository):
    for day in range(1, 6):
        write(cidash, day, day > 2)
        cidash.write(f"logs/{day}/unit.xml", report("opens", "seeks") if day > 2
                     else report("opens seeks"))
    site = build(cidash)
    links = Page(site / Page(site / "index.html").links("runs/")[0]).links("http")
    assert run in links and f"{repository}/commit/{COMMITS[4]}" in links
    assert (f"{run}/job/105" in links) == (write is github)
    assert (f"{repository}/compare/{COMMITS[1]}...{COMMITS[2]}"
            in only_page(site / "incidents").links("http"))
