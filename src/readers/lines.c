#include "readers/lines.h"

#include "base/text.h"

#define BOM "\xef\xbb\xbf"

void lines_init(Lines *lines, const char *text, gsize length)
{
    *lines = (Lines){.text = g_malloc(MIN(length, LINE_LIMIT) + 1), .next = text};
    lines->end = text + length;
    lines->window.lines = (Span){text, length};
}

void lines_init_input(Lines *lines, const Input *input)
{
    *lines =
        (Lines){.text = g_malloc(MIN(input_whole_length(input), LINE_LIMIT) + 1), .input = input};
}

static gboolean next_block(Lines *lines)
{
    if (!lines->input || !input_show_next(lines->input, &lines->window))
        return FALSE;
    lines->next = lines->window.lines.text;
    lines->end = span_end(lines->window.lines);
    lines->newline = NULL;
    return TRUE;
}

void lines_clear(Lines *lines)
{
    g_clear_pointer(&lines->text, g_free);
    text_window_clear(&lines->window);
}

/* Tests eight bytes at once, since most lines have none. A tab counts, which only costs time, and
 * so does the caret of "^[[31m". */
static gboolean may_hold_controls(const char *text, gsize length)
{
    guint64 found = length < 8;
    for (gsize i = 0; length >= 8 && i < length; i += 8) {
        guint64 bytes = text_eight_bytes(text + MIN(i, length - 8));
        found |= bytes_below(bytes, ' ') | bytes_equal(bytes, '^');
    }
    return found != 0;
}

gboolean lines_next(Lines *lines)
{
    if (lines->next == lines->end && !next_block(lines))
        return FALSE;
    const char *start = lines->next;
    lines->overwrites = lines->newline && start <= lines->newline;
    if (!lines->overwrites) {
        const char *newline = memchr(start, '\n', (gsize)(lines->end - start));
        lines->newline = newline ? newline : lines->end;
    }
    const char *stop = memchr(start, '\r', (gsize)(lines->newline - start));
    stop = stop ? stop : lines->newline;
    const char *next = stop;
    while (next < lines->newline && *next == '\r')
        next++;
    lines->next = next + (next == lines->newline && next < lines->end);
    lines->unterminated = stop == lines->end;

    if (stop - start >= 3 && memcmp(start, BOM, 3) == 0)
        start += 3;
    lines->raw = start;
    lines->raw_length = (gsize)(stop - start);
    lines->length = text_fit_words(start, lines->raw_length, LINE_LIMIT);
    memcpy(lines->text, start, lines->length);
    lines->text[lines->length] = '\0';
    if (may_hold_controls(start, lines->length))
        lines->length = text_strip_controls(lines->text, lines->length);
    return TRUE;
}

gboolean lines_open_with(const Input *input, const char *start)
{
    enum { REACH = 200 };
    g_auto(Lines) lines;
    lines_init(&lines, input->text, MIN(input->length, REACH));
    while (lines_next(&lines))
        if (*text_skip_blanks(lines.text))
            return text_after(text_skip_blanks(lines.text), start) != NULL;
    return FALSE;
}
