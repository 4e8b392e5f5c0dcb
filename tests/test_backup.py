"""`cidash save`, `restore` and `may-publish`."""

import gzip

import pytest

from conftest import Cidash
from github_server import REPO
from loopback import DROP, Reply


def call(cidash, github, command, *options, **more):
    return cidash.run(command, REPO, *options, env=github.environment(), **more)


def add_run(cidash, github):
    github.add_run(len(github.runs))
    call(cidash, github, "fetch")
    cidash.ingest("logs")


@pytest.fixture
def saved(cidash, github):
    add_run(cidash, github)
    call(cidash, github, "save")
    return cidash


@pytest.fixture
def fresh(tmp_path):
    return Cidash(tmp_path / "fresh")


def test_before_the_first_save_there_is_nothing_to_restore(cidash, github):
    assert "no saved history" in call(cidash, github, "restore").stderr
    assert list(cidash.folder.iterdir()) == []


def test_the_newest_copy_comes_back_and_a_few_are_kept(saved, fresh, github):
    github.assets.append({"id": 1, "name": "notes.txt", "state": "uploaded", "size": 1,
                          "browser_download_url": github.assets[0]["browser_download_url"]})
    for _ in range(3):
        add_run(saved, github)
        call(saved, github, "save", "--keep", "2")
    assert github.asset_names() == ["notes.txt", "cidash-000003.db.gz", "cidash-000004.db.gz"]
    assert [(one["draft"], one["prerelease"]) for one in github.releases] == [(False, True)]
    call(fresh, github, "restore")
    assert fresh.value("select count(*) from runs") == 4


@pytest.mark.parametrize("state", ["starter", "uploaded", None])
def test_an_upload_that_breaks_off_is_made_good(saved, fresh, github, state):
    add_run(saved, github)
    github.api.fail("POST .*/assets", lambda request: (
        state and github.upload(request, state), Reply(502))[-1])
    call(saved, github, "save")
    assert [asset["state"] for asset in github.assets] == ["uploaded"] * 2
    call(fresh, github, "restore")
    assert fresh.value("select count(*) from runs") == 2


def test_a_failed_upload_removes_no_copy(saved, fresh, github):
    github.api.fail("POST .*/assets", lambda request: (
        github.upload(request._replace(body=b""), "starter"), Reply(502))[-1])
    call(saved, github, "save", "--keep", "1", "--retries", "0", status=1)
    call(fresh, github, "restore")
    assert fresh.value("select count(*) from runs") == 1


def test_a_first_save_that_failed_blocks_nothing(cidash, fresh, github):
    add_run(cidash, github)
    github.api.fail("POST .*/assets", Reply(502))
    call(cidash, github, "save", "--retries", "0", status=1)
    call(fresh, github, "restore")
    call(cidash, github, "save")
    assert len(github.releases) == 1 and list(github.tags) == ["cidash-history"]


def replace_copy(change):
    def spoil(github):
        blob = github.assets[0]["id"]
        github.blobs[blob] = change(github.blobs[blob])
    return spoil


