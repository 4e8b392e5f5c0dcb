#include "readers/xml_scrub.h"

#include <libxml/chvalid.h>
#include <stdlib.h>

#include "base/text.h"

enum { ESCAPE = 0x1b, BLOCK = 64 };

static inline guchar is_suspect(guchar byte)
{
    return ((byte < ' ') & (byte != '\n') & (byte != '\t') & (byte != '\r')) | (byte == '&') |
           (byte >= XML_STRAY_AMPERSAND);
}

/* The fixed length and the lack of branches let the compiler use vector instructions. */
static gboolean block_is_plain(const char *block)
{
    guchar suspect = 0;
    for (int i = 0; i < BLOCK; i++)
        suspect |= is_suspect((guchar)block[i]);
    return !suspect;
}

static const char *skip_plain(const char *at, const char *end)
{
    while (end - at >= BLOCK && block_is_plain(at))
        at += BLOCK;
    while (!is_suspect((guchar)*at))
        at++;
    return at;
}

/* `at` follows an ESC. Unlike a terminal, this must never swallow markup. */
static const char *skip_escape_sequence(const char *at)
{
    if (at[0] == ']' && g_ascii_isdigit(at[1]))
        return at + 1 + strcspn(at + 1, "\a\033\n<>&\"']");
    if (at[0] == '(' && at[1] == 'B')
        return at + 2;
    if (at[0] != '[')
        return at + (at[0] == '\\');
    at += 1 + strspn(at + 1, "0123456789;:?");
    return at + g_ascii_isalpha(*at);
}

/* The end of the character reference at `at`, or NULL. Surefire writes "&amp#27;" in CDATA. */
static const char *parse_reference(const char *at, gulong *code)
{
    const char *digits = at[1] == '#' ? at + 2 : text_after(at, "&amp#");
    if (!digits)
        return NULL;
    gboolean hexadecimal = *digits == 'x';
    if (!g_ascii_isxdigit(digits[hexadecimal]))
        return NULL;
    char *end = NULL;
    *code = strtoul(digits + hexadecimal, &end, hexadecimal ? 16 : 10);
    return *end == ';' ? end + 1 : NULL;
}

static gboolean starts_entity(const char *at)
{
    return text_after(at, "&lt;") || text_after(at, "&gt;") || text_after(at, "&quot;") ||
           text_after(at, "&amp;") || text_after(at, "&apos;");
}

/* Where the forbidden character at `at` ends, with its escape sequence; `at` if it is allowed. */
static const char *skip_forbidden(const char *at)
{
    gulong code = (guchar)*at;
    const char *next = at + 1;
    if (*at == '&') {
        next = parse_reference(at, &code);
        if (!next || xmlIsCharQ(code))
            return at;
    } else if (code > XML_STRAY_AMPERSAND) {
        return text_after(at, "\xef\xbf\xbe") || text_after(at, "\xef\xbf\xbf") ? at + 3 : at;
    }
    return code == ESCAPE ? skip_escape_sequence(next) : next;
}

static gboolean is_stray_ampersand(const char *at)
{
    gulong code = 0;
    return *at == '&' && !starts_entity(at) && !(at[1] == '#' && parse_reference(at, &code));
}

Scrubbed xml_scrub(char *text, gsize length)
{
    Scrubbed scrubbed = {0};
    const char *end = text + length;
    char *out = text;
    for (const char *at = text; at < end;) {
        const char *suspect = skip_plain(at, end);
        if (out != at)
            memmove(out, at, (gsize)(suspect - at));
        out += suspect - at;
        at = skip_forbidden(suspect);
        if (at != suspect)
            continue;
        if (is_stray_ampersand(at)) {
            scrubbed.has_stray_ampersands = TRUE;
            *out++ = XML_STRAY_AMPERSAND;
            at++;
            continue;
        }
        /* Only what is not ASCII is checked, which in most reports is next to nothing. */
        gsize size = MIN((gsize)g_utf8_skip[(guchar)*at], (gsize)(end - at));
        gboolean is_valid = *at == '&' || g_utf8_validate_len(at, size, NULL);
        scrubbed.has_invalid_utf8 |= !is_valid;
        for (size = is_valid ? size : 1; size; size--)
            *out++ = *at++;
    }
    *out = '\0';
    scrubbed.length = (gsize)(out - text);
    return scrubbed;
}
