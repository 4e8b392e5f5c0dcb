#include "base/keywords.h"

#include <string.h>

enum { PREFIX = 3, SLOT_BITS = 14 };

typedef struct {
    const char *text;
    gsize length;
    guint64 flags;
    guint16 next; /* in the same slot */
} Word;

struct Keywords {
    GArray *words;                 /* Word; index 0 ends a chain */
    guint16 slots[1 << SLOT_BITS]; /* the first word with each hash of a prefix */
};

/* Reads one byte beyond the prefix, which the shift drops. */
static inline guint slot_at(const char *text)
{
    guint32 bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    return ((GUINT32_FROM_LE(bytes) | 0x202020U) * (0x9e3779U << 8)) >> (32 - SLOT_BITS);
}

Keywords *keywords_new(void)
{
    Keywords *keywords = g_new0(Keywords, 1);
    keywords->words = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Word)), 1);
    return keywords;
}

void keywords_free(Keywords *keywords)
{
    g_array_unref(keywords->words);
    g_free(keywords);
}

void keywords_add(Keywords *keywords, const char *words, guint64 flags)
{
    while (*words) {
        gsize length = strcspn(words, "|");
        g_assert(length >= PREFIX);
        guint16 *slot = &keywords->slots[slot_at(words)];
        Word word = {words, length, flags, *slot};
        *slot = (guint16)keywords->words->len;
        g_array_append_val(keywords->words, word);
        words += length + (words[length] == '|');
    }
}

static gboolean starts_with(const char *text, gsize length, const Word *word)
{
    if (word->length > length)
        return FALSE;
    /* From the end, since the hash has all but settled the start. */
    for (gsize i = word->length; i-- > 0;)
        if ((text[i] | 0x20) != (word->text[i] | 0x20))
            return FALSE;
    return TRUE;
}

guint64 keywords_find(const Keywords *keywords, const char *text, gsize length)
{
    const Word *words = &g_array_index(keywords->words, Word, 0);
    guint64 flags = 0;
    for (gsize at = 0; at + PREFIX <= length; at++)
        for (guint i = keywords->slots[slot_at(text + at)]; G_UNLIKELY(i); i = words[i].next)
            if (starts_with(text + at, length - at, &words[i]))
                flags |= words[i].flags;
    return flags;
}
