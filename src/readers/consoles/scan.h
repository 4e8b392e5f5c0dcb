/* The pieces from which a runner's grammar is written. */
#pragma once

#include <math.h>

#include "base/numbers.h"
#include "base/text.h"

typedef struct {
    const char *text;  /* ends in a NUL */
    const char *start; /* after the indentation */
    const char *end;   /* before trailing blanks */
    gboolean cut;      /* the log ends here in mid-line, so the last word may be half a word */
    gboolean has_clue; /* it may hold a word by which some described runner opens */
} Line;

/* Part of a line. */
typedef struct {
    const char *start, *end;
} Span;

static inline gsize span_length(Span span)
{
    return (gsize)(span.end - span.start);
}

static inline Span span_of(const char *text)
{
    return (Span){text, text ? text + strlen(text) : NULL};
}

/* An empty span equals NULL. */
static inline gboolean span_equals(Span span, const char *text)
{
    if (!text || span.start == span.end)
        return span.start == span.end && (!text || !*text);
    return *span.start == *text && strncmp(span.start, text, span_length(span)) == 0 &&
           text[span_length(span)] == '\0';
}

static inline gboolean span_ends_with(Span span, const char *suffix)
{
    gsize length = strlen(suffix);
    return span_length(span) >= length && memcmp(span.end - length, suffix, length) == 0;
}

/* Takes `suffix` off the span if it is there. */
static inline gboolean span_drop_suffix(Span *span, const char *suffix)
{
    gboolean found = span_ends_with(*span, suffix);
    if (found)
        span->end -= strlen(suffix);
    return found;
}

static inline const char *span_find(Span span, const char *text)
{
    if (!span.start)
        return NULL;
    return text[1] ? memmem(span.start, span_length(span), text, strlen(text))
                   : memchr(span.start, *text, span_length(span));
}

static inline const char *span_find_last(Span span, char character)
{
    return text_find_last(span.start, character, span_length(span));
}

static inline Span span_trimmed(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (Span){start, MAX(start, end)};
}

static inline Span line_span(const Line *line)
{
    return (Span){line->start, line->end};
}

static inline gsize line_indent(const Line *line)
{
    return (gsize)(line->start - line->text);
}

static inline Span line_dedented(const Line *line, gsize indent)
{
    return (Span){line->text + MIN(indent, line_indent(line)), line->end};
}

static inline gboolean line_is_blank(const Line *line)
{
    return line->start == line->end;
}

static inline gboolean line_is(const Line *line, const char *text)
{
    return span_length(line_span(line)) == strlen(text) && span_ends_with(line_span(line), text);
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
    return (Span){start, *at};
}
