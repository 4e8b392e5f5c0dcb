"""A real git repository, and a history of runs on its commits."""

import subprocess

from nightly import commit
from stories import Story, cell


class Clone:
    def __init__(self, cidash, name="repo"):
        self.cidash, self.folder = cidash, cidash.folder / name
        self.folder.mkdir(exist_ok=True)
        self.git("init", "-q", "-b", "main")
        self.start = self.commit("Start", "README.md", "tests/dial_test.c")

    def git(self, *arguments):
        return subprocess.run(["git", "-c", "user.name=dev", "-c", "user.email=dev@example.org",
                               *arguments], cwd=self.folder, check=True, capture_output=True,
                              text=True).stdout.strip()

    def commit(self, subject, *paths, author="dev"):
        for path in paths:
            self.cidash.write(self.folder / path, subject)
        self.git("add", "--", *paths)
        self.git("commit", "-qm", subject, f"--author={author} <dev@example.org>")
        return self.git("rev-parse", "HEAD")

    def play(self, good, bad, nights=4):
        """Some nights of the job `good` on the first commit, and as many of `bad` on the last."""
        story, head = Story(self.cidash), self.git("rev-parse", "HEAD")
        for night in range(2 * nights):
            story.run(night, good if night < nights else bad)
            run = self.cidash.folder / f"logs/acme/engine/CI/{night + 1}-1/run.json"
            run.write_text(run.read_text().replace(commit(night),
                                                   self.start if night < nights else head))

    def break_test(self, result, images=(None, None)):
        self.play(cell("test", {"dial.connects": ""}, image=images[0]),
                  cell("test", {"dial.connects": result}, image=images[1]))
