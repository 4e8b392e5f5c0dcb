#include "store/kept_logs.h"

#include "model/clean.h"
#include "model/document.h"
#include "store/blob.h"

static void write_log(Store *store, gint64 record_id, const char *log)
{
    gsize size = strlen(log);
    g_autoptr(GByteArray) packed = blob_deflate(log, size);
    /* sqlar_uncompress takes bytes of the stated size for plain text, and zlib ignores a tail. */
    if (packed->len - 1 == size)
        g_byte_array_append(packed, (const guint8 *)"", 1);
    sql_run(store, "INSERT OR REPLACE INTO kept_log VALUES (?, ?, ?)", "iib", record_id,
            (gint64)size, packed);
}

void kept_logs_add(Store *store, const Redactor *redactor, gint64 record_id, const char *log)
{
    /* Hiding a short secret makes the text longer, which is no reason to cut it. */
    g_autofree char *clean = clean_text(redactor, log, (gsize)2 * KEPT_LOG_LIMIT);
    write_log(store, record_id, clean ? clean : log);
}

char *kept_logs_read(Store *store, gint64 record_id)
{
    sqlite3_stmt *query =
        sql_query(store, "SELECT packed, size FROM kept_log WHERE record_id = ?", "i", record_id);
    gsize length = 0;
    const guint8 *packed = blob_next(store, query, &length);
    gsize size = packed ? (gsize)sqlite3_column_int64(query, 1) : 0;
    char *log = packed ? (char *)blob_inflate(packed, length, &size) : NULL;
    sqlite3_reset(query);
    if (packed && !log)
        sql_fail_damaged(store, "a kept log is unreadable");
    return log;
}

static gint64 next_record(Store *store, gint64 first)
{
    return sql_integer(store, "SELECT min(record_id) FROM kept_log WHERE record_id >= ?", "i",
                       first);
}

void kept_logs_rewrite(Store *store, gint64 first_record_id,
                       char *(*edit)(const char *text, gpointer data), gpointer data)
{
    for (gint64 id = first_record_id; (id = next_record(store, id)); id++) {
        g_autofree char *log = kept_logs_read(store, id);
        g_autofree char *edited = log ? edit(log, data) : NULL;
        if (edited)
            write_log(store, id, edited);
    }
}

void kept_logs_expire(Store *store, const History *history, const Settings *settings)
{
    if (!next_record(store, 0))
        return;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; settings->keep_logs && i < history->jobs->len; i++) {
        const Job *job = history->jobs->pdata[i];
        if (!job->run->in_window || !status_is_failure(job->facts.status))
            continue;
        sqlite3_stmt *parts =
            sql_query(store, "SELECT record_id FROM part WHERE owner_id = ?", "i", job->id);
        while (sql_next(store, parts))
            g_hash_table_add(wanted, GSIZE_TO_POINTER(sqlite3_column_int64(parts, 0)));
    }
    for (gint64 id = 0; (id = next_record(store, id)); id++)
        if (!g_hash_table_contains(wanted, GSIZE_TO_POINTER(id)))
            sql_run(store, "DELETE FROM kept_log WHERE record_id = ?", "i", id);
}

static void uncompress_in_sql(sqlite3_context *context, G_GNUC_UNUSED int count,
                              sqlite3_value **values)
{
    const guint8 *packed = sqlite3_value_blob(values[0]);
    gsize size = (gsize)sqlite3_value_int64(values[1]);
    guint8 *plain = blob_inflate(packed, (gsize)sqlite3_value_bytes(values[0]), &size);
    if (plain)
        sqlite3_result_blob64(context, plain, size, g_free);
    else
        sqlite3_result_error(context, "a kept log is unreadable", -1);
}

void kept_logs_register(Store *store)
{
    /* The sqlite3 shell has a function of this name, so the view works there too. */
    sqlite3_create_function(sql_connection(store), "sqlar_uncompress", 2,
                            SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, NULL,
                            uncompress_in_sql, NULL, NULL);
}
