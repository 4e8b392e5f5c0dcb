"""Takes the commands out of a page of the manual, runs them, and compares what they print.

A block marked `console` has commands after `$ `, each followed by its output, in which `...` stands
for part of a line, or alone for any lines. A command must succeed, unless the next one is
`echo $?`. A block marked `sh` has commands without their output. One marked like
`ini file=cidash.ini` is written to that file."""

import re
import shlex
import subprocess
from collections import namedtuple

from conftest import PROGRAM

# `shown` is None if the page does not show the output.
Command = namedtuple("Command", "line shown")
END = "\x1e"


def blocks(text):
    """The words after each opening fence, and the block's text."""
    return re.findall(r"(?ms)^```([^\n]*)\n(.*?)^```$", text)


def sections(text):
    """The text under each heading of the second level. What comes before them is under ""."""
    parts = re.split(r"(?m)^## (.*)\n", text)
    return dict(zip(["", *parts[1::2]], parts[::2]))


def table(text, heading):
    """The rows of the table whose first column has this heading, without backticks."""
    (rows,) = re.findall(rf"(?m)^\| {re.escape(heading)} \|.*\n\|[-:|]+\n((?:\|.*\n)+)", text)
    return [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]]
            for row in rows.splitlines()]


def commands(text):
    found = []
    for kind, body in blocks(text):
        if kind == "console":
            assert body.startswith("$ "), body
            found += [Command(*re.match(r"(?s)(.*?[^\\])\n(.*)", one).groups())
                      for one in re.split(r"(?m)^\$ ", body)[1:]]
        elif kind == "sh":
            found += [Command(re.sub(r" +# .*", "", line), None)
                      for line in re.split(r"(?<!\\)\n", body) if line]
        elif path := kind.partition(" file=")[2]:
            found.append(Command(
                f"mkdir -p $(dirname {path}) && printf %s {shlex.quote(body)} >{path}", ""))
    return found


def fits(shown, printed):
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..."
                      else ".*".join(map(re.escape, line.split("...")))
                      for line in shown.splitlines(keepends=True))
    # Sizes are printed with a no-break space.
    return re.fullmatch(pattern, printed.replace("\xa0", " ")) is not None


class Terminal:
    """A user's shell with cidash installed. It stays in the folder that `cd` last chose."""

    def __init__(self, home, environment):
        self.folder = home
        (home / "bin").mkdir()
        (home / "bin" / "cidash").symlink_to(PROGRAM)
        self.environment = {
            **{name: value for name, value in environment.items() if not name.startswith("GIT_")},
            "HOME": str(home), "PATH": f"{home}/bin:{environment['PATH']}",
            "GIT_CONFIG_NOSYSTEM": "1"}
        (home / ".gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.org\n")

    def follow(self, listed):
        assert listed
        # The subshell gives `$?` back its value, for a following `echo $?`.
        script = "".join(f'{one.line}\nstatus=$?; echo "{END}$status $PWD"; (exit $status)\n'
                         for one in listed)
        output = subprocess.run(["bash", "-c", script], cwd=self.folder, env=self.environment,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, encoding="utf-8", timeout=300).stdout
        results = re.findall(f"(?s)(.*?){END}([0-9]+) ([^\n]*)\n", output)
        assert len(results) == len(listed), output
        following = [one.line for one in listed[1:]] + [None]
        for (line, shown), (printed, status, folder), after in zip(listed, results, following):
            assert status == "0" or after == "echo $?", f"$ {line}\n{printed}exits with {status}"
            assert shown is None or fits(shown, printed), (
                f"$ {line}\nThe page shows:\n{shown}\nIt prints:\n{printed}")
            self.folder = self.folder / folder
