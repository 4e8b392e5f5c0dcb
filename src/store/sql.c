#include "base/error.h"
#include "store/connection.h"

#define RESTORE_ADVICE \
    "It was left as it is. Restore a copy, or move it aside and ingest the logs again."

static void note_failure(Store *store, int code)
{
    const char *cause = sqlite3_errmsg(store->connection);
    GError **error = &store->failure;
    switch (code & 0xff) {
    case SQLITE_NOTADB:
        error_fail(error, "%s is not a cidash history. Name another file with --db.", store->path);
        break;
    case SQLITE_CORRUPT:
        sql_fail_damaged(store, cause);
        break;
    case SQLITE_BUSY:
        error_fail(error, "%s is still in use by another program. Try again when that has ended.",
                   store->path);
        break;
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
        error_fail(error,
                   "%s: %s. Nothing in it has changed. Check that its folder exists, is "
                   "writable and has free space.",
                   store->path, cause);
        break;
    default:
        error_fail(error, "%s: %s", store->path, cause);
    }
}

gboolean sql_ok(Store *store, int code)
{
    gboolean ok = code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE;
    if (!ok && !store->failure)
        note_failure(store, code);
    return ok;
}

void sql_fail_damaged(Store *store, const char *what)
{
    if (!store->failure)
        error_fail(&store->failure, "%s is damaged (%s). " RESTORE_ADVICE, store->path, what);
}

sqlite3_stmt *sql_recall(Store *store, gconstpointer key)
{
    sqlite3_stmt *statement = store->failure ? NULL : g_hash_table_lookup(store->statements, key);
    sqlite3_reset(statement);
    return statement;
}

sqlite3_stmt *sql_prepare(Store *store, gconstpointer key, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    g_autofree char *expanded = store->expand_macros(sql);
    if (!store->failure &&
        sql_ok(store, sqlite3_prepare_v2(store->connection, expanded, -1, &statement, NULL)))
        g_hash_table_insert(store->statements, (gpointer)key, statement);
    return statement;
}

void sql_forget_statements(Store *store)
{
    GHashTableIter iterator;
    gpointer statement = NULL;
    for (g_hash_table_iter_init(&iterator, store->statements);
         g_hash_table_iter_next(&iterator, NULL, &statement); g_hash_table_iter_remove(&iterator))
        sqlite3_finalize(statement);
}

static int bind_integer(sqlite3_stmt *statement, int index, gint64 number, gboolean zero_is_null)
{
    return !number && zero_is_null ? sqlite3_bind_null(statement, index)
                                   : sqlite3_bind_int64(statement, index, number);
}

static int bind_bytes(sqlite3_stmt *statement, int index, const GByteArray *bytes)
{
    return sqlite3_bind_blob64(statement, index, bytes->data, bytes->len, NULL);
}

static sqlite3_stmt *bind_all(Store *store, const char *sql, const char *types, va_list arguments)
{
    sqlite3_stmt *statement = sql_recall(store, sql);
    statement = statement ? statement : sql_prepare(store, sql, sql);
    for (int index = 1; statement && *types; index++, types++) {
        int code = SQLITE_OK;
        if (*types == 'd')
            code = sqlite3_bind_int(statement, index, va_arg(arguments, int));
        else if (*types == 'f') /* SQLite itself takes NAN for NULL */
            code = sqlite3_bind_double(statement, index, va_arg(arguments, double));
        else if (*types == 's')
            code = sqlite3_bind_text(statement, index, va_arg(arguments, const char *), -1, NULL);
        else if (*types == 'b')
            code = bind_bytes(statement, index, va_arg(arguments, const GByteArray *));
        else
            code = bind_integer(statement, index, va_arg(arguments, gint64), *types == 'n');
        statement = sql_ok(store, code) ? statement : NULL;
    }
    return statement;
}

sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = bind_all(store, sql, types, arguments);
    va_end(arguments);
    return statement;
}

gboolean sql_next(Store *store, sqlite3_stmt *statement)
{
    if (!statement)
        return FALSE;
    int code = store->failure ? SQLITE_DONE : sqlite3_step(statement);
    if (code == SQLITE_ROW)
        return TRUE;
    sql_ok(store, code);
    sqlite3_reset(statement);
    return FALSE;
}

gint64 sql_run(Store *store, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = bind_all(store, sql, types, arguments);
    va_end(arguments);
    while (sql_next(store, statement))
        continue;
    return sqlite3_last_insert_rowid(store->connection);
}

gint64 sql_integer(Store *store, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = bind_all(store, sql, types, arguments);
    va_end(arguments);
    gint64 value = sql_next(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return value;
}

void sql_script(Store *store, const char *sql)
{
    g_autofree char *expanded = store->expand_macros(sql);
    if (!store->failure)
        sql_ok(store, sqlite3_exec(store->connection, expanded, NULL, NULL, NULL));
}

const char *sql_column_text(sqlite3_stmt *statement, int column, GStringChunk *text)
{
    const char *value = (const char *)sqlite3_column_text(statement, column);
    return value ? g_string_chunk_insert(text, value) : NULL;
}

char *sql_drop_index(Store *store, const char *name)
{
    sqlite3_stmt *query =
        sql_query(store, "SELECT sql FROM sqlite_schema WHERE name = ?", "s", name);
    char *definition =
        g_strdup(sql_next(store, query) ? (const char *)sqlite3_column_text(query, 0) : "");
    g_autofree char *drop = g_strconcat("DROP INDEX IF EXISTS ", name, NULL);
    sql_forget_statements(store);
    sql_script(store, drop);
    return definition;
}

sqlite3 *sql_connection(Store *store)
{
    return store->connection;
}

gint64 sql_meta(Store *store, const char *key)
{
    return sql_integer(store, "SELECT value FROM meta WHERE key = ?", "s", key);
}

void sql_set_meta(Store *store, const char *key, gint64 value)
{
    if (sql_meta(store, key) != value)
        sql_run(store, "INSERT OR REPLACE INTO meta VALUES (?, ?)", "si", key, value);
}
