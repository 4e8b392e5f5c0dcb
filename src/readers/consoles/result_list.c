#include "readers/consoles/result_list.h"

#include "base/hash.h"

/* Most searches are for a test that has just started. */
enum { RECENT = 2 };

void result_list_init(ResultList *list)
{
    *list = (ResultList){.items = g_array_new(FALSE, FALSE, sizeof(Result))};
}

void result_list_clear(ResultList *list)
{
    g_clear_pointer(&list->items, g_array_unref);
    g_clear_pointer(&list->index, g_hash_table_unref);
}

Result *result_list_add(ResultList *list, Result result)
{
    g_array_append_val(list->items, result);
    return result_list_last(list);
}

static gboolean is_named(const Result *result, Span suite, Span name)
{
    return result->name && span_equals(name, result->name) && span_equals(suite, result->suite);
}

static gpointer key_of(Span suite, Span name)
{
    guint64 seed = XXH3_64bits(suite.text, suite.length);
    return GSIZE_TO_POINTER((gsize)XXH3_64bits_withSeed(name.text, name.length, seed));
}

Result *result_list_find(ResultList *list, Span suite, Span name)
{
    guint older = result_list_length(list);
    for (guint tried = 0; older > 0 && tried < RECENT; tried++)
        if (is_named(result_list_at(list, --older), suite, name))
            return result_list_at(list, older);
    if (older == 0)
        return NULL;

    if (!list->index)
        list->index = g_hash_table_new(NULL, NULL);
    for (; list->indexed < older; list->indexed++) {
        const Result *result = result_list_at(list, list->indexed);
        g_hash_table_insert(list->index, key_of(span_of(result->suite), span_of(result->name)),
                            GUINT_TO_POINTER(list->indexed + 1));
    }
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(list->index, key_of(suite, name)));
    Result *result = found ? result_list_at(list, found - 1) : NULL;
    return result && is_named(result, suite, name) ? result : NULL;
}

Result *result_list_find_same(ResultList *list, const Result *other)
{
    return result_list_find(list, span_of(other->suite), span_of(other->name));
}

TestCounts result_list_counts(const ResultList *list)
{
    TestCounts counts = {0};
    for (guint i = 0; i < result_list_length(list); i++)
        if (result_list_at(list, i)->name)
            test_counts_add(&counts, result_list_at(list, i)->status, 1);
    return counts;
}

void result_list_move_to(ResultList *list, ResultSet *set)
{
    guint kept = 0;
    for (guint i = 0; i < result_list_length(list); i++)
        if (result_list_at(list, i)->name)
            *result_list_at(list, kept++) = *result_list_at(list, i);
    g_array_append_vals(set->results, list->items->data, kept);
    result_list_empty(list);
}

void result_list_empty(ResultList *list)
{
    g_array_set_size(list->items, 0);
    g_clear_pointer(&list->index, g_hash_table_unref);
    list->indexed = 0;
}

void result_follow(Result *later, const Result *failed)
{
    later->retries += failed->retries + 1;
    if (!later->message)
        later->message = failed->message;
}
