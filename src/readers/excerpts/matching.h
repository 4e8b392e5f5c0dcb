/* Finds the rule for a line, running only the patterns whose clues it holds. */
#pragma once

#include "base/keywords.h"
#include "readers/excerpts/rules.h"

/* Flags of the clues. The lower bits stand for rules. */
#define CLUE_DIAGNOSTIC (G_GUINT64_CONSTANT(1) << 62)
#define CLUE_PRIVATE_KEY (G_GUINT64_CONSTANT(1) << 63)

/* Adds the words that make a line worth a closer look. */
void excerpt_clues_add(Keywords *clues);

/* A line less the prefix that a wrapper, a logger or a tool such as Ant puts on each, and less its
 * indentation. */
Span line_body(Span line);

/* Each takes a line's body, and may return NULL. */
const ExcerptRule *rule_find(Span body, guint64 clues);
const ExcerptRule *rule_find_without_clues(Span body);
