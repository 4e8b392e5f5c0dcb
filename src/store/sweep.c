#include "store/sweep.h"

#include "store/connection.h"
#include "store/pack.h"
#include "store/test_names.h"

static void sweep_tests(Store *store)
{
    sql_script(store, "DELETE FROM test_list WHERE id NOT IN (SELECT list_id FROM result_set);"
                      "DELETE FROM test WHERE id NOT IN (SELECT test_id FROM failed_result)");
    g_autoptr(TestNames) names = test_names_load(store);
    g_autofree gboolean *used = g_new0(gboolean, names->tests->len);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint32));
    sqlite3_stmt *lists = sql_query(store, "SELECT id FROM test_list", "");
    while (sql_next(store, lists)) {
        pack_read_list(store, sqlite3_column_int64(lists, 0), g_array_set_size(tests, 0));
        for (guint i = 0; i < tests->len; i++)
            used[MIN(g_array_index(tests, guint32, i), names->tests->len - 1)] = TRUE;
    }
    for (guint32 id = 1; id < names->tests->len; id++)
        if (!used[id])
            test_names_at(names, id)->name = NULL;
    test_names_replace(store, names);
}

/* Packed values hide the ids that they use from SQL, so those are listed in the table `used`. */
static void note_use(Store *store, GHashTable *used, guint32 id)
{
    if (g_hash_table_add(used, GUINT_TO_POINTER(id)))
        sql_run(store, "INSERT INTO temp.used VALUES (?)", "i", (gint64)id);
}

static void sweep_messages(Store *store)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    sqlite3_stmt *sets = sql_query(
        store,
        "SELECT result_set.id, count FROM result_set JOIN test_list ON test_list.id = list_id", "");
    while (sql_next(store, sets)) {
        pack_read_outcomes(store, sqlite3_column_int64(sets, 0), (guint)sqlite3_column_int(sets, 1),
                           g_array_set_size(outcomes, 0));
        for (guint i = 0; i < outcomes->len; i++)
            note_use(store, used, g_array_index(outcomes, Outcome, i).message);
    }
    sql_script(store, "DELETE FROM message WHERE id NOT IN temp.used; DELETE FROM temp.used");
}

static void sweep_labels(Store *store)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (const Detail *detail = record_details; detail->type; detail++)
        if (detail->figures_table)
            g_string_append_printf(sql,
                                   "INSERT OR IGNORE INTO temp.used SELECT list_id FROM %s;"
                                   "DELETE FROM %s WHERE list_id NOT IN temp.used;",
                                   detail->figures_table, detail->type->table);
    sql_script(store, sql->str);
    sql_script(store, "DELETE FROM label_list WHERE id NOT IN temp.used; DELETE FROM temp.used");
}

static void sweep_strings(Store *store)
{
    sql_script(store, "DELETE FROM location_list WHERE id NOT IN "
                      "(SELECT locations_id FROM result_set WHERE locations_id NOT NULL)");
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *lists = sql_query(store, "SELECT id FROM location_list", "");
    while (sql_next(store, lists)) {
        g_autoptr(GArray) locations = pack_read_locations(store, sqlite3_column_int64(lists, 0));
        for (guint i = 0; i < locations->len; i++)
            note_use(store, used, g_array_index(locations, Location, i).file);
    }
    g_autoptr(GString) sql = g_string_new(NULL);
    sqlite3_stmt *columns = sql_query(
        store,
        "SELECT printf('INSERT OR IGNORE INTO temp.used SELECT %s FROM %s WHERE %s > 0;', "
        "info.name, own.name, info.name) FROM own_object AS own, pragma_table_info(own.name) AS "
        "info WHERE own.type = 'table' AND info.type = 'STRING_ID'",
        "");
    while (sql_next(store, columns))
        g_string_append(sql, (const char *)sqlite3_column_text(columns, 0));
    sql_script(store, sql->str);
    sql_script(store, "DELETE FROM string WHERE id NOT IN temp.used; DELETE FROM temp.used");
}

void sweep_run(Store *store)
{
    sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS used (id INTEGER PRIMARY KEY)");
    sweep_tests(store);
    sweep_messages(store);
    sweep_labels(store);
    sql_script(store, "DELETE FROM stated_run WHERE id NOT IN "
                      "(SELECT stated_run_id FROM record WHERE source_id NOT NULL)");
    sweep_strings(store);
    sql_script(store,
               "DELETE FROM commit_range WHERE head NOT IN (SELECT text FROM string);"
               "DELETE FROM range_commit WHERE range_id NOT IN (SELECT id FROM commit_range)");
    rows_forget_texts(store);
}
