#include "base/text.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f, LONGEST_WORD = 500 };

static const char *skip_range(const char *at, const char *end, char low, char high)
{
    while (at < end && *at >= low && *at <= high)
        at++;
    return at;
}

/* `at` follows an ESC. The forms are those of ECMA-48. */
static const char *skip_escape(const char *at, const char *end)
{
    if (at < end && (*at == ']' || *at == '_')) {
        /* A string such as a window title; it must not swallow later lines if left open. */
        while (at < end && *at != '\a' && *at != ESCAPE && *at != '\n')
            at++;
        return at;
    }
    if (at < end && *at == '[')
        at = skip_range(at + 1, end, '0', '?');
    at = skip_range(at, end, ' ', '/');
    return at < end && *at >= '0' && *at < DELETE ? at + 1 : at;
}

/* Where ESC is written as "^[", the length of the colour code at `at`; else 0. */
static gsize spelled_colour_length(const char *at, const char *end)
{
    if (end - at < 4 || memcmp(at, "^[[", 3) != 0)
        return 0;
    const char *last = at + 3;
    while (last < end && (g_ascii_isdigit(*last) || *last == ';'))
        last++;
    return last < end && (*last == 'm' || *last == 'K') ? (gsize)(last + 1 - at) : 0;
}

gsize text_strip_controls(char *text, gsize length)
{
    const char *end = text + length;
    char *out = text;
    for (const char *at = text; at < end;) {
        guchar byte = (guchar)*at++;
        if (byte == ESCAPE)
            at = skip_escape(at, end);
        else if (byte == '^' && spelled_colour_length(at - 1, end))
            at += spelled_colour_length(at - 1, end) - 1;
        else if (byte == 0xc2 && at < end && ((guchar)*at & 0xe0) == 0x80)
            at++; /* a C1 control, which terminals obey too */
        else if ((byte >= ' ' && byte != DELETE) || byte == '\n' || byte == '\t')
            *out++ = (char)byte;
    }
    *out = '\0';
    return (gsize)(out - text);
}

gsize text_fit(const char *text, gsize length, gsize limit)
{
    if (length <= limit)
        return length;
    while (limit > 0 && ((guchar)text[limit] & 0xc0) == 0x80)
        limit--;
    return limit;
}

static gboolean ends_word(char byte)
{
    return (guchar)byte <= ' ' || byte == '"' || byte == ',';
}

gsize text_fit_words(const char *text, gsize length, gsize limit)
{
    if (length <= limit)
        return length;
    for (gsize at = limit; at > limit - MIN(limit, LONGEST_WORD); at--)
        if (ends_word(text[at]))
            return at;
    return text_fit(text, length, limit);
}

gsize text_fit_last_words(const char *text, gsize length, gsize limit)
{
    if (length <= limit)
        return 0;
    /* A whole line if it can, so that a value keeps its name. */
    gsize start = length - limit;
    const char *newline = memchr(text + start, '\n', MIN(limit, LONGEST_WORD));
    if (newline)
        return (gsize)(newline - text);
    for (gsize at = start; at < start + MIN(limit, LONGEST_WORD); at++)
        if (ends_word(text[at]))
            return at;
    return text_fit(text, length, start);
}

int text_compare_naturally(const char *a, const char *b)
{
    if (!a || !b)
        return g_strcmp0(a, b);
    while (*a && *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            gsize a_digits = strspn(a, "0123456789");
            gsize b_digits = strspn(b, "0123456789");
            int order = a_digits == b_digits  ? memcmp(a, b, a_digits)
                        : a_digits < b_digits ? -1
                                              : 1;
            if (order)
                return order;
            a += a_digits;
            b += b_digits;
        } else if (*a == *b) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return (guchar)*a - (guchar)*b;
}

gboolean text_is_web_url(const char *text)
{
    return text && (text_after(text, "https://") || text_after(text, "http://")) &&
           !strpbrk(text, " \t\n\"<>");
}
