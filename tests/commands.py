"""The commands that the site shows beside a failure, from a small program that the build makes."""

import subprocess
from typing import NamedTuple

from conftest import PROGRAM


class Commands(NamedTuple):
    name: str
    reproduce: str
    bisect: str


def commands(cidash, good="aaaa111", bad="bbbb222"):
    """One for each failure of the latest job."""
    fields = subprocess.check_output(
        [PROGRAM.parent / "tests/runners/print-commands", "cidash.db", good, bad],
        cwd=cidash.folder, encoding="utf-8").split("\0")
    return [Commands(*three) for three in zip(*[iter(fields)] * 3)]
