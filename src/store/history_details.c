/* The parts of a history that are read when asked for. */
#include "store/history.h"

#include "base/order.h"
#include "model/mask.h"
#include "store/figures.h"
#include "store/history_cache.h"
#include "store/kept_logs.h"
#include "store/pack.h"
#include "store/sql.h"
#include "store/strings.h"

#define LOCK(history) \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(history)->cache->lock)

static const CatalogList *find_list(const History *history, JobCache *job)
{
    job->list = job->list ? job->list : catalog_list(history->cache->catalog, job->list_id);
    return job->list;
}

const JobResults *history_results(const History *history, const Job *job)
{
    static const TestList no_tests = {0};
    static const JobResults no_results = {&no_tests};
    if (!job->has_tests)
        return &no_results;
    JobCache *cached = job_cache(history->cache, job);
    if (g_atomic_int_get(&cached->decoded))
        return &cached->results;
    LOCK(history);
    if (cached->decoded)
        return &cached->results;
    const CatalogList *list = find_list(history, cached);
    g_autoptr(GArray) outcomes =
        catalog_read_outcomes(history->cache->catalog, job->result_set, list);
    Outcome *copy = g_memdup2(outcomes->data, outcomes->len * sizeof(Outcome));
    g_ptr_array_add(history->cache->blocks, copy);
    cached->results = (JobResults){&list->list, copy, outcomes->len};
    g_atomic_int_set(&cached->decoded, TRUE);
    return &cached->results;
}

gint test_list_find(const TestList *list, guint32 test)
{
    guint low = 0;
    for (guint high = list->count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (list->tests[middle] < test)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->count && list->tests[low] == test ? (gint)low : -1;
}

gboolean history_read_durations(const History *history, const Job *job, guint32 *milliseconds)
{
    LOCK(history);
    const CatalogList *list = find_list(history, job_cache(history->cache, job));
    gsize length = 0;
    const guint8 *stored = pack_find_durations(history->cache->store, job->result_set, &length);
    if (!stored)
        return FALSE;
    /* A copy lets other threads at the store while this one decodes. */
    g_autofree guint8 *packed = g_memdup2(stored, length);
    g_clear_pointer(&locker, g_mutex_locker_free);
    pack_decode_durations(packed, length, list->slots, list->list.count, milliseconds);
    return TRUE;
}

const char *history_message(const History *history, guint32 message)
{
    struct HistoryCache *cache = history->cache;
    LOCK(history);
    char *text = g_hash_table_lookup(cache->messages, GUINT_TO_POINTER(message));
    const char *stored = text ? NULL : catalog_read_message(cache->catalog, message);
    if (stored) {
        text = g_string_chunk_insert(cache->text, stored);
        g_hash_table_insert(cache->messages, GUINT_TO_POINTER(message), text);
    }
    return text;
}

/* Only the messages that came after the last save need to be read. */
static GArray *read_shapes(Store *store)
{
    gint64 last = sql_integer(store, "SELECT max(id) FROM message", ""), id = 0;
    GArray *shapes = g_array_new(FALSE, TRUE, sizeof(guint64));
    if (last < 0 || last >= G_MAXINT32 / (gint64)sizeof(guint64)) {
        sql_fail_damaged(store, "a message's id");
        last = 0;
    }
    g_array_set_size(shapes, (guint)last + 1);
    sqlite3_stmt *saved = sql_query(
        store, "SELECT message_id, shape FROM message_shape WHERE message_id BETWEEN 1 AND ?", "i",
        last);
    while (sql_next(store, saved)) {
        id = sqlite3_column_int64(saved, 0);
        g_array_index(shapes, guint64, id) = (guint64)sqlite3_column_int64(saved, 1);
    }
    g_autoptr(GString) scratch = g_string_new(NULL);
    sqlite3_stmt *fresh =
        sql_query(store, "SELECT id, text FROM message WHERE id > ? AND id <= ? AND text NOT NULL",
                  "ii", id, last);
    while (sql_next(store, fresh))
        g_array_index(shapes, guint64, sqlite3_column_int64(fresh, 0)) =
            message_shape(scratch, (const char *)sqlite3_column_text(fresh, 1));
    return shapes;
}

const GArray *history_message_shapes(const History *history)
{
    LOCK(history);
    if (!history->cache->shapes)
        history->cache->shapes = read_shapes(history->cache->store);
    return history->cache->shapes;
}

GArray *history_read_rows(const History *history, const RowType *type, const char *from, gint64 id)
{
    LOCK(history);
    return rows_select(history->cache->store, type, from, id, history->cache->text);
}

const char *history_job_url(const History *history, const Job *job)
{
    LOCK(history);
    Store *store = history->cache->store;
    return strings_read(store,
                        sql_integer(store, "SELECT url FROM job WHERE key = ?", "i", job->key),
                        job->facts.service_id, history->cache->text);
}

static int compare_steps(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Step *)a)->number, ((const Step *)b)->number);
}

