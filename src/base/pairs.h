/* Sorting in linear time, for the long lists of small numbers that results come to. */
#pragma once

#include <glib.h>

typedef struct {
    guint32 key, value;
} Pair;

/* By key; equal keys keep their order. */
void pairs_sort(Pair *pairs, gsize count);
