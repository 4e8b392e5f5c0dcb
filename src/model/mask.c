#include "model/mask.h"

#include "base/hash.h"

enum {
    HEX_ID_LENGTH = 8,
    NAME_LETTERS = 5, /* a word with this many letters and one number is a name, such as worker-3 */
    SHORTEST_TEST_NAME = 4,
};

typedef enum { BYTE_OTHER, BYTE_JOINER, BYTE_HEX, BYTE_LETTER, BYTE_DIGIT, BYTE_SLASH } ByteKind;

static inline ByteKind byte_kind(guchar byte)
{
    if ((guint)(byte | 0x20) - 'a' < 26)
        return (byte | 0x20) <= 'f' ? BYTE_HEX : BYTE_LETTER;
    if ((guint)byte - '0' < 10)
        return BYTE_DIGIT;
    if (byte == '/' || byte == '\\')
        return BYTE_SLASH;
    if (byte == '_' || byte == '-' || byte == '.' || byte == '+' || byte == '~')
        return BYTE_JOINER;
    return byte < 0x80 ? BYTE_OTHER : BYTE_LETTER;
}

static char *put_mask(char *out, const char *start)
{
    /* "1:2" and "1, 2, 3" are one particular. */
    char *end = out;
    while (end > start && out - end < 2 && (end[-1] == ' ' || end[-1] == ',' || end[-1] == ':'))
        end--;
    if (end > start && end[-1] == '#')
        return end;
    *out = '#';
    return out + 1;
}

/* Masks the word at `*text`, and moves past it. */
static char *put_word(char *out, const char *start, const char **text)
{
    guint counts[BYTE_SLASH + 1] = {0}, numbers = 0;
    const char *word = *text, *end = word;
    for (ByteKind kind, last = BYTE_OTHER; (kind = byte_kind(*end)) != BYTE_OTHER; last = kind) {
        numbers += kind == BYTE_DIGIT && last != BYTE_DIGIT;
        counts[kind]++;
        end++;
    }
    *text = end;
    gboolean is_name = numbers == 1 && counts[BYTE_LETTER] > 1 &&
                       counts[BYTE_LETTER] + counts[BYTE_HEX] >= NAME_LETTERS;
    if (counts[BYTE_SLASH] || (numbers && !is_name) ||
        (!counts[BYTE_LETTER] && counts[BYTE_HEX] >= HEX_ID_LENGTH))
        return put_mask(out, start);
    for (const char *at = word; at < end; at++) {
        if (!g_ascii_isdigit(*at))
            *out++ = *at;
        else if (at == word || !g_ascii_isdigit(at[-1]))
            *out++ = '#';
    }
    return out;
}

static gboolean ends_word(const char *text)
{
    return byte_kind(text[*text == '.']) == BYTE_OTHER;
}

void message_mask(GString *key, const char *text, const char *name)
{
    gsize name_length = name ? strlen(name) : 0;
    g_string_set_size(key, strlen(text));
    char *out = key->str;
    while (*text) {
        if (name_length >= SHORTEST_TEST_NAME && *text == *name &&
            strncmp(text, name, name_length) == 0 && ends_word(text + name_length)) {
            out = put_mask(out, key->str);
            text += name_length;
        } else if (text[1] == ':' && text[2] == '\\') {
            text += 2; /* a drive */
        } else if (byte_kind(*text) != BYTE_OTHER) {
            out = put_word(out, key->str, &text);
        } else if (*text == ' ' || *text == '\t' || *text == '\r') {
            if (out > key->str && out[-1] != ' ')
                *out++ = ' ';
            text++;
        } else {
            *out++ = *text++;
        }
    }
    g_string_truncate(key, (gsize)(out - key->str));
}

guint64 message_shape(GString *scratch, const char *text)
{
    message_mask(scratch, text, NULL);
    return XXH3_64bits(scratch->str, scratch->len) | 1;
}