GArray *history_read_steps(const History *history, const Job *job)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    if (!(job->holds & HOLDS_STEPS))
        return steps;
    LOCK(history);
    Store *store = history->cache->store;
    sqlite3_stmt *parts = sql_query(
        store, "SELECT record_id FROM part WHERE owner = ? AND uses & $HOLDS_STEPS ORDER BY rank",
        "i", job->key);
    while (sql_next(store, parts))
        figures_read(store, &record_details[DETAIL_STEPS], sqlite3_column_int64(parts, 0), steps);
    g_array_sort(steps, compare_steps);
    return steps;
}

gboolean history_has_metrics(const History *history)
{
    LOCK(history);
    return sql_integer(history->cache->store, "SELECT EXISTS (SELECT 1 FROM metric_figures)", "") !=
           0;
}

guint history_read_metrics(const History *history, const Job *job, GArray *written, GArray *printed)
{
    if (!(job->holds & HOLDS_METRICS))
        return 0;
    LOCK(history);
    Store *store = history->cache->store;
    sqlite3_stmt *parts =
        sql_query(store,
                  "SELECT record_id, kind = ? FROM part JOIN record ON id = record_id "
                  "WHERE owner = ? AND uses & $HOLDS_METRICS ORDER BY rank",
                  "di", RECORD_FIGURES, job->key);
    guint files = 0;
    for (; sql_next(store, parts); files++)
        figures_read(store, &record_details[DETAIL_METRICS], sqlite3_column_int64(parts, 0),
                     sqlite3_column_int(parts, 1) ? written : printed);
    return files;
}

/* Most jobs have few kinds of detail, and asking for the others need not wait for the store. */
static GArray *read_details(const History *history, Holds held, const RowType *type,
                            const char *from, gint64 owner)
{
    return held ? history_read_rows(history, type, from, owner)
                : g_array_new(FALSE, FALSE, (guint)type->size);
}

static GArray *read_annotations(const History *history, Holds holds, gint64 owner)
{
    return read_details(history, holds & HOLDS_ANNOTATIONS, &annotation_rows,
                        "owned_annotation WHERE owner = ? ORDER BY rank, position", owner);
}

GArray *history_read_annotations(const History *history, const Job *job)
{
    return read_annotations(history, job->holds, job->key);
}

GArray *history_read_run_annotations(const History *history, const Run *run)
{
    return read_annotations(history, run->holds, run->key);
}

GArray *history_read_environment(const History *history, const Job *job)
{
    /* The key of the table keeps each record's in order, which spares a sort. */
    return read_details(history, job->holds & HOLDS_ENVIRONMENT, &variable_rows,
                        "job_variable WHERE owner = ? ORDER BY rank", job->key);
}

GArray *history_read_excerpts(const History *history, const Job *job)
{
    return read_details(history, job->holds & HOLDS_EXCERPTS, &excerpt_rows,
                        "job_excerpt WHERE owner = ? ORDER BY rank, position", job->key);
}

#define READ_BESIDE_EXCERPTS(history, job, table) \
    read_details(history, (job)->holds &HOLDS_EXCERPTS, &table##_rows, \
                 "part JOIN " #table " USING (record_id) WHERE owner = ? AND " \
                 "uses & $HOLDS_EXCERPTS ORDER BY rank, position", \
                 (job)->key)

GArray *history_read_diagnostics(const History *history, const Job *job)
{
    return READ_BESIDE_EXCERPTS(history, job, diagnostic);
}

GArray *history_read_noise(const History *history, const Job *job)
{
    return READ_BESIDE_EXCERPTS(history, job, noise);
}

GArray *history_read_attachments(const History *history, const Job *job)
{
    return READ_BESIDE_EXCERPTS(history, job, attachment);
}

static gint64 find_kept_log(Store *store, const Job *job)
{
    return sql_integer(store,
                       "SELECT record_id FROM part JOIN kept_log USING (record_id) "
                       "WHERE owner = ? AND uses & $HOLDS_EXCERPTS ORDER BY rank",
                       "i", job->key);
}

gboolean history_has_kept_log(const History *history, const Job *job)
{
    if (!(job->holds & HOLDS_EXCERPTS))
        return FALSE;
    LOCK(history);
    return find_kept_log(history->cache->store, job) != 0;
}

char *history_read_kept_log(const History *history, const Job *job)
{
    LOCK(history);
    return kept_logs_read(history->cache->store, find_kept_log(history->cache->store, job));
}

GPtrArray *history_read_line_filters(const History *history, const Job *job)
{
    GPtrArray *filters = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    if (!job || !(job->holds & HOLDS_EXCERPTS))
        return filters;
    LOCK(history);
    Store *store = history->cache->store;
    sqlite3_stmt *parts =
        sql_query(store, "SELECT record_id FROM part WHERE owner = ? AND uses & $HOLDS_EXCERPTS",
                  "i", job->key);
    while (sql_next(store, parts)) {
        GByteArray *filter = kept_logs_read_filter(store, sqlite3_column_int64(parts, 0));
        if (filter)
            g_ptr_array_add(filters, filter);
    }
    return filters;
}

gboolean history_check(const History *history, GError **error)
{
    return store_check(history->cache->store, error);
}
