#include "store/upgrade.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "store/connection.h"
#include "store/derived.h"
#include "store/program.h"
#include "store/rows.h"
#include "store/strings.h"

/* By the format that each leaves. A format whose successor only adds tables or columns has none. */
static const Migration *const migrations[FORMAT_VERSION] = {[1] = &from_format_1};

static const char kept_script[] = "src/store/schema.sql";
static const char *const derived_scripts[] = {"src/store/derived.sql", "src/store/findings.sql",
                                              "src/store/trends.sql", "src/store/figures.sql",
                                              "src/store/triage.sql"};

gint64 upgrade_format_version(Store *store)
{
    return sql_integer(store, "PRAGMA user_version", "");
}

gboolean upgrade_is_needed(Store *store)
{
    return upgrade_format_version(store) != FORMAT_VERSION ||
           sql_meta(store, "program") != program_fingerprint;
}

/* The first column of each row. The statements end before the caller changes the schema. */
static GPtrArray *collect(Store *store, sqlite3_stmt *query)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    while (sql_next(store, query))
        g_ptr_array_add(texts, g_strdup((const char *)sqlite3_column_text(query, 0)));
    sql_forget_statements(store);
    return texts;
}

/* Runs the statements that a query writes. */
static void run_each(Store *store, sqlite3_stmt *query)
{
    g_autoptr(GPtrArray) statements = collect(store, query);
    for (guint i = 0; i < statements->len; i++)
        sql_script(store, statements->pdata[i]);
}

/* Notes the tables, views and indexes that a script defines, in the order of the script. */
static void list_wanted(Store *store, const char *script, gboolean kept)
{
    Match match;
    for (const char *rest = embedded_find(script)->text;
         FIND("^CREATE (?:UNIQUE )?(TABLE|VIEW|INDEX) (\\w+)[^;]*", rest, &match);
         rest = span_end(match.groups[0])) {
        g_autofree char *sql = span_dup(match.groups[0]);
        g_autofree char *type = span_dup(match.groups[1]);
        g_autofree char *name = span_dup(match.groups[2]);
        sql_run(store, "INSERT INTO wanted VALUES (?, lower(?), ?, ?)", "ssds", name, type, kept,
                sql);
    }
}

/* A user's table or view may have a name that cidash needs from now on, such as `metrics`. It gets
 * "user_" before its name. The same happens to an index, when it is made again. */
static void rename_namesakes(Store *store)
{
    run_each(store,
             sql_query(store,
                       "SELECT iif(type = 'table', printf('ALTER TABLE %s RENAME TO user_%s', "
                       "name, name), printf('DROP %s %s; %s', type, name, substr(sql, 1, "
                       "start - 1) || 'user_' || substr(sql, start))) "
                       "FROM (SELECT *, instr(substr(sql, 13), name) + 12 AS start "
                       "FROM main.sqlite_schema) WHERE type <> 'trigger' "
                       "AND lower(name) IN (SELECT name FROM wanted) "
                       "AND name NOT IN (SELECT name FROM own_object) ORDER BY type = 'table'",
                       ""));
}

/* store_string(value, is_service_id) makes a STRING_ID of what may still be text. */
static void store_string(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    if (sqlite3_value_type(values[0]) != SQLITE_TEXT) {
        sqlite3_result_value(context, values[0]);
        return;
    }
    const char *text = (const char *)sqlite3_value_text(values[0]);
    gint64 number = sqlite3_value_int(values[1]) ? strings_encode_number(text) : 0;
    sqlite3_result_int64(context, number ? number : strings_add(sqlite3_user_data(context), text));
}

/* Copies the columns that the old definition and the new one share. */
static void redefine_table(Store *store, const char *name)
{
    run_each(store, sql_query(store,
                              "SELECT printf('ALTER TABLE %s RENAME TO cidash_outgoing; %s', name, "
                              "sql) FROM wanted WHERE name = ?",
                              "s", name));
    run_each(store,
             sql_query(store,
                       "SELECT printf('INSERT INTO %s (%s) SELECT %s FROM cidash_outgoing; "
                       "DROP TABLE cidash_outgoing', ?1, group_concat(name), group_concat("
                       "iif(type = 'STRING_ID', printf('store_string(%s, %d)', name, "
                       "name LIKE '%service_id'), name))) "
                       "FROM pragma_table_info(?1) "
                       "WHERE name IN (SELECT name FROM pragma_table_info('cidash_outgoing'))",
                       "s", name));
}