@pytest.mark.parametrize("spoil", [
    replace_copy(lambda packed: packed[:-5]),
    replace_copy(lambda packed: packed[:len(packed) // 2]),
    replace_copy(lambda packed: gzip.compress(gzip.decompress(packed).ljust(1 << 20, b"\0"))[:-5]),
    replace_copy(lambda packed: packed[:-8] + b"\0\0\0\0" + packed[-4:]),
    replace_copy(lambda packed: b""),
    replace_copy(lambda packed: gzip.compress(b"")),
    replace_copy(lambda packed: gzip.compress(b"something else" * 100)),
    lambda github: github.assets.clear(),
    lambda github: github.releases.clear(),
    lambda github: github.storage.fail("GET", DROP),
    lambda github: github.api.fail("/releases", Reply(500)),
    lambda github: github.api.fail("/releases", Reply(404), times=9),
    lambda github: setattr(github, "remaining", 2),
])
def test_a_history_that_cannot_be_restored_is_a_failure(saved, fresh, github, spoil):
    spoil(github)
    call(fresh, github, "restore", "--retries", "0", status=1)
    assert list(fresh.folder.iterdir()) == []


def test_a_release_that_lost_its_tag_is_still_found(saved, fresh, github):
    github.tags.clear()
    github.releases[0].update(draft=True, tag_name="untagged-1f")
    call(fresh, github, "restore")
    call(fresh, github, "save")
    assert len(github.assets) == 2 and list(github.tags) == ["cidash-history"]


def test_restore_never_replaces_a_file(saved, fresh, github):
    mine = fresh.write("cidash.db", "mine")
    call(fresh, github, "restore", status=1)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("stale", [False, True])
def test_only_a_descendant_of_the_newest_copy_is_saved(saved, fresh, github, stale):
    if stale:
        call(fresh, github, "restore")
        call(saved, github, "save")
    add_run(fresh, github)
    before = github.asset_names()
    assert "would displace" in call(fresh, github, "save", status=1).stderr
    assert github.asset_names() == before


def test_uploads_go_only_to_the_api_s_own_upload_host(cidash, github):
    add_run(cidash, github)
    github.upload_host = github.storage.url
    assert "another host" in call(cidash, github, "save", status=1).stderr

    # libcurl itself resolves names under .localhost to the loopback interface.
    github.releases.clear()
    github.upload_host = github.api.url.replace("127.0.0.1", "uploads.localhost")
    call(cidash, github, "save", "--api-url", github.api.url.replace("127.0.0.1", "api.localhost"))
    assert github.asset_names() == ["cidash-000001.db.gz"]


@pytest.mark.parametrize("fetched_private, now_private, pages, may_publish, may_save", [
    (False, False, None, True, True),
    (True, True, None, False, True),
    (True, True, {"public": True}, False, True),
    (True, True, {"public": False}, True, True),
    (False, True, {"public": True}, False, True),
    (True, False, {"public": True}, False, False),
])
def test_private_logs_stay_private_unless_the_setting_says_so(
        cidash, github, fetched_private, now_private, pages, may_publish, may_save):
    github.repository["private"] = fetched_private
    add_run(cidash, github)
    github.repository["private"] = now_private
    if pages:
        github.turn_on_pages(**pages)
    call(cidash, github, "may-publish", status=0 if may_publish else 3)
    call(cidash, github, "save", status=0 if may_save else 3)
    assert len(github.assets) == may_save

    cidash.write("cidash.ini", "[cidash]\npublish_private = true\n")
    call(cidash, github, "may-publish")
    call(cidash, github, "save")


@pytest.mark.parametrize("tagged_on_the_branch", [False, True])
def test_the_tag_is_on_no_commit_of_the_project(saved, github, tagged_on_the_branch):
    if tagged_on_the_branch:
        github.tags["cidash-history"] = "a" * 40
    call(saved, github, "save")
    assert github.commits[github.tags["cidash-history"]]["parents"] == []
    assert len(github.api.paths("/git/commits$")) == 1 + tagged_on_the_branch


def test_where_no_tag_may_be_made_the_release_stays_a_draft(cidash, fresh, github):
    add_run(cidash, github)
    github.api.fail("POST .*/git/refs", Reply(422, {"message": "Rule violations"}))
    assert "cannot set the tag" in call(cidash, github, "save").stderr and not github.tags
    call(fresh, github, "restore")
    assert fresh.value("select count(*) from runs") == 1


def test_immutable_releases(cidash, fresh, github):
    github.immutable_releases = True
    for _ in range(4):
        add_run(cidash, github)
        call(cidash, github, "save", "--keep", "2")
    assert github.asset_names() == [f"cidash-00000{n}.db.gz" for n in (1, 3, 4)]
    assert [one["draft"] for one in github.releases] == [False, True] and len(github.tags) == 1
    call(fresh, github, "restore")
    assert fresh.value("select count(*) from runs") == 4


SUMMARY = b'{"version": 1, "counts": {}, "open_incidents": []}'


@pytest.mark.parametrize("pages, files, deployed_by, allowed", [
    ({}, {}, [], True),
    ({}, {"index.html": b"ours", "data/summary.json": SUMMARY}, [], True),
    ({}, {"index.html": b"The manual"}, [], False),
    ({}, {"index.html": b"An app", "data/summary.json": b"<html>An app"}, [], False),
    ({"build_type": "legacy"}, {}, [], False),
    ({}, {"v1/index.html": b"The manual"}, [("docs", "success")], False),
    ({"public": False}, {}, [("docs", "success"), ("cidash", "failure")], False),
    ({"public": False}, {}, [("docs", "success"), ("cidash", "success")], True),
])
def test_another_s_site_is_replaced_only_if_the_setting_says_so(
        cidash, github, pages, files, deployed_by, allowed):
    add_run(cidash, github)
    github.turn_on_pages(**pages)
    github.site_files = files
    for name, state in deployed_by:
        run = github.runs[github.add_run(1, name=name)][0][0]
        github.deployments.append({"state": state, "log_url": run["html_url"] + "/job/1"})
    cidash.write("cidash.ini", "[cidash]\npublish_private = true\n")
    call(cidash, github, "may-publish", status=0 if allowed else 3)
    assert not [one for one in github.site.requests if one.headers["Authorization"]]
    cidash.write("cidash.ini", "[cidash]\nreplace_site = true\n")
    call(cidash, github, "may-publish")


def test_a_site_that_cannot_be_looked_at_is_not_replaced(saved, github):
    github.turn_on_pages()
    github.site.fail("GET", Reply(503))
    assert "cannot tell who" in call(saved, github, "may-publish", "--retries=0", status=1).stderr
