/* Runs a user's SQL, which can read the history and do nothing else. */
#pragma once

#include "store/store.h"

typedef enum { QUERY_NULL, QUERY_NUMBER, QUERY_TEXT } QueryType;

typedef struct {
    QueryType kind;
    const char
        *text; /* "" for NULL, and hexadecimal for a blob; valid until the next is asked for */
} QueryValue;

typedef struct Query Query;

/* Fails unless `sql` is one statement that only reads. */
Query *query_new(Store *store, const char *sql, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

int query_column_count(const Query *query);
const char *query_column_name(const Query *query, int column);

/* FALSE at the end, and on failure. */
gboolean query_next(Query *query, GError **error);
QueryValue query_value(Query *query, int column);
