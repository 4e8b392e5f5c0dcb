/* A shift-or filter over pairs of bytes finds the places where a word may end, and a hash of the
 * last three bytes finds the words to compare there. */
#include "base/keywords.h"

#include <string.h>

enum { PAIR_BITS = 12, SLOT_BITS = 10, BUCKETS = 8, POSITIONS = 8, OTHER_CASE = 0x20 };

/* The least state of the filter in which no word can end. */
#define NO_END (~G_GUINT64_CONSTANT(0) << (POSITIONS - 1) * BUCKETS)

typedef struct {
    const char *text;
    gsize length;
    guint64 flags;
    gboolean has_capital;
    guint16 set;
    guint16 next; /* in the same slot */
} Word;

struct Keywords {
    GArray *words; /* Word; index 0 ends a chain */
    guint16 last_set;
    guint16 slots[1 << SLOT_BITS]; /* the first word with each ending */
    /* A byte for each distance from a word's end, the end itself highest. In it, a bit for each
     * bucket of words, which is clear if one of them has this pair there. */
    guint64 misfits[1 << PAIR_BITS];
    guint64 all_misfit; /* for a pair that no word has, and for what precedes the text */
};

/* The first byte and half of the second, which the next pair has whole. A hash would take twice as
 * long. */
static inline guint pair_at(const char *text)
{
    guint16 bytes = 0;
    memcpy(&bytes, text, sizeof bytes);
    return GUINT16_FROM_LE(bytes) % (1 << PAIR_BITS);
}

/* It ignores case. */
static guint slot_before(const char *end)
{
    guint32 bytes = (guchar)end[-3] | (guchar)end[-2] << 8 | (guchar)end[-1] << 16;
    return ((bytes | 0x202020U) * 0x9e3779b1U) >> (32 - SLOT_BITS);
}

static guint64 bit_of(guint bucket, guint distance)
{
    return G_GUINT64_CONSTANT(1) << ((POSITIONS - 1 - distance) * BUCKETS + bucket);
}

/* Words are put in buckets by length. The words of a bucket have at least this many pairs. */
static guint pairs_in(guint bucket)
{
    return MIN(SHORTEST_KEYWORD - 1 + bucket, POSITIONS);
}

Keywords *keywords_new(void)
{
    Keywords *keywords = g_new0(Keywords, 1);
    keywords->words = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Word)), 1);
    for (guint bucket = 0; bucket < BUCKETS; bucket++)
        for (guint distance = 0; distance < pairs_in(bucket); distance++)
            keywords->all_misfit |= bit_of(bucket, distance);
    for (gsize i = 0; i < G_N_ELEMENTS(keywords->misfits); i++)
        keywords->misfits[i] = keywords->all_misfit;
    return keywords;
}

void keywords_free(Keywords *keywords)
{
    g_array_unref(keywords->words);
    g_free(keywords);
}

void keywords_begin_next_set(Keywords *keywords)
{
    keywords->last_set++;
}

void keywords_add_word(Keywords *keywords, Span spelling, guint64 flags)
{
    const char *text = spelling.text;
    const gsize length = spelling.length;
    g_assert(length >= SHORTEST_KEYWORD);
    guint bucket = (guint)MIN(length - SHORTEST_KEYWORD, BUCKETS - 1);
    for (guint distance = 0; distance < pairs_in(bucket); distance++) {
        guint pair = pair_at(text + length - 2 - distance);
        keywords->misfits[pair] &= ~bit_of(bucket, distance);
        keywords->misfits[pair ^ OTHER_CASE] &= ~bit_of(bucket, distance);
    }

    guint16 *slot = &keywords->slots[slot_before(text + length)];
    Word word = {text, length, flags, FALSE, keywords->last_set, *slot};
    for (gsize i = 0; i < length; i++)
        word.has_capital |= g_ascii_isupper(text[i]);
    *slot = (guint16)keywords->words->len;
    g_array_append_val(keywords->words, word);
}

void keywords_add(Keywords *keywords, const char *words, guint64 flags)
{
    while (*words) {
        gsize length = strcspn(words, "|");
        keywords_add_word(keywords, (Span){words, length}, flags);
        words += length + (words[length] == '|');
    }
}

static gboolean is_at(const Word *word, const char *text)
{
    char fold = word->has_capital ? 0 : 0x20;
    for (gsize i = 0; i < word->length; i++)
        if ((text[i] | fold) != (word->text[i] | fold))
            return FALSE;
    return TRUE;
}

static void add_flags_ending_at(const Keywords *keywords, const char *text, gsize end,
                                guint64 *sets)
{
    const Word *words = &g_array_index(keywords->words, Word, 0);
    for (guint i = keywords->slots[slot_before(text + end)]; i; i = words[i].next)
        if (words[i].length <= end && is_at(&words[i], text + end - words[i].length))
            sets[words[i].set] |= words[i].flags;
}

/* Moves the filter on from `*state` at the offset `end`, and returns the next offset where a word
 * may end; beyond `length` if there is none. */
static inline gsize next_candidate(const Keywords *keywords, const char *text, gsize length,
                                   gsize end, guint64 *state)
{
    const guint64 *misfits = keywords->misfits;
    guint64 now = *state;
    /* Two bytes at a step, since each step must wait for the one before. */
#pragma GCC unroll 2
    for (; end + 2 <= length; end += 2) {
        guint64 first = misfits[pair_at(text + end - 1)], second = misfits[pair_at(text + end)];
        guint64 between = now << BUCKETS | first;
        guint64 after = now << 2 * BUCKETS | (first << BUCKETS | second);
        if (G_UNLIKELY((between & after) < NO_END)) {
            *state = between < NO_END ? between : after;
            return end + (between < NO_END ? 1 : 2);
        }
        now = after;
    }
    if (end < length)
        *state = now << BUCKETS | misfits[pair_at(text + end - 1)];
    return end < length && *state < NO_END ? length : length + 1;
}

void keywords_find_sets(const Keywords *keywords, const char *text, gsize length, guint64 *sets)
{
    guint64 state = keywords->all_misfit;
    for (gsize end = 1; (end = next_candidate(keywords, text, length, end, &state)) <= length;)
        add_flags_ending_at(keywords, text, end, sets);
}

guint64 keywords_find(const Keywords *keywords, const char *text, gsize length)
{
    guint64 flags = 0;
    keywords_find_sets(keywords, text, length, &flags);
    return flags;
}

guint64 keywords_next(const Keywords *keywords, const char *text, gsize length, gsize *end)
{
    guint64 state = keywords->all_misfit;
    /* The filter looks back over a few pairs, so it starts that far before the last find. */
    gsize at = MAX(*end, POSITIONS + 1) - POSITIONS;
    while ((at = next_candidate(keywords, text, length, at, &state)) <= length) {
        guint64 flags = 0;
        if (at > *end)
            add_flags_ending_at(keywords, text, at, &flags);
        if (flags) {
            *end = at;
            return flags;
        }
    }
    return 0;
}
