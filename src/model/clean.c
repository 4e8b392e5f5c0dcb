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

static char *shorten(const char *text, gsize length, gsize limit)
{
    if (length <= limit)
        return g_strndup(text, length);
    gsize head = text_fit_words(text, length, limit * 2 / 3);
    const char *tail = text + text_fit_last_words(text, length, limit / 4);
    return g_strdup_printf("%.*s" GAP "%s", (int)head, text, tail + (*tail == '\n'));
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
