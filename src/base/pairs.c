#include "base/pairs.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const Pair *from, Pair *to, gsize count, guint shift)
{
    gsize starts[DIGITS + 1] = {0};
    for (gsize i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (gsize digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (gsize i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void pairs_sort(Pair *pairs, gsize count)
{
    gboolean sorted = TRUE;
    guint32 differing = 0;
    for (gsize i = 1; i < count; i++) {
        sorted &= pairs[i - 1].key <= pairs[i].key;
        differing |= pairs[i].key ^ pairs[0].key;
    }
    if (sorted)
        return;
    g_autofree Pair *spare = g_new(Pair, count);
    for (guint shift = 0; shift < 32; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS) {
            sort_by_digit(pairs, spare, count, shift);
            memcpy(pairs, spare, count * sizeof *pairs);
        }
    }
}
