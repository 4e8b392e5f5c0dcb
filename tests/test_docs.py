"""The docs name only what exists. test_guide.py and test_docs_examples.py run their examples."""

import re

import pytest

import manual
from conftest import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
FOR_CONTRIBUTORS = sorted((DOCS / "contributing").glob("*.md"))


def name_of(page):
    return str(page.relative_to(ROOT))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text())


def anchors(page):
    """As GitHub makes them of headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", prose(page))}


def links(page):
    """The file and the anchor of each link within the repository."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_links_lead_to_a_file_and_a_heading():
    found = [(page, *link) for page in PAGES for link in links(page)]
    assert any(anchor for _, _, anchor in found)
    assert [f"{name_of(page)} -> {name_of(target)}#{anchor}" for page, target, anchor in found
            if not target.exists() or anchor and anchor not in anchors(target)] == []


@pytest.mark.parametrize("index, pages", [
    (ROOT / "README.md", list(DOCS.glob("*.md"))),
    (DOCS / "contributing" / "architecture.md", FOR_CONTRIBUTORS)], ids=["users", "contributors"])
def test_every_page_is_listed(index, pages):
    listed = {index, *(target for target, _ in links(index))}
    assert pages and [name_of(page) for page in pages if page not in listed] == []


def test_the_files_that_contributors_are_sent_to_exist():
    paths = [path for page in FOR_CONTRIBUTORS
             for path in re.findall(r"`((?:src|tests|templates)/[\w./-]*)`", page.read_text())]
    assert paths and [path for path in paths if not (ROOT / path.split("NAME")[0]).exists()] == []


def test_the_architecture_has_every_folder():
    listed = manual.table((DOCS / "contributing" / "architecture.md").read_text(), "Folder")
    assert {folder for folder, _ in listed} == {
        f"{path.name}/" for path in (ROOT / "src").iterdir() if path.is_dir()}


def test_the_glossary_s_words_for_the_code_are_types():
    text = manual.sections((DOCS / "glossary.md").read_text())["Words in the code"]
    code = "".join(path.read_text() for path in (ROOT / "src").rglob("*.h"))
    types = set(re.findall(r"(?m)^(?:\}|typedef .*) (\w+);", code))
    assert [word for word, _ in manual.table(text, "Word") if word not in types] == []


@pytest.mark.parametrize("page", ["sql.md", "findings.md"])
def test_the_columns_of_views_exist(cidash, page):
    cidash.ingest(ROOT / "sample-logs")
    text = (DOCS / page).read_text()
    tables = re.findall(r"(?m)^\| View \| (?:Main c|C)olumns \|\n.*\n((?:\|.*\n)+)", text)
    assert tables
    for row in "".join(tables).splitlines():
        view, columns = re.fullmatch(r"\| `(\w+)`[^|]*\| (.*) \|", row).groups()
        cidash.rows(f"SELECT {re.sub(r' [(][^)]*[)]', '', columns)} FROM {view} LIMIT 1")


def test_the_examples_of_sql_answer(cidash):
    cidash.ingest(ROOT / "sample-logs")
    examples = [sql for page in PAGES if page not in FOR_CONTRIBUTORS
                for kind, sql in manual.blocks(page.read_text()) if kind == "sql"]
    assert examples and [sql for sql in examples if not cidash.rows(sql)] == []
