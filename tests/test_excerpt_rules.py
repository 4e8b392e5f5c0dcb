"""A rule's pattern runs only on lines that hold one of its clues, so the two must agree."""

import re
from pathlib import Path

import pytest

try:
    from re import _parser as parser
except ImportError:
    import sre_parse as parser

FOLDER = Path(__file__).parent.parent / "src" / "readers" / "excerpts" / "rules"
CATEGORIES = {parser.CATEGORY_DIGIT: r"\d", parser.CATEGORY_WORD: r"\w",
              parser.CATEGORY_SPACE: r"\s", parser.CATEGORY_NOT_DIGIT: r"\D",
              parser.CATEGORY_NOT_WORD: r"\W", parser.CATEGORY_NOT_SPACE: r"\S"}


def read_rules():
    for path in sorted(FOLDER.glob("*.ini")):
        text = re.sub(r"\\\n *", "", path.read_text("utf-8"))
        for clues, pattern in re.findall(r'^clues = "(.*)"\npattern = (.*)', text, re.M):
            clues = re.sub(r"\\(.)", lambda match: match[1].replace("t", "\t"), clues)
            yield pytest.param(clues.split("|"), pattern, id=f"{path.stem}: {clues[:30]}")


def character_class(operator, argument):
    if operator is parser.ANY:
        return "."
    if operator is parser.NOT_LITERAL:
        return f"[^{re.escape(chr(argument))}]"
    parts = {parser.NEGATE: lambda _: "^", parser.CATEGORY: CATEGORIES.get,
             parser.LITERAL: lambda code: re.escape(chr(code)),
             parser.RANGE: lambda ends: "-".join(re.escape(chr(end)) for end in ends)}
    return "[" + "".join(parts[kind](value) for kind, value in argument) + "]"


def spellings(nodes, flag=""):
    """A list of atoms for each way through the alternatives. An atom is the pattern of one
    character, whether the rule spells that out, and whether it may stand any number of times."""
    found = [[]]
    for operator, argument in nodes:
        if operator is parser.LITERAL:
            options = [[(flag + re.escape(chr(argument)), True, False)]]
        elif operator is parser.IN and all(kind is parser.LITERAL for kind, _ in argument):
            options = [[(flag + character_class(operator, argument), True, False)]]
        elif operator in (parser.IN, parser.ANY, parser.NOT_LITERAL):
            options = [[(flag + character_class(operator, argument), False, False)]]
        elif operator is parser.BRANCH:
            options = [way for branch in argument[1] for way in spellings(branch, flag)]
        elif operator is parser.SUBPATTERN:
            options = spellings(argument[3], "(?i)" if argument[1] & re.I else flag)
        elif operator in (parser.MAX_REPEAT, parser.MIN_REPEAT):
            least, most, inner = argument
            options = [way * least + [(*way[0][:2], True)] if len(way) == 1 and most > least
                       else way * max(least, 1) for way in spellings(inner, flag)]
            options += [[]] * (least == 0 and len(options[0]) > 1)
        else:
            options = [[]]
        found = [start + option for start in found for option in options]
    return found


def can_hold(atoms, clue):
    """Whether a line of this spelling can hold the clue, other than by its wildcards alone."""
    fold = 0 if re.search("[A-Z]", clue) else re.I
    anything = (".", False, True)
    states = {(0, 0)}  # how much of the clue is matched, and how much of that is spelled out
    for pattern, is_spelled, repeats in [anything, *atoms, anything]:
        reached = {(0, 0)} | (states if repeats else set())
        while states:
            reached |= {state for state in states if state[0] == len(clue)}
            states = {(done + 1, spelled + is_spelled) for done, spelled in states
                      if done < len(clue) and re.fullmatch(pattern, clue[done], fold)}
            reached |= states
            states = states if repeats else set()
        states = reached
    return any(done == len(clue) and spelled * 3 >= done for done, spelled in states)


def disagreements(clues, pattern):
    """The clues that no match holds, and the kinds of match that hold no clue."""
    parsed = parser.parse(pattern)
    unused, unreached = set(clues), []
    for atoms in spellings(parsed, "(?i)" if parsed.state.flags & re.I else ""):
        unused -= {clue for clue in unused if can_hold(atoms, clue)}
        if not any(can_hold(atoms, clue) for clue in clues):
            unreached.append("".join(atom[0] for atom in atoms).replace("\\", ""))
    return sorted(unused), unreached


@pytest.mark.parametrize("clues, pattern", read_rules())
def test_clues_fit_their_pattern(clues, pattern):
    assert disagreements(clues, pattern) == ([], [])


def test_a_misfit_is_noticed():
    assert disagreements(["boom", "Bang"], r"^\d+ (?:boom|crash)") == (["Bang"], ["[d][d] crash"])
