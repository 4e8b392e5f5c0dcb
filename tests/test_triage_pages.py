"""Owners, suspects, waivers and health on the site."""

import feedparser
import pytest

from clones import Clone
from nightly import junit
from sites import Page, build, only_page
from stories import Story, cell, fail

HOSTILE = '<script>alert("x")</script> & more'


def links(page):
    return [found.get("href") for tag, found in page.elements if tag == "a"]


def ids(page):
    return {found.get("id") for _, found in page.elements}


@pytest.fixture
def owned(cidash):
    cidash.write("CODEOWNERS", "dial* @net\ncopy* @disk\nidle* @idle")
    for name in ("dial", "copy", "idle"):
        cidash.write(f"{name}_test.c", "")
    story = Story(cidash)
    for night in range(30):
        story.run(night, cell("test", {
            "dial.connects": fail("refused") if night > 25 else "", "idle.rests": "",
            "copy.syncs": fail() if night % 7 == 3 else "",
            "copy.resumes": "<skipped/>" if night > 20 else "",
            "stray.wanders": fail("lost") if night > 23 else ""}))
    return cidash


def test_each_owner_has_a_page_and_a_feed_of_their_own_trouble(owned):
    site = build(owned)
    pages = {Page(path).text.split(" · ")[0]: path for path in site.glob("owners/*.html")}
    expected = {"@net": ["Broken: connects"], "@idle": [], "No owner": ["Broken: wanders"],
                "@disk": ["Flaky: copy.syncs", "Disabled: copy.resumes"]}
    assert pages.keys() == expected.keys()
    feed_ids = set()
    for owner, path in pages.items():
        feed = feedparser.parse(path.with_suffix(".xml"))
        assert not feed.bozo and len(feed.entries) == len(expected[owner])
        feed_ids.add(feed.feed.id)
        for entry, title in zip(feed.entries, expected[owner]):
            assert entry.title.startswith(title.split()[0]) and title.split()[1] in entry.title
            assert (path.parent / entry.link.partition("?")[0]).exists()
        for name in ("connects", "wanders", "syncs", "resumes"):
            assert (name in Page(path).text) == any(name in title for title in expected[owner])
        assert f"owners/{path.name}" in links(Page(site / "owners.html"))
    assert len(feed_ids) == 4
    assert f"owners/{pages['@net'].name}" in links(Page(site / "index.html"))


def test_nothing_clutters_a_site_without_a_clone_or_notes(cidash):
    Story(cidash).draw("....FFFF")
    site = build(cidash)
    assert not list(site.glob("owners*")) and "Owners" not in Page(site / "index.html").text
    assert "suspects" not in ids(only_page(site / "incidents"))
    assert "waivers" not in ids(Page(site / "failures.html"))


def test_suspects_are_linked_and_their_text_stays_text(cidash):
    clone = Clone(cidash, ".")
    guilty = clone.commit(HOSTILE, "src/a b/wire.c", "src/net.c", author="Ann & Bo")
    head = clone.commit("innocent", "other/a.c")
    clone.break_test(fail("src/net.c:12: refused\n/usr/include/stdio.h:3: here"))
    site = build(cidash)
    page = only_page(site / "incidents")
    assert page.text.index(HOSTILE) < page.text.index("innocent") and "Ann & Bo" in page.text
    assert [link for link in links(page) if "/blob/" in link or guilty in link] == [
        f"https://github.com/acme/engine/blob/{head}/src/net.c#L12",
        f"https://github.com/acme/engine/commit/{guilty}"]
    assert HOSTILE in Page(site / "index.html").text


def test_repository_url_gives_links_where_no_service_does(cidash):
    for night in range(8):
        commit = ("a" if night < 4 else "b") * 40
        path = cidash.write("r.xml", junit({"t": "pass" if night < 4 else "fail"})
                            .replace("values differ", "src/a.c:7: values differ"))
        cidash.ingest(path, "--run", night + 1, "--commit", commit)
    cidash.write("cidash.ini", "repository_url = https://git.example.org/a/b.git/")
    assert {link.removeprefix("https://git.example.org/a/b/")
            for link in links(only_page(build(cidash) / "incidents"))} >= {
        f"commit/{'b' * 40}", f"compare/{'a' * 40}...{'b' * 40}", f"blob/{'b' * 40}/src/a.c#L7"}


@pytest.mark.parametrize("url", ["git@example.org:a/b.git", "https://me:pw@example.org/a/b"])
def test_a_repository_url_that_is_no_page_is_refused(cidash, url):
    cidash.write("cidash.ini", f"repository_url = {url}")
    said = cidash.run("build", "site", status=1).stderr
    assert "repository_url must be" in said and "pw@" not in said


def test_waivers_are_listed_and_their_failures_stay_red(cidash):
    cidash.write("notes/old.md", "tests: other\nwaive_until: 2024-03-07\n")
    cidash.write("notes/new.md", "tests: copy\nwaive_until: 2024-03-08\n")
    Story(cidash).draw("....FFFF")
    site = build(cidash)
    assert ("new waived until 2024-03-08 1 old waiver expired 2024-03-07 0"
            in Page(site / "failures.html").text)
    assert "is red" in Page(site / "index.html").text


def test_health_compares_this_month_with_the_last(cidash):
    Story(cidash).draw("." * 31 + "..FFFF....")
    text = Page(build(cidash) / "health.html").text
    assert "60% this month down from 100% last month" in text
    assert "4.0 days this month No figure for last month" in text
    assert "100 min this month 100 min in the same days of last month" in text
    assert "Time to a verdict" not in text
