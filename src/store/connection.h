/* The inside of a Store, for the files of store/ that keep something in it. */
#pragma once

#include "store/sql.h"

enum { APPLICATION_ID = 0x63696461 /* "cida" */ };

struct Store {
    sqlite3 *connection;
    char *path;
    GHashTable *statements; /* by the address of their SQL */
    char *(*expand_macros)(const char *sql);
    sqlite3 *checker; /* open until the file has been found sound */
    GThread *check;
    GError *failure;
    gboolean is_detached, wants_sweep, wants_vacuum;
    gint64 last_record; /* the last id that was given out; 0 before the first */

    GHashTable *string_columns; /* by the key of a statement, a bit for each STRING_ID */
    struct {
        gint64 id;
        guint64 hash;
    } last_inner;            /* the last RowType.inner that was inserted */
    struct Strings *strings; /* NULL until they are needed */
    GHashTable *labels;      /* the lists that figures.c has read, by id */
    GHashTable *label_ids;   /* the ids of those that it has written, by hash */
    GStringChunk *text;      /* of strings and labels */
};

/* The statement kept under `key`, reset; NULL if there is none or the store has failed. */
sqlite3_stmt *sql_recall(Store *store, gconstpointer key);
sqlite3_stmt *sql_prepare(Store *store, gconstpointer key, const char *sql);

/* Takes note of a result code. Returns whether it was no error. */
gboolean sql_ok(Store *store, int code);

/* Finalizes every statement, as closing and VACUUM require. */
void sql_forget_statements(Store *store);
