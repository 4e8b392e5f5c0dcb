#include "store/catalog.h"

#include "base/hash.h"
#include "store/pack.h"

typedef struct {
    Test test;
    guint32 stored_id;
} StoredTest;

static int compare_tests(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Test *a = a_pointer;
    const Test *b = b_pointer;
    int order = a->suite == b->suite ? 0 : g_strcmp0(a->suite, b->suite);
    return order ? order : strcmp(a->name, b->name);
}

static GArray *read_tests(Catalog *catalog, guint32 *highest_id)
{
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(StoredTest));
    const char *suite = NULL;
    sqlite3_stmt *query =
        sql_query(catalog->store, "SELECT id, hash, suite, coalesce(name, '') FROM test", "");
    while (sql_next(catalog->store, query)) {
        if (g_strcmp0(suite, (const char *)sqlite3_column_text(query, 2)) != 0)
            suite = sql_column_text(query, 2, catalog->text);
        StoredTest test = {{suite, sql_column_text(query, 3, catalog->text),
                            hash_to_id((guint64)sqlite3_column_int64(query, 1))},
                           (guint32)sqlite3_column_int64(query, 0)};
        *highest_id = MAX(*highest_id, test.stored_id);
        g_array_append_val(tests, test);
    }
    g_array_sort(tests, compare_tests);
    return tests;
}

Catalog *catalog_new(Store *store)
{
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){store, g_array_new(FALSE, FALSE, sizeof(Test)),
                         g_array_new(FALSE, TRUE, sizeof(guint32)),
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                         g_string_chunk_new(64 * 1024)};
    guint32 highest_id = 0;
    g_autoptr(GArray) stored = read_tests(catalog, &highest_id);
    g_array_set_size(catalog->index_of, stored->len ? highest_id + 1 : 0);
    for (guint i = 0; i < stored->len; i++) {
        const StoredTest *test = &g_array_index(stored, StoredTest, i);
        /* Hiding a secret can make two names one. */
        if (i == 0 || compare_tests(test - 1, test) != 0)
            g_array_append_val(catalog->tests, test->test);
        g_array_index(catalog->index_of, guint32, test->stored_id) = catalog->tests->len - 1;
    }
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_array_unref(catalog->tests);
    g_array_unref(catalog->index_of);
    g_hash_table_unref(catalog->lists);
    g_string_chunk_free(catalog->text);
    g_free(catalog);
}

static int compare_pairs(const void *a, const void *b)
{
    return COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

static CatalogList *read_list(Catalog *catalog, gint64 list_id)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (list_id)
        pack_read_list(catalog->store, list_id, ids);
    guint count = ids->len;
    if (count && g_array_index(ids, guint32, count - 1) >= catalog->index_of->len) {
        sql_fail_damaged(catalog->store, "a test has no name");
        count = 0;
    }
    g_autofree guint64 *pairs = g_new(guint64, count + 1);
    for (guint i = 0; i < count; i++) {
        guint32 id = MIN(g_array_index(ids, guint32, i), catalog->index_of->len - 1);
        pairs[i] = (guint64)g_array_index(catalog->index_of, guint32, id) << 32 | i;
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);

    CatalogList *list = g_malloc(sizeof(CatalogList) + 3 * (gsize)count * sizeof(guint32));
    guint32 *tests = (guint32 *)(list + 1);
    *list = (CatalogList){{tests, count}, tests + count, tests + 2 * (gsize)count};
    for (guint i = 0; i < count; i++) {
        tests[i] = (guint32)(pairs[i] >> 32);
        list->sources[i] = (guint32)pairs[i];
        list->slots[list->sources[i]] = i;
    }
    return list;
}

const CatalogList *catalog_list(Catalog *catalog, gint64 list_id)
{
    CatalogList *list = g_hash_table_lookup(catalog->lists, &list_id);
    if (!list) {
        list = read_list(catalog, list_id);
        g_hash_table_insert(catalog->lists, g_memdup2(&list_id, sizeof list_id), list);
    }
    return list;
}

static int compare_outcomes(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Outcome *)a)->position, ((const Outcome *)b)->position);
}

GArray *catalog_read_outcomes(Catalog *catalog, gint64 set_id, const CatalogList *list)
{
    GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    pack_read_outcomes(catalog->store, set_id, list->list.count, outcomes);
    for (guint i = 0; i < outcomes->len; i++) {
        Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        outcome->position = list->slots[outcome->position];
        outcome->test = list->list.tests[outcome->position];
    }
    g_array_sort(outcomes, compare_outcomes);
    return outcomes;
}

const char *catalog_read_message(Catalog *catalog, guint32 id)
{
    sqlite3_stmt *query =
        id ? sql_query(catalog->store, "SELECT text FROM message WHERE id = ?", "i", (gint64)id)
           : NULL;
    return sql_next(catalog->store, query) ? (const char *)sqlite3_column_text(query, 0) : NULL;
}
