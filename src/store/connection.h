/* The inside of a Store, for store.c, sql.c and rows.c. */
#pragma once

#include "store/sql.h"

struct Store {
    sqlite3 *connection;
    char *path;
    GHashTable *statements; /* by the address of their SQL */
    GError *failure;
    gboolean wants_vacuum;
};

/* The statement kept under `key`, reset; NULL if there is none or the store has failed. */
sqlite3_stmt *sql_recall(Store *store, gconstpointer key);
sqlite3_stmt *sql_prepare(Store *store, gconstpointer key, const char *sql);

/* Takes note of a result code. Returns whether it was no error. */
gboolean sql_ok(Store *store, int code);

/* Finalizes every statement, as closing and VACUUM require. */
void sql_forget_statements(Store *store);
