#include "store/test_aliases.h"

#include "model/aliases.h"
#include "placing/changing_names.h"
#include "store/blob.h"
#include "store/test_names.h"

/* One name, and the stored tests that go by it. */
typedef struct {
    TestName name;
    gboolean is_changing;
    GByteArray *tests; /* as in the table */
    guint32 last_test;
} Alias;

static void alias_free(gpointer alias)
{
    g_byte_array_unref(((Alias *)alias)->tests);
    g_free(alias);
}

static void add_test(GHashTable *aliases, TestName name, gboolean is_changing, guint32 test)
{
    gpointer key = GSIZE_TO_POINTER(test_name_hash(name));
    Alias *alias = g_hash_table_lookup(aliases, key);
    if (!alias) {
        alias = g_memdup2(&(Alias){name, .tests = blob_new(0)}, sizeof(Alias));
        g_hash_table_insert(aliases, key, alias);
    }
    guint8 bytes[LONGEST_VARINT];
    g_byte_array_append(alias->tests, bytes,
                        (guint)(varint_put(bytes, test - alias->last_test) - bytes));
    alias->last_test = test;
    alias->is_changing |= is_changing;
}

static void add_jobs(Store *store, ChangingNames *changing)
{
    sqlite3_stmt *jobs = sql_query(store,
                                   "SELECT lineage, list_id FROM job JOIN run ON run.key = run_key "
                                   "JOIN result_set ON result_set.id = set_id ORDER BY job.key",
                                   "");
    while (changing_names_are_possible(changing) && sql_next(store, jobs))
        changing_names_add_job(changing, sqlite3_column_int64(jobs, 0),
                               sqlite3_column_int64(jobs, 1));
}

static void write_aliases(Store *store, GHashTable *aliases)
{
    sql_script(store, "DELETE FROM test_alias; DELETE FROM failed_alias");
    GHashTableIter iterator;
    gpointer key = NULL, value = NULL;
    for (g_hash_table_iter_init(&iterator, aliases);
         g_hash_table_iter_next(&iterator, &key, &value);) {
        const Alias *alias = value;
        sql_run(store, "INSERT INTO test_alias VALUES (?, ?, ?, ?, ?)", "ibssd",
                (gint64)GPOINTER_TO_SIZE(key), alias->tests, alias->name.suite, alias->name.name,
                alias->is_changing);
    }
}

void test_aliases_update(Store *store, const Settings *settings, const ResultSource *results)
{
    g_autoptr(TestNames) names = test_names_load(store);
    guint count = names->tests->len;
    g_autoptr(ChangingNames) changing = changing_names_new(count, results);
    for (guint32 id = 1; id < count; id++)
        if (test_names_at(names, id)->name)
            changing_names_add_test(changing, id, test_names_at(names, id)->suite,
                                    test_names_at(names, id)->name);
    sqlite3_stmt *failed = sql_query(store, "SELECT id FROM test", "");
    while (sql_next(store, failed))
        changing_names_add_failure(changing, (guint32)sqlite3_column_int64(failed, 0));
    add_jobs(store, changing);

    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_autoptr(GHashTable) aliases = g_hash_table_new_full(NULL, NULL, NULL, alias_free);
    for (guint32 id = 1; id < count; id++) {
        TestName *test = test_names_at(names, id);
        gboolean is_changing = changing_names_find(changing, id, &test->suite, &test->name);
        if ((test->name && *settings->aliases &&
             alias_test(settings, &test->suite, &test->name, text)) ||
            is_changing)
            add_test(aliases, *test, is_changing, id);
        else
            test->name = NULL;
    }
    write_aliases(store, aliases);
    while (g_hash_table_size(aliases) && sql_next(store, failed)) {
        gint64 id = sqlite3_column_int64(failed, 0);
        if (test_names_at(names, (guint32)id)->name)
            sql_run(store, "INSERT INTO failed_alias VALUES (?, ?)", "ii", id,
                    (gint64)test_name_hash(*test_names_at(names, (guint32)id)));
    }
}