static void create_missing(Store *store, const char *type)
{
    run_each(store, sql_query(store,
                              "SELECT sql FROM wanted WHERE kept AND type = ? AND name NOT IN "
                              "(SELECT name FROM main.sqlite_schema) ORDER BY rowid",
                              "s", type));
}

static void follow_schema(Store *store)
{
    create_missing(store, "table");
    sqlite3_create_function(store->connection, "store_string", 2, SQLITE_UTF8, store, store_string,
                            NULL, NULL);
    g_autoptr(GPtrArray) changed =
        collect(store, sql_query(store,
                                 "SELECT name FROM wanted JOIN main.sqlite_schema AS present "
                                 "USING (name, type) WHERE kept AND type = 'table' AND "
                                 "wanted.sql <> present.sql",
                                 ""));
    for (guint i = 0; i < changed->len; i++)
        redefine_table(store, changed->pdata[i]);
    create_missing(store, "index");
}

/* Drops what cidash made, but for the kept objects that are still wanted. */
static void drop_own(Store *store, gboolean kept)
{
    run_each(store, sql_query(store,
                              "SELECT printf('DROP %s IF EXISTS %s', type, name) FROM own_object "
                              "WHERE kept = ? AND NOT (kept AND name IN "
                              "(SELECT name FROM wanted WHERE kept))",
                              "d", kept));
}

static void note_own(Store *store)
{
    sql_script(
        store,
        "DELETE FROM own_object; INSERT INTO own_object SELECT name, type, kept FROM wanted");
}

static void replace_objects(Store *store, gint64 version)
{
    for (gint64 from = MAX(version, 1); from < FORMAT_VERSION; from++)
        if (migrations[from] && migrations[from]->before)
            migrations[from]->before(store);
    rename_namesakes(store);
    /* Indexes and triggers go with their table, so the user's are made again at the end. */
    g_autoptr(GPtrArray) attached = collect(
        store, sql_query(store,
                         "SELECT sql FROM main.sqlite_schema WHERE type IN ('index', 'trigger') "
                         "AND sql NOT NULL AND name NOT IN (SELECT name FROM own_object)",
                         ""));
    drop_own(store, FALSE);
    follow_schema(store);
    for (gint64 from = MAX(version, 1); from < FORMAT_VERSION; from++)
        if (migrations[from] && migrations[from]->after)
            migrations[from]->after(store);
    drop_own(store, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(derived_scripts); i++)
        sql_script(store, embedded_find(derived_scripts[i])->text);
    /* It is no error that one is still there, or that its column has gone. */
    for (guint i = 0; i < attached->len && !store->failure; i++) {
        int code = sqlite3_exec(store->connection, attached->pdata[i], NULL, NULL, NULL);
        if (code != SQLITE_ERROR)
            sql_ok(store, code);
    }
}

void upgrade_run(Store *store)
{
    gint64 version = upgrade_format_version(store);
    sql_forget_statements(store);
    rows_forget_texts(store);
    /* In the legacy way, renaming a table leaves the views that mention it as they are. */
    sql_script(store, "PRAGMA legacy_alter_table = ON;"
                      "CREATE TEMP TABLE wanted (name, type, kept, sql)");
    list_wanted(store, kept_script, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(derived_scripts); i++)
        list_wanted(store, derived_scripts[i], FALSE);
    if (!version) {
        follow_schema(store);
        note_own(store);
        version = FORMAT_VERSION;
    } else {
        derived_want_sweep(store);
    }
    replace_objects(store, version);
    note_own(store);

    g_autofree char *end =
        g_strdup_printf("DROP TABLE wanted; PRAGMA application_id = %d; PRAGMA user_version = %d",
                        APPLICATION_ID, FORMAT_VERSION);
    sql_script(store, end);
    sql_set_meta(store, "program", program_fingerprint);
    derived_mark_stale(store);
    derived_want_all_placed(store);
    if (version != FORMAT_VERSION)
        derived_want_vacuum(store);
}
