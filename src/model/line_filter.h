/* Remembers which lines a passing log had, so that a failed job's log can mark those that are new.
 * It is a Bloom filter: it holds no text, and sometimes takes a new line for a known one, but never
 * the reverse. A line sets only two bits, which is too little to confirm a guess at a secret. */
#pragma once

#include <glib.h>

enum { LINE_FILTER_BYTES = 4096 };

/* A hash that is the same for lines that differ only in numbers, times and ids. It is 0 for a line
 * that has nothing else. */
guint32 line_key(const char *line, gsize length);

/* A filter that is being filled. It starts as zeros. */
typedef struct {
    guint8 bits[LINE_FILTER_BYTES];
    gsize bytes_seen;
} SeenLines;

void seen_lines_add(SeenLines *seen, const char *line, gsize length);

/* The filter in as few bytes as its lines need. NULL if there were none, or more than 16 MiB of
 * them, or so many that it would know nearly any line. */
GByteArray *seen_lines_filter(const SeenLines *seen);

/* Whether the filter's log had no line like this one. FALSE without a filter, and for a line in
 * which a secret was hidden, since the filter was made before that. */
gboolean line_filter_lacks(const GByteArray *filter, const char *line, gsize length);
