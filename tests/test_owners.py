"""Whose a test is: by CODEOWNERS through its file, and by notes."""

import json
import shutil
import subprocess
from xml.sax.saxutils import quoteattr

import pytest

from stories import Story, cell, fail


def report(cases):
    """Each case is the attributes of a testcase, and with "fails" it fails."""
    return "<testsuite>" + "".join(
        "<testcase " + " ".join(f"{key}={quoteattr(value)}" for key, value in case.items())
        + f">{fail() if 'fails' in case else ''}</testcase>" for case in cases) + "</testsuite>"


def owners(cidash):
    found = {}
    for name, owner in cidash.rows("SELECT name, owner FROM test_owners ORDER BY owner"):
        found[name] = f"{found.get(name, '')} {owner}".strip()
    return found


def owners_of_files(cidash, place, text, expected):
    cidash.write(place, text)
    cidash.ingest(cidash.write("logs/1/junit.xml",
                               report({"name": path, "file": path} for path in expected)))
    return {path: owners(cidash).get(path) for path in expected}


GITHUB = """\
# The last line that fits wins.
*              @all
*.js           @web #only @web
/build/logs/   @logs
docs/*         writer@example.org
apps/          @apps
/apps/github
**/fixtures    @data
lib/core       @core @acme/kernel
/pages/[id].ts @router
with\\ space/   @space
!*.md          @never
"""


def test_githubs_rules(cidash):
    expected = {
        "x.c": "@all", "a/b/x.js": "@web", "build/logs/a/b.c": "@logs", "a/build/logs/b.c": "@all",
        "docs/a.c": "writer@example.org", "docs/deep/a.c": "@all", "a/docs/a.c": "@all",
        "a/apps/b/c.c": "@apps", "apps/github/a.c": None, "a/b/fixtures/c/d.c": "@data",
        "lib/core/a.c": "@acme/kernel @core", "a/lib/core/a.c": "@all", "lib/core2/a.c": "@all",
        "pages/[id].ts": "@router", "pages/i.ts": "@all", "with space/a.c": "@space",
        "Apps/a.c": "@all", "a.md": "@all"}
    assert owners_of_files(cidash, ".github/CODEOWNERS", GITHUB, expected) == expected


GITLAB = """\
* @all
[Backend][2] @backend
lib/core/
/db/**/seed_[ab].rb @data
!lib/core/generated/
lib/core/generated/kept.rb @late
^[Quality]
*_spec.rb @qa @@maintainer
/docs @docs
[BACKEND]
/lib/core/net/ @net
"""


def test_gitlabs_rules(cidash):
    expected = {
        "x.rb": "@all", "lib/core/a.rb": "@all @backend", "ee/lib/core/a.rb": "@all @backend",
        "lib/core/a_spec.rb": "@@maintainer @all @backend @qa", "db/seed_a.rb": "@all @data",
        "db/seed_c.rb": "@all", "lib/core/generated/kept.rb": "@all", "docs/a.rb": "@all",
        "lib/core/net/a.rb": "@all @net"}
    assert owners_of_files(cidash, "CODEOWNERS", GITLAB, expected) == expected


@pytest.mark.parametrize("encode", [lambda text: text.replace("\n", "\r\n").encode(),
                                    lambda text: text.encode("utf-8-sig"),
                                    lambda text: text.encode("utf-16")])
def test_codeowners_as_windows_saves_it(cidash, encode):
    expected = {"a.c": "@all", "net/a.c": "@net"}
    text = encode("* @all\n/net/ @net\n")
    assert owners_of_files(cidash, "docs/CODEOWNERS", text, expected) == expected


FILES = {
    "tests/net/test_dial.py": {"classname": "tests.net.test_dial.TestDial"},
    "tests/disk/test_dial.py": {"classname": "tests.disk.test_dial"},
    "api/src/test/java/org/acme/PoolTest.java": {"classname": "org.acme.PoolTest$Nested"},
    "unit/thread_pool_test.cc": {"classname": "Sizes/ThreadPoolTest/0"},
    "web/src/cart.test.ts": {"classname": "src/cart.test.ts"},
    "server/auth/*_test.go": {"classname": "example.org/acme/server/auth", "name": "TestLogin"},
    "src/wire/frame.rs": {"classname": "acme", "name": "wire::frame::tests::splits"},
    "Acme.Tests/Billing/InvoiceTests.cs": {"classname": "Acme.Tests.Billing.InvoiceTests"},
    "spec/user_spec.rb": {"classname": "User", "file": "./spec/user_spec.rb"},
    "tests/test_win.py": {"classname": "w", "file": "D:\\a\\acme\\acme\\tests\\test_win.py"},
    "tests/test_abs.py": {"classname": "a", "file": "/home/ci/work/acme/tests/test_abs.py"},
}
DECOYS = ["src/dial.py", "api/src/main/java/org/acme/Pool.java", "src/thread_pool.cc",
          "api/src/test/resources/org/acme/PoolTest.xml", "client/auth/login_test.go",
          "a/test_twin.py", "b/test_twin.py", "src/other.c"]


