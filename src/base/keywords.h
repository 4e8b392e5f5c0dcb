/* Looks for many words at once, at a cycle or two per byte. It tells which patterns are worth
 * running on a text. Threads may share it once it is filled. */
#pragma once

#include "base/span.h"

enum { SHORTEST_KEYWORD = 3 };

typedef struct Keywords Keywords;

Keywords *keywords_new(void);
void keywords_free(Keywords *keywords);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keywords, keywords_free)

/* `words` are separated by '|', are no shorter than SHORTEST_KEYWORD, and are borrowed. A word
 * without capitals is found in either case. */
void keywords_add(Keywords *keywords, const char *words, guint64 flags);

/* One word, which may hold a '|'. */
void keywords_add_word(Keywords *keywords, Span spelling, guint64 flags);

/* Several users can share one search. The words that are added from now on have their flags in the
 * next set. */
void keywords_begin_next_set(Keywords *keywords);

/* Like keywords_find, and adds the flags of each set to its place in `sets`. */
void keywords_find_sets(const Keywords *keywords, const char *text, gsize length, guint64 *sets);

/* The flags of all words that occur in `text`. */
guint64 keywords_find(const Keywords *keywords, const char *text, gsize length);

/* Moves the offset `end` on to where the next words end, and returns their flags; 0 if none is
 * left.
 */
guint64 keywords_next(const Keywords *keywords, const char *text, gsize length, gsize *end);
