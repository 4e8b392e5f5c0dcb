#include "site/parts/heaps.h"

#include "base/hash.h"
#include "base/order.h"

enum { COMPANIONS_SHOWN = 40 };

Heaps heaps_new(void)
{
    return (Heaps){g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                   g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

void heaps_clear(Heaps *heaps)
{
    g_ptr_array_unref(heaps->all);
    g_hash_table_unref(heaps->by_key);
}

void heaps_add(Heaps *heaps, guint64 key, gconstpointer item)
{
    GPtrArray *heap = g_hash_table_lookup(heaps->by_key, &key);
    if (!heap) {
        g_ptr_array_add(heaps->all, heap = g_ptr_array_new());
        g_hash_table_insert(heaps->by_key, g_memdup2(&key, sizeof key), heap);
    }
    g_ptr_array_add(heap, (gpointer)item);
}

static gint compare_largest_first(gconstpointer a, gconstpointer b)
{
    return ORDER((*(GPtrArray *const *)b)->len, (*(GPtrArray *const *)a)->len);
}

void heaps_sort_largest_first(Heaps *heaps)
{
    g_ptr_array_sort(heaps->all, compare_largest_first);
}

guint64 hash_series(guint64 key, const GPtrArray *series)
{
    for (guint i = 0; i < series->len; i++)
        key = hash_number(key, ((const Series *)series->pdata[i])->id);
    return key;
}

Listing put_heaps(const Page *page, Data *data, const char *key, const Heaps *heaps, guint limit)
{
    Listing listing = put_listing(page, data, key, heaps->all->len, limit);
    guint total = 0, told = 0;
    for (guint i = 0; i < heaps->all->len; i++) {
        total += ((const GPtrArray *)heaps->all->pdata[i])->len;
        told = i < listing.shown ? total : told;
    }
    listing_recount(&listing, total, told);
    return listing;
}

void put_test_heap(const Page *page, Data *data, const GPtrArray *heap, HeapLink link)
{
    data_child(data, "test", link(page, heap->pdata[0]));
    data_integer(data, "companions", heap->len - 1);
    Listing others = put_listing(page, data, "others", heap->len - 1, COMPANIONS_SHOWN);
    for (guint i = 0; i < others.shown; i++)
        data_child(others.items, NULL, link(page, heap->pdata[i + 1]));
}
