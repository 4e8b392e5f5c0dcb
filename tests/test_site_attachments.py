"""Files that reports name reach the site only on request, and only harmless ones of the inputs."""

import pytest

from archives import run_json, zipped
from sites import Page, build, contents, only_page

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(200))
ASKED = "[cidash]\nattachments = true\n"


def naming(*paths):
    names = "".join(f"[[ATTACHMENT|{path}]]\n" for path in paths)
    return ('<testsuite><testcase classname="ui" name="logs_in"><failure message="no button"/>'
            f"<system-out>{names}</system-out></testcase></testsuite>")


def copies(site):
    return sorted((path.rpartition(".")[2], content) for path, content in contents(site).items()
                  if path.startswith("attachments/"))


def test_nothing_is_copied_unless_asked_and_copies_go_with_the_setting(cidash):
    cidash.write("logs/7/reports/junit.xml", naming("/home/ci/app/shots/login page.png"))
    cidash.write("logs/7/shots/login page.png", PNG)
    assert copies(build(cidash)) == []
    cidash.write("cidash.ini", ASKED)
    site = build(cidash)
    assert copies(site) == [("png", PNG)]
    page = only_page(site / "runs")
    (source,) = {keys["src"] for tag, keys in page.elements if tag == "img" and "loading" in keys}
    assert (site / "runs" / source).read_bytes() == PNG and "login page.png" in page.text
    cidash.write("cidash.ini", "[cidash]\n")
    assert copies(build(cidash)) == []


def test_a_file_in_the_reports_zip_is_found(cidash):
    cidash.write("cidash.ini", ASKED)
    cidash.write("logs/7/ui.zip", zipped({"junit.xml": naming("shots/a.png"), "shots/a.png": PNG}))
    assert copies(build(cidash)) == [("png", PNG)]


@pytest.mark.parametrize("name, text", [
    ("page.html", "<html><script>alert(1)</script>"),
    ("drawing.svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'),
    ("disguised.png", "<script>alert(1)</script>"),
])
def test_what_could_run_a_script_becomes_plain_text(cidash, name, text):
    cidash.write("cidash.ini", ASKED)
    cidash.write("logs/7/junit.xml", naming(f"files/{name}"))
    cidash.write(f"logs/7/files/{name}", text)
    assert copies(build(cidash)) == [("txt", text.encode())]


def test_only_regular_files_below_the_inputs_are_copied(cidash):
    cidash.write("cidash.ini", ASKED)
    cidash.write("outside/secret.png", PNG + b"secret")
    outside = cidash.folder / "outside"
    cidash.write("logs/7/junit.xml", naming(
        outside / "secret.png", "../../outside/secret.png", "link.png", "linked/secret.png",
        "../6/older.png", ".hidden.png", "huge.png", "fine.png"))
    for name, content in {"6/older.png": b"older", "7/.hidden.png": b"hidden", "7/fine.png": b"",
                          "7/huge.png": bytes(10_000_000)}.items():
        cidash.write(f"logs/{name}", PNG + content)
    (cidash.folder / "logs/7/link.png").symlink_to(outside / "secret.png")
    (cidash.folder / "logs/7/linked").symlink_to(outside)
    assert copies(build(cidash)) == [("png", PNG)]


def test_a_run_gets_no_other_runs_screenshot(cidash):
    cidash.write("cidash.ini", ASKED)
    for run in (6, 7):
        cidash.write(f"logs/{run}/junit.xml", naming("shots/a.png"))
    cidash.write("logs/6/shots/a.png", PNG)
    pages = [Page(path) for path in (build(cidash) / "runs").iterdir()]
    assert [page.text[:7] for page in pages if page.links("../attachments/")] == ["Run #6 "]


@pytest.mark.parametrize("head, count", [("acme/engine", 1), ("stranger/engine", 0)])
def test_a_fork_gets_nothing_published(cidash, head, count):
    cidash.write("cidash.ini", ASKED)
    cidash.write("logs/7/run.json", run_json(event="pull_request",
                                             head_repository={"full_name": head}))
    cidash.write("logs/7/ui/junit.xml", naming("a.png"))
    cidash.write("logs/7/ui/a.png", PNG)
    assert len(copies(build(cidash))) == count
