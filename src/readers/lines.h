/* Walks text a line at a time, as a terminal would show it. */
#pragma once

#include "readers/reader.h"

/* The rest of a longer line is passed over. */
enum { LINE_LIMIT = 64 * 1024 };

typedef struct {
    /* The current line, with a NUL after it and without colour codes, other control characters
     * than tabs, or a BOM. It is a copy, which the caller may change. */
    char *text;
    gsize length;
    const char *raw; /* the same line in the input, until the next is read */
    gsize raw_length;
    /* A lone CR came before it: it overwrote the last line, and so lacks a service's prefix. */
    gboolean overwrites;
    gboolean unterminated; /* no line end follows, so it may be cut short */

    const char *next, *end, *newline;
    const Input *input; /* NULL where there is only one text */
    TextWindow window;
} Lines;

/* `text` is borrowed and never changed. */
void lines_init(Lines *lines, const char *text, gsize length);
void lines_init_input(Lines *lines, const Input *input);
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

/* LF, CRLF and a lone CR each end a line. */
gboolean lines_next(Lines *lines);

/* Whether the first line that is not blank starts so, after its indentation. */
gboolean lines_open_with(const Input *input, const char *start);

/* The offset in the whole text of `raw` or `next`. */
static inline gsize lines_offset(const Lines *lines, const char *at)
{
    return lines->window.offset + (gsize)(at - lines->window.lines.text);
}