@pytest.mark.parametrize("is_clone", [True, False])
def test_a_tests_file_is_found_from_its_names_but_never_guessed(cidash, is_clone):
    for path in [*FILES, *DECOYS]:
        cidash.write(f"source/{path.replace('*', 'login')}", "")
    cidash.write("source/CODEOWNERS", "* @all")
    if is_clone:
        subprocess.run("git init -q && git add . && "
                       "git -c user.name=n -c user.email=n@example.org commit -qm start",
                       shell=True, cwd=cidash.folder / "source", check=True)
    cidash.write("cidash.ini", "repository = source")
    cases = [{"name": "t"} | case for case in FILES.values()]
    cases += [{"classname": name, "name": "t"} for name in ("test_twin", "other", "org.acme.Gone")]
    cidash.ingest(cidash.write("logs/1/junit.xml", report(cases)))
    assert sorted(cidash.column("SELECT file FROM test_owners")) == sorted(FILES)


@pytest.fixture
def troubled(cidash):
    cidash.write(".github/CODEOWNERS", "/net/ @Acme/Net\n/disk/ @acme/disk\n/idle/ @acme/idle\n")
    for path in ("net/dial_test.c", "disk/copy_test.c", "disk/cache.c"):
        cidash.write(path, "")
    story = Story(cidash)
    for night in range(30):
        broken = night > 25
        story.run(night, cell("test", {"dial.connects": fail("refused") if broken else "",
                                       "copy.syncs": fail() if night % 7 == 3 else "",
                                       "stray.wanders": fail("lost") if broken else ""}),
                  cell("build", error="disk/cache.c:3:1: error: unknown type" if broken else None))
    cidash.ingest("logs")
    return cidash


def failing(cidash, owner):
    digest = json.loads(cidash.run("digest", "--json", "--owner", owner).stdout)
    return ([one["name"] or one["family"] for one in digest["new"] + digest["unresolved"]],
            [(one["kind"], one["subject"]) for one in digest["waiting"]])


def test_each_owner_is_told_only_their_own(troubled):
    assert failing(troubled, "acme/net") == (["connects"], [])
    assert failing(troubled, "@acme/disk") == (["build"], [("flaky", "copy.syncs")])
    assert failing(troubled, "none") == (["wanders"], [])
    assert failing(troubled, "@acme/idle") == ([], [])
    text = troubled.run("digest", "--owner", "@acme/net").stdout
    assert "1 failure for @Acme/Net" in text and "wanders" not in text
    assert "@Acme/Net" in troubled.run("digest", "--owner", "@acme/nte", status=1).stderr


def test_a_gate_judges_the_whole_run_whoever_asks(troubled):
    troubled.run("digest", "--owner", "@acme/idle", "--fail-on", "any", status=3)


def test_a_digest_in_markdown_notifies_nobody(troubled):
    assert "`@\u200bAcme/Net`" in troubled.run("digest", "--markdown").stdout


def test_a_note_adds_an_owner(troubled):
    troubled.write("notes/a.md", "---\ntests: wanders\nowner: Build crew\n---\n")
    troubled.write("notes/b.md", "---\nmessage: refused\nowners: [@acme/idle, '@ops']\n---\n")
    troubled.ingest("logs")
    assert owners(troubled)["wanders"] == "Build crew"
    assert failing(troubled, "build crew")[0] == ["wanders"]
    assert failing(troubled, "none")[0] == []
    for owner in ("@ops", "@acme/idle", "@acme/net"):
        assert failing(troubled, owner)[0] == ["connects"]


def test_owners_follow_the_file_and_outlast_the_folder(troubled):
    troubled.write(".github/CODEOWNERS", "/net/ @new\n")
    troubled.ingest("logs")
    assert owners(troubled) == {"connects": "@new"}
    shutil.rmtree(troubled.folder / ".github")
    troubled.ingest(troubled.write("more/junit.xml", report([{"name": "t"}])))
    assert owners(troubled) == {"connects": "@new"}
    troubled.ingest("--db", "merged.db", "cidash.db")
    assert "@new" in troubled.run("query", "--db", "merged.db", "SELECT * FROM test_owners").stdout


@pytest.mark.parametrize("remote, applies", [("git@github.com:acme/engine.git", True),
                                             ("https://github.com/fork/engine", True),
                                             ("https://github.com/acme/engine.git/", True),
                                             ("https://github.com/acme/engine.github.io", False),
                                             ("https://github.com/acme/dashboard", False)])
def test_another_repositorys_codeowners_do_not_count(cidash, remote, applies):
    cidash.write("CODEOWNERS", "* @all")
    cidash.write("io_test.c", "")
    subprocess.run(f"git init -q && git remote add origin {remote}", shell=True, check=True,
                   cwd=cidash.folder)
    Story(cidash).draw("..")
    cidash.ingest("logs")
    assert bool(owners(cidash)) == applies


def test_without_codeowners_there_are_no_owners(cidash):
    Story(cidash).draw("..F")
    cidash.ingest("logs")
    assert owners(cidash) == {}
    assert "CODEOWNERS" in cidash.run("digest", "--owner", "@a", status=1).stderr
