/* Walks text a line at a time, as a terminal would show it. */
#pragma once

#include <glib.h>

/* The rest of a longer line is passed over. */
enum { LINE_LIMIT = 64 * 1024 };

typedef struct {
    /* The current line, with a NUL after it and without colour codes, other control characters
     * than tabs, or a BOM. It is a copy, which the caller may change. */
    char *text;
    gsize length;
    const char *raw; /* the same line in the input */
    gsize raw_length;
    /* A lone CR came before it: it overwrote the last line, and so lacks a service's prefix. */
    gboolean overwrites;
    gboolean unterminated; /* no line end follows, so it may be cut short */

    const char *next, *end, *newline;
} Lines;

/* `text` is borrowed and never changed. */
void lines_init(Lines *lines, const char *text, gsize length);
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

/* LF, CRLF and a lone CR each end a line. */
gboolean lines_next(Lines *lines);
