"""The shells' completion, which is made from --help."""

import os
import pty
import select
import shutil
import subprocess
import sys

import pytest

from conftest import PROGRAM, ROOT


def in_bash(script, line):
    words = line.split(" ")
    return subprocess.check_output(["bash", "-c", """
        source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _cidash cidash "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"
        """, script, *words], text=True)


def in_fish(script, line):
    return subprocess.check_output(
        ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, line],
        text=True)


def in_zsh(script, line):
    """zsh completes only on a terminal. There, `cidash` is a function that prints its arguments."""
    script.with_name(".zshrc").write_text(
        f"fpath=({script.parent} $fpath); autoload compinit; compinit -uD\n"
        'cidash() { echo "got: $* :end"; }')
    ours, theirs = pty.openpty()
    with subprocess.Popen(["zsh", "-di"], stdin=theirs, stdout=theirs, stderr=theirs,
                          start_new_session=True,
                          env={**os.environ, "ZDOTDIR": str(script.parent)}) as shell:
        os.write(ours, f"{line}\t\n".encode())
        shown = b""
        while b":end" not in shown and select.select([ours], [], [], 30)[0]:
            shown += os.read(ours, 4096)
        shell.kill()
    os.close(ours)
    os.close(theirs)
    return shown.decode().split("got:")[1]


@pytest.mark.parametrize("shell, complete", [("bash", in_bash), ("fish", in_fish), ("zsh", in_zsh)])
def test_commands_and_their_own_options_are_completed(tmp_path, shell, complete):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    script = tmp_path / "_cidash"
    script.write_bytes(subprocess.check_output(
        [sys.executable, ROOT / "packaging/completion.py", shell, PROGRAM]))
    assert "may-publish" in complete(script, "cidash may").split()
    assert "--since" in complete(script, "cidash fetch --sin")
    assert "--since" not in complete(script, "cidash init --sin")
    assert "--since" in complete(script, "cidash fetch acme/rocket --sin")
    assert "gtest" in complete(script, "cidash quarantine --for gt")
