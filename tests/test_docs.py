"""The docs say what the program does."""

import re

from conftest import ROOT

SQL_PAGE = (ROOT / "docs" / "sql.md").read_text()


def test_the_sql_page_lists_real_columns_and_its_examples_answer(cidash):
    cidash.ingest(ROOT / "sample-logs")
    views = re.findall(r"^\| `(\w+)`[^|]*\| ((?:\w+(?: \([^)]*\))?, )+\w+)[^|]*\|$",
                       re.sub(r"(?s)\| Column \|.*?\n\n", "", SQL_PAGE), re.M)
    assert len(views) == 20
    for view, columns in views:
        assert cidash.rows(f"SELECT {re.sub(r' [(][^)]*[)]', '', columns)} FROM {view} LIMIT 1")
    examples = re.findall(r"(?s)```sql\n(.*?)```", SQL_PAGE)
    assert examples and all(cidash.rows(sql) for sql in examples)


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [page.parent / target for page in pages
             for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text())]
    assert links and [link for link in links if not link.exists()] == []
