#include "store/query.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "store/kept_logs.h"
#include "store/results_table.h"
#include "store/sql.h"

struct Query {
    Store *store;
    sqlite3_stmt *statement;
    GString *scratch;
};

static gboolean fail_with_sqlite(Store *store, GError **error)
{
    int code = sqlite3_errcode(sql_connection(store));
    const char *cause = sqlite3_errmsg(sql_connection(store));
    if (code == SQLITE_CORRUPT)
        sql_fail_damaged(store, cause);
    return store_check(store, error) &&
           error_fail(error, "%s. `cidash query --help` lists the views and their columns.", cause);
}

static gboolean is_blank(sqlite3 *connection, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    gboolean blank =
        sqlite3_prepare_v2(connection, sql, -1, &statement, NULL) == SQLITE_OK && !statement;
    sqlite3_finalize(statement);
    return blank;
}

Query *query_new(Store *store, const char *sql, GError **error)
{
    sqlite3 *connection = sql_connection(store);
    results_table_register(store);
    kept_logs_register(store);
    sql_script(store, "PRAGMA query_only = ON");
    /* SQLite counts ATTACH and VACUUM INTO as reading, though they can make files. */
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);

    g_autoptr(Query) query = g_new(Query, 1);
    *query = (Query){store, NULL, g_string_new(NULL)};
    const char *rest = NULL;
    if (sqlite3_prepare_v2(connection, sql, -1, &query->statement, &rest) != SQLITE_OK)
        fail_with_sqlite(store, error);
    else if (!query->statement || !is_blank(connection, rest))
        error_raise(error, ERROR_USAGE, "give one SQL statement, such as \"SELECT * FROM runs\".");
    else if (!sqlite3_stmt_readonly(query->statement) || !sqlite3_column_count(query->statement))
        error_fail(error, "`query` only reads. To drop runs, use `cidash prune`.");
    else
        return g_steal_pointer(&query);
    return NULL;
}

void query_free(Query *query)
{
    sqlite3_finalize(query->statement);
    g_string_free(query->scratch, TRUE);
    g_free(query);
}

int query_column_count(const Query *query)
{
    return sqlite3_column_count(query->statement);
}

const char *query_column_name(const Query *query, int column)
{
    return sqlite3_column_name(query->statement, column);
}

gboolean query_next(Query *query, GError **error)
{
    int code = sqlite3_step(query->statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        return fail_with_sqlite(query->store, error);
    return store_check(query->store, error) && code == SQLITE_ROW;
}

QueryValue query_value(Query *query, int column)
{
    sqlite3_stmt *row = query->statement;
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL ||
        (type == SQLITE_FLOAT && !isfinite(sqlite3_column_double(row, column))))
        return (QueryValue){QUERY_NULL, ""};
    const guchar *text = sqlite3_column_text(row, column);
    if (type != SQLITE_BLOB)
        return (QueryValue){type == SQLITE_TEXT ? QUERY_TEXT : QUERY_NUMBER, (const char *)text};
    g_string_truncate(query->scratch, 0);
    for (int i = 0; i < sqlite3_column_bytes(row, column); i++)
        g_string_append_printf(query->scratch, "%02x", text[i]);
    return (QueryValue){QUERY_TEXT, query->scratch->str};
}
