"""A small project for a real test runner. Each of its tests has a number, which it adds to the
file $RAN when it runs. It fails if the file $FAILING has that number."""

import os
import shutil
import subprocess
from pathlib import Path

from conftest import PROGRAM, ROOT, Cidash

TOOLS = ROOT / "build" / "runners"

# What quarantine must do with a test.
FLAKY = "flaky"  # leave it out
STAYS = "stays"  # it is flaky too, but cannot be left out alone
STEADY = "steady"
NEW = "new"  # it is written after the history was made


class Project:
    runner = None
    tests = []  # each starts with one of the words above
    run = None  # a shell line that runs the tests, with {} for further arguments
    quarantine = None  # the arguments that docs/runners.md gives
    shard = "$arguments"  # likewise
    forms = {}  # each form of results: the patterns of its files, or [] for the console
    unclear = {}  # how many flaky tests a form does not name well enough to select them
    strays = 0  # how many tests an earlier shard may take, as its filter is not exact
    variables = {}

    def __init__(self, folder):
        self.home = folder
        self.folder = folder / "project"
        self.folder.mkdir()
        conda = TOOLS / "conda"
        assert conda.is_dir(), "run ./dev runners first"
        (folder / "bin").mkdir()
        (folder / "bin/cidash").symlink_to(PROGRAM)
        inherited = {key: value for key, value in os.environ.items()
                     if key.endswith("SAN_OPTIONS") or key.startswith("G_")}
        self.environment = inherited | {
            "PATH": f"{folder}/bin:/usr/bin:/bin", "HOME": str(folder), "LANG": "C.UTF-8",
            "RAN": str(folder / "ran"), "FAILING": str(self.folder / "failing"),
            "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.org",
            "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.org",
        } | self.variables
        self.written = set()
        self.prepare()

    def prepare(self):
        """Once, before anything else."""

    def close(self):
        """Once, after everything else."""

    def sources(self, tests):
        """The files that define these (number, *description)."""
        raise NotImplementedError

    def use_tools(self, *folders):
        self.environment["PATH"] = ":".join([*map(str, folders), self.environment["PATH"]])

    def add_program(self, name, line):
        path = self.home / "bin" / name
        path.write_text(f'#!/bin/sh\nexec {line} "$@"\n')
        path.chmod(0o755)

    def numbers(self, *roles):
        return [number for number, test in enumerate(self.tests) if test[0] in roles]

    def write(self, numbers, failing=()):
        files = self.sources([(number, *self.tests[number][1:]) for number in numbers])
        files["failing"] = " ".join(map(str, failing))
        for name in self.written - set(files):
            (self.folder / name).unlink()
        self.written = set(files)
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.read_text() != text:
                path.write_text(text)

    def shell(self, line):
        """Returns the numbers of the tests that ran, in order of number."""
        ran = Path(self.environment["RAN"])
        ran.write_text("")
        done = subprocess.run(["sh", "-c", line], cwd=self.folder, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=300, check=False)
        print(f"$ {line}\n{done.stdout}")
        self.output, self.status = done.stdout, done.returncode
        return sorted(map(int, ran.read_text().split()))

    def learn(self):
        """Run twice on one commit, the second time with failures, and keep a history of each form.
        """
        self.histories = {form: Cidash(self.home / form) for form in self.forms}
        known = self.numbers(FLAKY, STAYS, STEADY)
        for run, failing in enumerate([[], self.numbers(FLAKY, STAYS)], 1):
            self.write(known, failing)
            assert self.shell(self.run.format("")) == known
            for form, patterns in self.forms.items():
                cidash = self.histories[form]
                logs = cidash.folder / str(run)
                for path in (path for pattern in patterns for path in self.folder.glob(pattern)):
                    copy = logs / path.relative_to(self.folder)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(path, copy)
                if not patterns:
                    cidash.write(logs / "output.log", self.output)
                cidash.ingest("--run", run, "--job", "test", "--commit", "abc1234", logs)

    def use_history(self, form):
        shutil.copy(self.histories[form].folder / "cidash.db", self.folder)
        return Cidash(self.folder)

    def quarantine_line(self):
        return self.run.format(self.quarantine)

    def is_called(self, number, name):
        """Whether the history's `name` is that of this test."""
        return self.tests[number][-1].replace(" ", "_").split("::")[-1] in name.replace(" ", "_")

    def run_shard(self, options):
        return self.shell(f"arguments=$(cidash split {options} --for {self.runner}) && "
                          f'eval "{self.run.format(self.shard)}"')


def grouped(tests):
    """{group: [(number, *rest)]} of (number, group, *rest)."""
    groups = {}
    for number, group, *rest in tests:
        groups.setdefault(group, []).append((number, *rest))
    return groups
