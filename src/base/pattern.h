/* Regular expressions: PCRE2 with JIT. Patterns match bytes, so text need not be valid UTF-8, and
 * ^ and $ match at each line. Threads may share a pattern, and a match allocates nothing. */
#pragma once

#include <glib.h>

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

/* A stretch of the searched text. `text` is NULL for a group that took no part. */
typedef struct {
    const char *text;
    gsize length;
} Capture;

typedef struct {
    Capture groups[MATCH_GROUPS]; /* 0 is the whole match */
    gboolean gave_up; /* the search backtracked too much, so a match may have been missed */
} Match;

/* Finds the first match that starts at or after the offset `from`. */
gboolean pattern_find(const Pattern *pattern, const char *text, gsize length, gsize from,
                      Match *match);

/* Whether it matches anywhere. Giving up counts as no. */
gboolean pattern_matches(const Pattern *pattern, const char *text, gsize length);

/* The name of a group, or NULL if it has none. */
const char *pattern_group_name(const Pattern *pattern, guint group);

static inline const char *capture_end(Capture capture)
{
    return capture.text + capture.length;
}
