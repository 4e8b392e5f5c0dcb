#include "findings/timeline/slices.h"

#include "base/hash.h"
#include "base/order.h"

enum { MAX_AXES = 6, MAX_VALUES = 3 };

static void join_slice(GPtrArray *slices, GHashTable *by_hash, guint64 hash, Lane *lane)
{
    GPtrArray *slice = g_hash_table_lookup(by_hash, GSIZE_TO_POINTER(hash));
    if (!slice) {
        g_ptr_array_add(slices, slice = g_ptr_array_new());
        g_hash_table_insert(by_hash, GSIZE_TO_POINTER(hash), slice);
    }
    g_ptr_array_add(slice, lane);
}

static void join_slices(GPtrArray *slices, GHashTable *by_hash, Lane *lane)
{
    const Series *cell = lane->cell;
    guint axis_count = MIN(cell->axis_count, MAX_AXES);
    for (guint subset = 0; subset < 1U << axis_count; subset++) {
        guint64 sum = 0;
        guint values = 0;
        for (guint i = 0; i < axis_count; i++) {
            if (subset >> i & 1) {
                sum += hash_text(hash_text(0, cell->axes[i].axis), cell->axes[i].value);
                values++;
            }
        }
        if (values <= MAX_VALUES)
            join_slice(slices, by_hash, sum, lane);
    }
    join_slice(slices, by_hash, hash_text(1, cell->family), lane);
}

static int compare_widest_first(gconstpointer a, gconstpointer b)
{
    return ORDER((*(GPtrArray *const *)b)->len, (*(GPtrArray *const *)a)->len);
}

GPtrArray *slices_find(const GPtrArray *lanes)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lanes->len; i++) {
        Lane *lane = lanes->pdata[i];
        if (lane->is_history && lane->jobs->len)
            join_slices(all, by_hash, lane);
    }
    GPtrArray *slices = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        GPtrArray *slice = all->pdata[i];
        guint64 members = XXH3_64bits(slice->pdata, slice->len * sizeof(gpointer));
        if (slice->len > 1 && g_hash_table_add(seen, GSIZE_TO_POINTER(members)))
            g_ptr_array_add(slices, g_ptr_array_ref(slice));
    }
    g_ptr_array_sort(slices, compare_widest_first);
    return slices;
}
