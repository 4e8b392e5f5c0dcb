#include "model/line_filter.h"

#include <string.h>

enum { FEWEST_BYTES = 64, LONGEST_LOG = 16 * 1024 * 1024 };

/* A word's value is the sum of those of its bytes, in which digits are counted in the top byte. */
#define DIGIT (G_GUINT64_CONSTANT(1) << 56)

static gpointer make_byte_values(G_GNUC_UNUSED gpointer unused)
{
    static guint64 values[256];
    for (guint32 byte = 0; byte < G_N_ELEMENTS(values); byte++) {
        guint32 mixed = byte * 0x9e3779b1U;
        if (g_ascii_isdigit(byte))
            values[byte] = DIGIT;
        else if (g_ascii_isalpha(byte) || byte > 0x7f)
            values[byte] = (guint32)((mixed ^ mixed >> 15) * 0x85ebca6bU);
    }
    return values;
}

static guint64 unless_numbered(guint64 word)
{
    return word < DIGIT ? word * word : 0;
}

/* Every line of every log comes here. Sums need no branch, and no step waits for a product. */
guint32 line_key(const char *line, gsize length)
{
    static GOnce once = G_ONCE_INIT;
    const guint64 *values = g_once(&once, make_byte_values, NULL);
    guint64 key = 0, word = 0;
    for (gsize i = 0; i < length; i++) {
        guint64 value = values[(guchar)line[i]];
        guint64 goes_on = -(guint64)(value != 0);
        key += unless_numbered(word & ~goes_on);
        word = (word + value) & goes_on;
    }
    return (guint32)((key + unless_numbered(word)) >> 24);
}

/* Each half of the key names a bit. */
static gsize byte_of(guint32 key, guint half, gsize size)
{
    return (guint16)(key >> 16 * half) / 8 % size;
}

static guint8 bit_of(guint32 key, guint half)
{
    return (guint8)(1U << (key >> 16 * half) % 8);
}

void seen_lines_add(SeenLines *seen, const char *line, gsize length)
{
    seen->bytes_seen += length;
    guint32 key = seen->bytes_seen <= LONGEST_LOG ? line_key(line, length) : 0;
    for (guint half = 0; key && half < 2; half++)
        seen->bits[byte_of(key, half, LINE_FILTER_BYTES)] |= bit_of(key, half);
}

GByteArray *seen_lines_filter(const SeenLines *seen)
{
    gsize set = 0;
    for (gsize i = 0; i < LINE_FILTER_BYTES; i++)
        set += seen->bits[i] ? (gsize)__builtin_popcount(seen->bits[i]) : 0;
    if (!set || set > LINE_FILTER_BYTES * 8 * 2 / 3 || seen->bytes_seen > LONGEST_LOG)
        return NULL;
    /* Folding it in half keeps every line. With one bit in eight set, one new line in 64 is missed.
     */
    GByteArray *filter = g_byte_array_append(g_byte_array_new(), seen->bits, LINE_FILTER_BYTES);
    while (filter->len > FEWEST_BYTES && set <= filter->len / 2) {
        guint half = filter->len / 2;
        for (guint i = 0; i < half; i++)
            filter->data[i] |= filter->data[half + i];
        g_byte_array_set_size(filter, half);
    }
    return filter;
}

gboolean line_filter_lacks(const GByteArray *filter, const char *line, gsize length)
{
    if (!filter || !filter->len || memmem(line, length, "***", 3))
        return FALSE;
    guint32 key = line_key(line, length);
    for (guint half = 0; key && half < 2; half++)
        if (!(filter->data[byte_of(key, half, filter->len)] & bit_of(key, half)))
            return TRUE;
    return FALSE;
}
