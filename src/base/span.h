/* Part of a text that lies elsewhere. No NUL need follow it. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *text; /* NULL for none, such as a pattern's group that took no part */
    gsize length;
} Span;

static inline const char *span_end(Span span)
{
    return span.text ? span.text + span.length : NULL;
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (gsize)(end - start)};
}

/* `text` may be NULL. */
static inline Span span_of(const char *text)
{
    return (Span){text, text ? strlen(text) : 0};
}

/* A new string, or NULL for none. */
static inline char *span_dup(Span span)
{
    return g_strndup(span.text, span.length);
}

/* An empty span equals NULL. */
static inline gboolean span_equals(Span span, const char *text)
{
    if (!text || !span.length)
        return !span.length && (!text || !*text);
    return *span.text == *text && strncmp(span.text, text, span.length) == 0 &&
           text[span.length] == '\0';
}

static inline gboolean span_ends_with(Span span, const char *suffix)
{
    gsize length = strlen(suffix);
    return span.length >= length && memcmp(span.text + span.length - length, suffix, length) == 0;
}

static inline Span span_after(Span span, gsize count)
{
    return (Span){span.text + count, span.length - count};
}

/* Each takes the text off the span if it is there. */
static inline gboolean span_drop_prefix(Span *span, const char *prefix)
{
    gsize length = strlen(prefix);
    gboolean found = span->length >= length && memcmp(span->text, prefix, length) == 0;
    if (found)
        *span = span_after(*span, length);
    return found;
}

static inline gboolean span_drop_suffix(Span *span, const char *suffix)
{
    gboolean found = span_ends_with(*span, suffix);
    if (found)
        span->length -= strlen(suffix);
    return found;
}

static inline const char *span_find(Span span, const char *text)
{
    if (!span.text)
        return NULL;
    return text[1] ? memmem(span.text, span.length, text, strlen(text))
                   : memchr(span.text, *text, span.length);
}

static inline const char *span_find_last(Span span, char character)
{
    return text_find_last(span.text, character, span.length);
}

/* From `start` to `end`, without the blanks at either end. */
static inline Span span_trimmed(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return span_between(start, MAX(start, end));
}
