"""The folders of src/ are floors, in the order of the table in the architecture's page."""

import re
import subprocess
from graphlib import TopologicalSorter

from conftest import PROGRAM, ROOT

SOURCE = ROOT / "src"
FLOORS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/contributing/architecture.md").read_text(),
                    re.MULTILINE)
INCLUDES = [(path.relative_to(SOURCE).as_posix(), header) for path in SOURCE.rglob("*.[ch]")
            for header in re.findall(r'^#include "(\w+/.+)"', path.read_text(), re.MULTILINE)]


def floor(path):
    return FLOORS.index(path.partition("/")[0])


def test_no_include_runs_up_a_floor():
    assert INCLUDES
    assert [pair for pair in INCLUDES if floor(pair[1]) > floor(pair[0])] == []


def test_no_files_call_each_other_in_a_circle():
    library = PROGRAM.parent / "src" / "libcidash-core.a"
    listing = subprocess.run(["nm", "-APg", library], check=True, capture_output=True, text=True)
    symbols = re.findall(r"([\w.]+)\.o\]?: (\w+) (\w)", listing.stdout)
    homes = {name: file for file, name, kind in symbols if kind != "U"}
    files = TopologicalSorter()
    for file, name, kind in symbols:
        if kind == "U" and name in homes:
            files.add(file, homes[name])
    assert list(files.static_order())
