/* A thin layer over SQLite, for store/ alone. The first failure is remembered for store_check and
 * makes later statements do nothing, so callers need not test each one. All SQL may use the macros
 * of store/macros.h. */
#pragma once

#include <sqlite3.h>

#include "store/store.h"

/* Prepares `sql` once for each store (it must be a literal, or outlive the store) and binds the
 * arguments, one for each letter of `types`:
 *   i gint64   d int   n gint64, NULL if 0   f double, NULL if NAN   s text   b GByteArray *
 * Text and bytes must live until the statement is done. */
sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...);

/* Steps to the next row. At the end it resets the statement and returns FALSE. */
gboolean sql_next(Store *store, sqlite3_stmt *statement);

/* Runs a statement to its end, and returns the id of the last row inserted. */
gint64 sql_run(Store *store, const char *sql, const char *types, ...);

/* The first column of the first row; 0 where there is none. */
gint64 sql_integer(Store *store, const char *sql, const char *types, ...);

/* Runs statements that take no arguments. */
void sql_script(Store *store, const char *sql);

/* A copy in `text`, or NULL. */
const char *sql_column_text(sqlite3_stmt *statement, int column, GStringChunk *text);

/* An integer, as the key or the value of a hash table. */
static inline gpointer sql_column_key(sqlite3_stmt *statement, int column)
{
    return GSIZE_TO_POINTER(sqlite3_column_int64(statement, column));
}

/* Drops an index, and returns the statement that makes it again. No statement may be under way. */
char *sql_drop_index(Store *store, const char *name);

/* Marks the history as damaged, where its content makes no sense. */
void sql_fail_damaged(Store *store, const char *what);

sqlite3 *sql_connection(Store *store);

/* A number in the `meta` table; 0 where there is none. */
gint64 sql_meta(Store *store, const char *key);
void sql_set_meta(Store *store, const char *key, gint64 value);
