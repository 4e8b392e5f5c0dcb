#include "store/job_reports.h"

#include "store/history_cache.h"
#include "store/pack.h"
#include "store/strings.h"

static const char *keep_column(struct HistoryCache *cache, sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return g_string_chunk_insert_const(cache->text, text ? text : "");
}

GArray *history_read_reports(const History *history, const Job *job)
{
    struct HistoryCache *cache = history->cache;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    GArray *reports = g_array_new(FALSE, FALSE, sizeof(JobReport));
    /* A file that describes several jobs is placed in none, so the job's own set is added. */
    sqlite3_stmt *query = sql_query(
        cache->store,
        "SELECT result_set.format, path, list_id FROM result_set "
        "JOIN record ON record.id = record_id JOIN source ON source.id = source_id "
        "WHERE result_set.id IN ("
        "    SELECT ? UNION SELECT result_set.id FROM placement CROSS JOIN record USING (source_id)"
        "    CROSS JOIN result_set ON record_id = record.id WHERE run_key = ? AND job_key = ?) "
        "ORDER BY from_console, path, result_set.format",
        "iii", job->result_set, job->run->key, job->key);
    while (sql_next(cache->store, query)) {
        JobReport report = {keep_column(cache, query, 0), keep_column(cache, query, 1),
                            &catalog_list(cache->catalog, sqlite3_column_int64(query, 2))->list};
        g_array_append_val(reports, report);
    }
    return reports;
}

const char *history_read_test_file(const History *history, const Job *job, guint position)
{
    struct HistoryCache *cache = history->cache;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    const CatalogList *list = catalog_list(cache->catalog, job_cache(cache, job)->list_id);
    g_autoptr(GArray) locations = pack_read_locations(
        cache->store, sql_integer(cache->store, "SELECT locations_id FROM result_set WHERE id = ?",
                                  "i", job->result_set));
    guint packed = position < list->list.count ? list->sources[position] : G_MAXUINT;
    return packed < locations->len
               ? strings_text(cache->store, g_array_index(locations, Location, packed).file)
               : NULL;
}
