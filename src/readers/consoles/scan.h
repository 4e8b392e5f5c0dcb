/* The pieces from which a runner's grammar is written. */
#pragma once

#include <math.h>

#include "base/numbers.h"
#include "base/span.h"

typedef struct {
    const char *text;  /* ends in a NUL */
    const char *start; /* after the indentation */
    const char *end;   /* before trailing blanks */
    gboolean cut;      /* the log ends here in mid-line, so the last word may be half a word */
    gboolean has_clue; /* it may hold a word by which some described runner opens */
} Line;

static inline Span line_span(const Line *line)
{
    return span_between(line->start, line->end);
}

static inline gsize line_indent(const Line *line)
{
    return (gsize)(line->start - line->text);
}

static inline Span line_dedented(const Line *line, gsize indent)
{
    return span_between(line->text + MIN(indent, line_indent(line)), line->end);
}

static inline gboolean line_is_blank(const Line *line)
{
    return line->start == line->end;
}

static inline gboolean line_is(const Line *line, const char *text)
{
    return line_span(line).length == strlen(text) && span_ends_with(line_span(line), text);
}

/* The length of a line that only repeats `character`, else 0. */
static inline gsize line_rule(const Line *line, char character)
{
    const char *at = line->start;
    while (*at == character)
        at++;
    return at == line->end ? (gsize)(at - line->start) : 0;
}

/* The scan functions move `*at` past what they match, and leave it where they do not. */
static inline gboolean scan_text(const char **at, const char *text)
{
    gsize i = 0;
    while (text[i] && (*at)[i] == text[i])
        i++;
    *at += text[i] ? 0 : i;
    return !text[i];
}

/* A whole number, after any blanks. */
static inline gboolean scan_count(const char **at, gint64 *count)
{
    enum { MOST_DIGITS = 9 };
    const char *start = text_skip_blanks(*at);
    const char *end = start;
    gint64 value = 0;
    for (; *end >= '0' && *end <= '9' && end - start <= MOST_DIGITS; end++)
        value = value * 10 + (*end - '0');
    if (end == start || end - start > MOST_DIGITS)
        return FALSE;
    *count = value;
    *at = end;
    return TRUE;
}

/* A number that may have a fraction, after any blanks. */
static inline gboolean scan_decimal(const char **at, double *value)
{
    const char *start = text_skip_blanks(*at);
    const char *end = start;
    while ((*end >= '0' && *end <= '9') || (end > start && (*end == '.' || *end == ',')))
        end++;
    if (end == start)
        return FALSE;
    *value = number_parse(start, (gsize)(end - start));
    *at = end;
    return TRUE;
}

/* The text up to the next blank, after any blanks. It is empty at the end of the line. */
static inline Span scan_word(const char **at)
{
    const char *start = text_skip_blanks(*at);
    *at = start + strcspn(start, " \t");
    return span_between(start, *at);
}
