"""Drives the built program as a user would. CIDASH names it; the default is build/cidash."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from github_server import GitHub
from gitlab_server import GitLab
from jenkins_server import Jenkins

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
PROGRAM = Path(os.environ.get("CIDASH", ROOT / "build" / "cidash")).resolve()


class Cidash:
    """The program, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, status=0, **options):
        """Run it and check the exit status, unless that is None."""
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, timeout=300,
                              capture_output=True, encoding="utf-8", **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    def write(self, path, content):
        """Write text, bytes, or anything else as JSON."""
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, *inputs, **options):
        return self.run("ingest", *inputs, **options)

    def rows(self, sql):
        """The rows of a query, as tuples."""
        return json.loads(self.run("query", "--json", sql).stdout,
                          object_pairs_hook=lambda pairs: tuple(value for _, value in pairs))

    def column(self, sql):
        return [row[0] for row in self.rows(sql)]

    def value(self, sql):
        (value,) = self.column(sql)
        return value


@pytest.fixture
def cidash(tmp_path):
    return Cidash(tmp_path / "work")


def serve(server):
    """Whatever else a test checks, no token reaches the storage host."""
    yield server
    server.close()
    assert not [one for one in server.storage.requests
                if re.search("t0ken|authorization|-token", str(one.headers) + one.path, re.I)]


@pytest.fixture
def github():
    yield from serve(GitHub())


@pytest.fixture
def gitlab():
    yield from serve(GitLab())


@pytest.fixture
def jenkins():
    yield from serve(Jenkins())
