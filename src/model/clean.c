#include "model/clean.h"

#include "base/text.h"

#define GAP "\n[…]\n"

/* Secrets are sought in a wider stretch than is kept, so that none is cut in two and missed. */
enum { SEARCH_MARGIN = 32 * 1024 };

static gboolean is_plain(const char *text, gsize length)
{
    gboolean odd = FALSE;
    for (gsize i = 0; i < length; i++)
        odd |= (guchar)(text[i] - ' ') > '~' - ' ' && text[i] != '\n' && text[i] != '\t';
    return !odd && !strstr(text, "^[[");
}

const char *clean_find_error_line(Span text)
{
    static Pattern *surest, *likely;
    Match match;
    pattern_once(&surest,
                 "(?:\\berror|Error|Exception)(?:\\[\\w+\\]| [A-Z]+\\d+)?: |undefined reference");
    pattern_once(&likely, "\\b(?:ERROR|FAIL(?:ED)?|FATAL|panic|Assertion failed)\\b");
    if (!pattern_find(surest, text.text, text.length, 0, &match) &&
        !pattern_find(likely, text.text, text.length, 0, &match))
        return NULL;
    const char *newline =
        text_find_last(text.text, '\n', (gsize)(match.groups[0].text - text.text));
    return newline ? newline + 1 : text.text;
}

static char *shorten(const char *text, gsize length, gsize limit)
{
    if (length <= limit)
        return g_strndup(text, length);
    const char *head_end = text + text_fit_words(text, length, limit * 2 / 3);
    const char *tail = text + text_fit_last_words(text, length, limit / 4);
    tail += *tail == '\n';
    const char *error = clean_find_error_line(span_between(text, tail));
    if (!error || error < head_end)
        return g_strdup_printf("%.*s" GAP "%s", (int)(head_end - text), text, tail);
    gsize middle = text_fit_words(error, (gsize)(tail - error), limit / 3);
    return g_strdup_printf("%.*s" GAP "%.*s%s%s", (int)text_fit_words(text, length, limit / 3),
                           text, (int)middle, error, error + middle < tail ? GAP : "", tail);
}

typedef char *(*Redaction)(const Redactor *redactor, const char *text);

static char *clean(const Redactor *redactor, Redaction redact, const char *text, gsize limit)
{
    gsize length = strlen(text);
    if (length <= limit && is_plain(text, length))
        return redact(redactor, text);

    g_autofree char *bounded = shorten(text, length, limit + SEARCH_MARGIN);
    g_autofree char *valid = g_utf8_make_valid(bounded, -1);
    text_strip_controls(valid, strlen(valid));
    g_autofree char *redacted = redact(redactor, valid);
    const char *safe = redacted ? redacted : valid;
    return shorten(safe, strlen(safe), limit);
}

char *clean_text(const Redactor *redactor, const char *text, gsize limit)
{
    return clean(redactor, redactor_apply, text, limit);
}

char *clean_identity(const Redactor *redactor, const char *name)
{
    return clean(redactor, redactor_apply_to_name, name, NAME_LIMIT);
}
