#include "store/kept_logs.h"

#include "base/dates.h"
#include "model/clean.h"
#include "store/blob.h"
#include "store/history.h"

enum { QUEUE_BYTES = 64 * 1024 * 1024, FEW_LOGS = 100 };

typedef struct {
    gint64 record_id;
    double started_at;
    const char *text;
} WaitingLog;

struct LogQueue {
    Store *store;
    const Redactor *redactor;
    const Settings *settings;
    GArray *logs; /* WaitingLog */
    GStringChunk *text;
    gsize bytes;
};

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

/* Nearly all filters of a long archive are dropped before the command ends. They wait outside the
 * history, so that they leave no empty pages in it. */
static void prepare_new_filters(Store *store)
{
    sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS new_filter "
                      "(record_id INTEGER PRIMARY KEY, packed BLOB)");
}

static void add_filter(Store *store, gint64 record_id, const GByteArray *filter)
{
    g_autoptr(GByteArray) packed = g_byte_array_append(blob_new(0), filter->data, filter->len);
    sql_run(store, "INSERT INTO temp.new_filter VALUES (?, ?)", "ib", record_id, packed);
}

GByteArray *kept_logs_read_filter(Store *store, gint64 record_id)
{
    sqlite3_stmt *query =
        sql_query(store, "SELECT packed FROM line_filter WHERE record_id = ?", "i", record_id);
    gsize length = 0;
    const guint8 *bits = blob_next(store, query, &length);
    return bits && length ? g_byte_array_append(g_byte_array_new(), bits, (guint)length) : NULL;
}

LogQueue *log_queue_new(Store *store, const Redactor *redactor, const Settings *settings)
{
    prepare_new_filters(store);
    LogQueue queue = {store, redactor, settings, g_array_new(FALSE, FALSE, sizeof(WaitingLog)),
                      g_string_chunk_new(KEPT_LOG_LIMIT)};
    return g_memdup2(&queue, sizeof queue);
}

void log_queue_free(LogQueue *queue)
{
    g_array_unref(queue->logs);
    g_string_chunk_free(queue->text);
    g_free(queue);
}

void log_queue_add(LogQueue *queue, gint64 record_id, const Record *record)
{
    if (record->line_filter && queue->settings->keep_logs)
        add_filter(queue->store, record_id, record->line_filter);
    if (!record->kept_log || !queue->settings->keep_logs)
        return;
    WaitingLog log = {record_id, record->job.started_at,
                      g_string_chunk_insert(queue->text, record->kept_log)};
    g_array_append_val(queue->logs, log);
    queue->bytes += strlen(log.text);
    if (queue->bytes > QUEUE_BYTES)
        log_queue_flush(queue);
}

/* A moment before which no job can be within the window, or NAN. Each project has its own window,
 * and a log's project is not known before placing, so this works only where there is just one. */
static double find_window_start(const LogQueue *queue)
{
    gint64 newest = sql_integer(
        queue->store,
        "SELECT iif(count(*) = 1 AND coalesce($TEXT(project) = ?, TRUE), newest, 0) FROM "
        "(SELECT run_project AS project, max(iif(run_service_id, run_started_at, 0)) AS newest "
        "FROM stated_run WHERE run_project NOT NULL GROUP BY 1)",
        "s", queue->settings->project);
    return newest ? (double)newest - (double)queue->settings->window * SECONDS_PER_DAY : NAN;
}

void log_queue_flush(LogQueue *queue)
{
    double window_start = queue->logs->len > FEW_LOGS ? find_window_start(queue) : NAN;
    for (guint i = 0; i < queue->logs->len; i++) {
        const WaitingLog *log = &g_array_index(queue->logs, WaitingLog, i);
        if (log->started_at < window_start)
            continue;
        /* Hiding a short secret makes the text longer, which is no reason to cut it. */
        g_autofree char *clean = clean_text(queue->redactor, log->text, (gsize)2 * KEPT_LOG_LIMIT);
        write_log(queue->store, log->record_id, clean ? clean : log->text);
    }
    g_array_set_size(queue->logs, 0);
    g_string_chunk_clear(queue->text);
    queue->bytes = 0;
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

static void want_records(Store *store, const Job *job)
{
    sql_run(store,
            "INSERT OR IGNORE INTO temp.wanted_record SELECT record_id FROM part WHERE owner = ?",
            "i", job->key);
}

void kept_logs_expire(Store *store, const History *history, const Settings *settings)
{
    prepare_new_filters(store);
    sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS wanted_record (id INTEGER PRIMARY KEY)");
    for (guint i = 0; settings->keep_logs && i < history->jobs->len; i++) {
        const Job *job = history->jobs->pdata[i];
        if (job->holds & HOLDS_EXCERPTS && status_is_failure(job->facts.status) &&
            job->run->in_window)
            want_records(store, job);
    }
    sql_script(store, "DELETE FROM kept_log WHERE record_id NOT IN temp.wanted_record;"
                      "DELETE FROM temp.wanted_record");
    gboolean has_filters =
        settings->keep_logs &&
        sql_integer(store, "SELECT 1 FROM line_filter UNION ALL SELECT 1 FROM temp.new_filter", "");
    for (guint i = 0; has_filters && i < history->series->len; i++) {
        const Job *pass = series_latest_logged_pass(history->series->pdata[i]);
        if (pass)
            want_records(store, pass);
    }
    sql_script(store, "DELETE FROM line_filter WHERE record_id NOT IN temp.wanted_record;"
                      "INSERT INTO line_filter SELECT * FROM temp.new_filter "
                      "WHERE record_id IN temp.wanted_record;"
                      "DELETE FROM temp.new_filter; DELETE FROM temp.wanted_record");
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
