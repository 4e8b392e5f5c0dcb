/* Passwords that a command takes with an option of no telling name, such as `docker login -p`. A
 * command reads the same as a line, as continued lines and as a list of arguments. */
#pragma once

#include "base/keywords.h"
#include "base/pattern.h"

/* Adds the commands' names, with flags from the bit `first_bit` up. */
void secret_commands_add_clues(Keywords *clues, guint first_bit);

/* The password of the command whose name holds the byte before `at`; empty if there is none.
 * `clues` are the flags of that name, shifted down by `first_bit`. */
Span secret_of_command(Span text, const char *at, guint64 clues);

/* What parts an argument from the next, for patterns: blanks, the end of a line that goes on, or a
 * list's comma or dash. After a line end, a log's timestamp may come first. */
#define ARGUMENT_GAP \
    "(?:[ \\t]*+[\\\\^`]" NEW_LINE "(?:> )?|," NEW_LINE "|,[ \\t]*+|" NEW_LINE "- ++|[ \\t]++)"
#define NEW_LINE "(?:\\r?\\n|\\\\n)(?:\\[?[0-9][0-9TZ:.-]{7,30}+\\]? )?[ \\t]*+"
