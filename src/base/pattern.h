/* Regular expressions: PCRE2 with JIT. Patterns match bytes, so text need not be valid UTF-8, and
 * ^ and $ match at each line. Threads may share a pattern, and a match allocates nothing. */
#pragma once

#include "base/span.h"

typedef struct Pattern Pattern;

/* Fails with what is wrong and where. */
Pattern *pattern_new(const char *source, GError **error);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* For a pattern of the program's own, which must compile: that is done at the first call, and the
 * result kept in `slot`, a static variable. */
const Pattern *pattern_once(Pattern **slot, const char *source);

/* Groups after these match, but are not reported. */
enum { MATCH_GROUPS = 16 };

typedef struct {
    Span groups[MATCH_GROUPS]; /* 0 is the whole match */
    gboolean gave_up; /* the search backtracked too much, so a match may have been missed */
} Match;

/* Finds the first match that starts at or after the offset `from`. */
gboolean pattern_find(const Pattern *pattern, const char *text, gsize length, gsize from,
                      Match *match);

/* Whether it matches anywhere. Giving up counts as no. */
gboolean pattern_matches(const Pattern *pattern, const char *text, gsize length);

/* The name of a group, or NULL if it has none. */
const char *pattern_group_name(const Pattern *pattern, guint group);

/* A new string with `replacement` for each match, where "$0" is the match and "$1" its first group.
 * NULL if the search gave up. */
char *pattern_replace(const Pattern *pattern, const char *text, const char *replacement);

/* Searches a string, which may be NULL, for a literal pattern that is compiled once. `match` may be
 * NULL. */
#define FIND(source, text, match) \
    ({ \
        static Pattern *compiled; \
        pattern_find_in_string(pattern_once(&compiled, source), text, match); \
    })
gboolean pattern_find_in_string(const Pattern *pattern, const char *text, Match *match);

/* Whether a literal pattern matches anywhere in a span. */
#define MATCHES(span, source) \
    ({ \
        static Pattern *compiled; \
        pattern_matches(pattern_once(&compiled, source), (span).text, (span).length); \
    })
