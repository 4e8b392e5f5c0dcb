/* The parts of a history that are read when asked for. */
#include "store/history.h"

#include "store/history_cache.h"
#include "store/pack.h"

#define LOCK(history) g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(history)->cache->lock)

static const CatalogList *find_list(const History *history, JobCache *job)
{
    job->list = job->list ? job->list : catalog_list(history->cache->catalog, job->list_id);
    return job->list;
}

const JobResults *history_results(const History *history, const Job *job)
{
    JobCache *cached = &history->cache->jobs[job->index];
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
    const CatalogList *list = find_list(history, &history->cache->jobs[job->index]);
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

static GArray *read_rows(const History *history, const RowType *type, const char *from, gint64 id)
{
    LOCK(history);
    return rows_select(history->cache->store, type, from, id, history->cache->text);
}

GArray *history_read_steps(const History *history, const Job *job)
{
    return read_rows(history, &step_rows,
                     "job_step WHERE owner_id = ? ORDER BY number, rank, position", job->id);
}

static GArray *read_annotations(const History *history, gint64 owner)
{
    return read_rows(history, &annotation_rows,
                     "owned_annotation WHERE owner_id = ? ORDER BY rank, position", owner);
}

GArray *history_read_annotations(const History *history, const Job *job)
{
    return read_annotations(history, job->id);
}

GArray *history_read_run_annotations(const History *history, const Run *run)
{
    return read_annotations(history, run->id);
}

GArray *history_read_diagnostics(const History *history, const Job *job)
{
    return read_rows(history, &diagnostic_rows,
                     "part JOIN diagnostic USING (record_id) WHERE owner_id = ? AND uses & 8 ORDER "
                     "BY rank, position",
                     job->id);
}

GArray *history_read_environment(const History *history, const Job *job)
{
    return read_rows(history, &variable_rows,
                     "job_variable WHERE owner_id = ? ORDER BY position, key", job->id);
}

GArray *history_read_excerpts(const History *history, const Job *job)
{
    return read_rows(history, &excerpt_rows,
                     "job_excerpt WHERE owner_id = ? ORDER BY rank, position", job->id);
}

GArray *history_read_noise(const History *history, const Job *job)
{
    return read_rows(
        history, &noise_rows,
        "part JOIN noise USING (record_id) WHERE owner_id = ? AND uses & 8 ORDER BY rank, position",
        job->id);
}

GArray *history_read_sources(const History *history)
{
    static const Field fields[] = {FIELD(SourceInfo, path, "path", NAME),
                                   FIELD(SourceInfo, format, "format", NAME),
                                   FIELD(SourceInfo, status, "status", NAME),
                                   FIELD(SourceInfo, message, "message", NAME),
                                   {0}};
    static const RowType type = {"sources", "", sizeof(SourceInfo), fields};
    return read_rows(history, &type, "sources", 0);
}
