/* Looks for many words at once, at a cycle or two per byte. It tells which patterns are worth
 * running on a text. Threads may share it once it is filled. */
#pragma once

#include <glib.h>

typedef struct Keywords Keywords;

Keywords *keywords_new(void);
void keywords_free(Keywords *keywords);

/* `words` are separated by '|', have three bytes or more, and are borrowed. A word without capitals
 * is found in either case. */
void keywords_add(Keywords *keywords, const char *words, guint64 flags);

/* The flags of all words that occur in `text`. */
guint64 keywords_find(const Keywords *keywords, const char *text, gsize length);

/* Moves the offset `end` on to where the next words end, and returns their flags; 0 if none is
 * left.
 */
guint64 keywords_next(const Keywords *keywords, const char *text, gsize length, gsize *end);
