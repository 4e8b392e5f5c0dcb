/* Sorts things into heaps by a key, so that a page can tell those that are alike in one row. */
#pragma once

#include "site/parts/values.h"

typedef struct {
    GPtrArray *all; /* a GPtrArray for each heap, in the order of their first items */
    GHashTable *by_key;
} Heaps;

Heaps heaps_new(void);
void heaps_clear(Heaps *heaps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Heaps, heaps_clear)

void heaps_add(Heaps *heaps, guint64 key, gconstpointer item);
void heaps_sort_largest_first(Heaps *heaps);

/* Adds an array of Series to a key. */
guint64 hash_series(guint64 key, const GPtrArray *series);

/* A listing with an item for each heap, whose `total` and `more` count the things in them. */
Listing put_heaps(const Page *page, Data *data, const char *key, const Heaps *heaps, guint limit);

/* `test`, `companions` and `others`, for parts/test-and-more.html and parts/other-tests.html.
 * `link` gives each thing's link. */
typedef const Data *(*HeapLink)(const Page *page, gconstpointer item);
void put_test_heap(const Page *page, Data *data, const GPtrArray *heap, HeapLink link);
