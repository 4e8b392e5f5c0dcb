#include "store/catalog.h"

#include "base/hash.h"
#include "base/pairs.h"
#include "store/blob.h"
#include "store/pack.h"

#define NO_INDEX G_MAXUINT32

static int compare_suites(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Each test's id under the rank of its suite, in that order. Few suites hold many tests, so this
 * spares most comparisons of text. */
static GArray *order_by_suite(const TestNames *names)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 id = 1; id < names->tests->len; id++) {
        const TestName *test = test_names_at(names, id);
        if (test->suite && test->suite != test[-1].suite)
            g_hash_table_add(ranks, (char *)test->suite);
    }
    guint count = 0;
    g_autofree gpointer *suites = g_hash_table_get_keys_as_array(ranks, &count);
    qsort(suites, count, sizeof *suites, compare_suites);
    for (guint i = 0; i < count; i++)
        g_hash_table_insert(ranks, suites[i], GUINT_TO_POINTER(i + 1));

    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(Pair), names->tests->len);
    for (Pair pair = {0, 1}; pair.value < names->tests->len; pair.value++) {
        const TestName *test = test_names_at(names, pair.value);
        if (test->suite != test[-1].suite)
            pair.key = test->suite ? GPOINTER_TO_UINT(g_hash_table_lookup(ranks, test->suite)) : 0;
        if (test->name)
            g_array_append_val(order, pair);
    }
    pairs_sort((Pair *)(void *)order->data, order->len);
    return order;
}

static int compare_names(const void *a, const void *b, void *names)
{
    return strcmp(test_names_at(names, ((const Pair *)a)->value)->name,
                  test_names_at(names, ((const Pair *)b)->value)->name);
}

static void add_suite(Catalog *catalog, Pair *ids, guint count)
{
    g_qsort_with_data(ids, (gint)count, sizeof *ids, compare_names, catalog->names);
    const char *suite = test_names_at(catalog->names, ids[0].value)->suite;
    gint64 last_id = 0;
    for (guint i = 0; i < count; i++) {
        const TestName *stored = test_names_at(catalog->names, ids[i].value);
        Test test = {suite, stored->name, hash_to_id(test_name_hash(*stored))};
        /* An alias can make two names one. */
        if (i == 0 || test.id != last_id)
            g_array_append_val(catalog->tests, test);
        last_id = test.id;
        g_array_index(catalog->index_of, guint32, ids[i].value) = catalog->tests->len - 1;
    }
}

static const char *keep_column(TestNames *names, sqlite3_stmt *query, int column)
{
    char *text = g_strdup((const char *)sqlite3_column_text(query, column));
    g_ptr_array_add(names->blocks, text);
    return text;
}

/* Adds each alias as one more name, and takes the names of its tests away. Returns a Pair of each
 * such test's id and its alias's. Appends the ids of the aliases of changing names to `changing`.
 */
static GArray *apply_aliases(Store *store, TestNames *names, GArray *changing)
{
    GArray *aliased = g_array_new(FALSE, FALSE, sizeof(Pair));
    guint stored = names->tests->len;
    sqlite3_stmt *query = sql_query(
        store, "SELECT tests, suite, name, is_changing FROM test_alias WHERE name NOT NULL", "");
    gsize length = 0;
    for (const guint8 *at; (at = blob_next(store, query, &length));) {
        Pair pair = {0, names->tests->len};
        for (const guint8 *end = at + length; at && at < end;) {
            pair.key += varint_take(&at, end);
            if (pair.key >= stored)
                break;
            test_names_at(names, pair.key)->name = NULL;
            g_array_append_val(aliased, pair);
        }
        TestName alias = {keep_column(names, query, 1), keep_column(names, query, 2)};
        g_array_append_val(names->tests, alias);
        if (sqlite3_column_int(query, 3))
            g_array_append_val(changing, pair.value);
    }
    return aliased;
}

Catalog *catalog_new(Store *store)
{
    Catalog *catalog = g_new(Catalog, 1);
    TestNames *names = test_names_load(store);
    g_autoptr(GArray) changing = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) aliased = apply_aliases(store, names, changing);
    *catalog =
        (Catalog){store, g_array_new(FALSE, FALSE, sizeof(Test)),
                  g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), names->tests->len),
                  g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free), names};
    guint32 *index_of = (guint32 *)(void *)catalog->index_of->data;
    for (guint id = 0; id < names->tests->len; id++)
        index_of[id] = NO_INDEX;
    g_autoptr(GArray) order = order_by_suite(names);
    Pair *ids = (Pair *)(void *)order->data;
    for (guint start = 0, end = 0; start < order->len; start = end) {
        while (end < order->len && ids[end].key == ids[start].key)
            end++;
        add_suite(catalog, ids + start, end - start);
    }
    for (guint i = 0; i < aliased->len; i++)
        index_of[g_array_index(aliased, Pair, i).key] =
            index_of[g_array_index(aliased, Pair, i).value];
    for (guint i = 0; i < changing->len; i++)
        g_array_index(catalog->tests, Test, index_of[g_array_index(changing, guint32, i)])
            .is_changing = TRUE;
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    g_array_unref(catalog->tests);
    g_array_unref(catalog->index_of);
    g_hash_table_unref(catalog->lists);
    test_names_free(catalog->names);
    g_free(catalog);
}

static CatalogList *read_list(Catalog *catalog, gint64 list_id)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (list_id)
        pack_read_list(catalog->store, list_id, ids);
    guint count = ids->len;
    g_autofree Pair *pairs = g_new(Pair, count + 1);
    for (guint i = 0; i < count; i++) {
        guint32 id = g_array_index(ids, guint32, i);
        if (id >= catalog->index_of->len ||
            g_array_index(catalog->index_of, guint32, id) == NO_INDEX) {
            sql_fail_damaged(catalog->store, "a test has no name");
            count = 0;
            break;
        }
        pairs[i] = (Pair){g_array_index(catalog->index_of, guint32, id), i};
    }
    pairs_sort(pairs, count);

    CatalogList *list = g_malloc(sizeof(CatalogList) + 3 * (gsize)count * sizeof(guint32));
    guint32 *tests = (guint32 *)(list + 1);
    *list = (CatalogList){{tests, count}, tests + count, tests + 2 * (gsize)count};
    for (guint i = 0; i < count; i++) {
        tests[i] = pairs[i].key;
        list->sources[i] = pairs[i].value;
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
    return ORDER(((const Outcome *)a)->position, ((const Outcome *)b)->position);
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
