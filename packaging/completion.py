"""Print a shell's completion for cidash, made from its --help: completion.py SHELL CIDASH"""

import os
import re
import subprocess
import sys
from shlex import quote
from typing import NamedTuple

# Arguments and values that --help calls by these words are paths.
PATH_WORDS = re.compile(r"\b(FILE|DIR|PATH|INPUT|OUT)\b")


class Option(NamedTuple):
    name: str
    value: str  # what --help calls it; empty for a switch
    summary: str

    @property
    def choices(self) -> str:
        """From a summary that is only a list, such as "text (default), markdown or json"."""
        words = re.split(", | or ", self.summary.replace(" (default)", ""))
        return " ".join(words) if len(words) > 1 and all(map(str.isalnum, words)) else ""

    @property
    def takes_path(self) -> bool:
        return bool(PATH_WORDS.search(self.value))


class Command(NamedTuple):
    name: str
    summary: str
    takes_paths: bool
    options: list[Option]


def read_help(*command: str) -> str:
    return subprocess.run([*command, "--help"], check=True, capture_output=True, text=True,
                          env={**os.environ, "LC_ALL": "C"}).stdout


def read_commands(program: str) -> list[Command]:
    listing = read_help(program).split("Commands:\n")[1].split("\n\n")[0]
    commands = []
    for name, summary in re.findall(r"^  (\S+) +(.+)$", listing, re.M):
        text = read_help(program, name)
        options = re.findall(r"^  (?:-\w, )?--([\w-]+)(?:=(\S+))? +(.+)$", text, re.M)
        usage = text.split("\n\n")[0]
        commands.append(Command(name, summary, bool(PATH_WORDS.search(usage)),
                                [Option(*option) for option in options]))
    return commands


def bash(commands: list[Command]) -> list[str]:
    """Where no word is offered, bash falls back on file names."""
    names = " ".join(command.name for command in commands)
    lines = ["_cidash() {",
             '    local word=${2#=} before=$3 words=""',
             '    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}',
             '    case "$COMP_CWORD ${COMP_WORDS[1]} $before $word" in',
             f'    "1 "*) words="{names} --help --version" ;;']
    for command in commands:
        lines += [f'    *" {command.name} --{option.name} "*) words={quote(option.choices)} ;;'
                  for option in command.options if option.choices]
        options = " ".join("--" + option.name for option in command.options)
        lines.append(f'    *" {command.name} "*" -"*) words="{options}" ;;')
    return [*lines, "    esac", '    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")', "}",
            "complete -o default -F _cidash cidash"]


def fish(commands: list[Command]) -> list[str]:
    lines = ["complete -c cidash -f", "complete -c cidash -n __fish_use_subcommand -l version"]
    for command in commands:
        lines.append(f"complete -c cidash -n __fish_use_subcommand -a {command.name}"
                     f" -d {quote(command.summary)}")
        start = f"complete -c cidash -n '__fish_seen_subcommand_from {command.name}'"
        if command.takes_paths:
            lines.append(f"{start} -F")
        for option in command.options:
            value = " -rF" if option.takes_path else f" -xa {quote(option.choices)}"
            lines.append(f"{start} -l {option.name}{value if option.value else ''}"
                         f" -d {quote(option.summary)}")
    return lines


def zsh_option(option: Option) -> str:
    summary = re.sub(r"([][\\:])", r"\\\1", option.summary)
    if not option.value:
        return f"--{option.name}[{summary}]"
    action = "_files" if option.takes_path else f"({option.choices})" if option.choices else " "
    return f"*--{option.name}=[{summary}]:{option.value}:{action}"


def zsh(commands: list[Command]) -> list[str]:
    described = " ".join(quote(f"{command.name}:{command.summary}") for command in commands)
    lines = ["#compdef cidash", f"local -a names=({described})",
             "if (( CURRENT == 2 )); then", "    _describe command names", "    return", "fi",
             "shift words", "(( CURRENT-- ))", "case $words[1] in"]
    for command in commands:
        rest = "*:path:_files" if command.takes_paths else "*:argument:()"
        specifications = " ".join(map(quote, [*map(zsh_option, command.options), rest]))
        lines.append(f"{command.name}) _arguments {specifications} ;;")
    return [*lines, "esac"]


def main(shell: str, program: str) -> None:
    write = {"bash": bash, "fish": fish, "zsh": zsh}[shell]
    print("\n".join(write(read_commands(os.path.abspath(program)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
