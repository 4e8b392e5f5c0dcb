/* Small operations on text that GLib lacks. */
#pragma once

#include <glib.h>
#include <string.h>

/* What follows `prefix` in `text`, or NULL if `text` starts otherwise. */
static inline const char *text_after(const char *text, const char *prefix)
{
    gsize length = strlen(prefix);
    return text[0] == prefix[0] && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline const char *text_skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* The place of `word` in a list that ends with NULL, or that of the NULL if it is not listed. */
static inline guint text_index_of(const char *const *words, const char *word)
{
    guint index = 0;
    while (words[index] && strcmp(words[index], word) != 0)
        index++;
    return index;
}

/* For sorting an array of strings by their bytes. */
static inline int text_compare_items(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* For testing eight bytes at once. The first is the lowest. */
static inline guint64 text_eight_bytes(const char *text)
{
    guint64 bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    return GUINT64_FROM_LE(bytes);
}

/* 0 if none of eight bytes is below `limit`, which is ASCII; else the lowest bit that is set lies
 * in the first that is. */
static inline guint64 bytes_below(guint64 bytes, guchar limit)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    return (bytes - ones * limit) & ~bytes & ones * 0x80;
}

/* The top bit of each byte that is the wanted one, and of no other. */
static inline guint64 bytes_equal(guint64 bytes, guchar wanted)
{
    const guint64 ones = G_MAXUINT64 / 0xff, low = ones * 0x7f, difference = bytes ^ ones * wanted;
    return ~(((difference & low) + low) | difference | low);
}

/* The last `byte` among the first `length` of `text`, or NULL. macOS has no memrchr. */
static inline const char *text_find_last(const char *text, char byte, gsize length)
{
    while (length && text[length - 1] != byte)
        length--;
    return length ? text + length - 1 : NULL;
}

/* Removes terminal escape sequences, colour codes that are written as "^[[31m", and control
 * characters other than tab and newline, in place. Writes a NUL at the new end and returns the new
 * length. */
gsize text_strip_controls(char *text, gsize length);

/* The length of the longest start of `text` that has at most `limit` bytes and whole characters. */
gsize text_fit(const char *text, gsize length, gsize limit);

/* The same, but between words unless the word is very long. Text that is yet to be redacted is cut
 * this way, since half a secret would not be known for one. */
gsize text_fit_words(const char *text, gsize length, gsize limit);

/* Likewise, the offset of the longest end of `text` that has at most about `limit` bytes. */
gsize text_fit_last_words(const char *text, gsize length, gsize limit);

/* Orders runs of digits by value, so "gcc-9" comes before "gcc-10". NULL comes first. */
int text_compare_naturally(const char *a, const char *b);

/* Whether `text` is an http or https URL, the only kind that may become a link. */
gboolean text_is_web_url(const char *text);

/* The ending that makes a noun agree with `count`. */
static inline const char *text_plural(gint64 count)
{
    return count == 1 ? "" : "s";
}
