#include "store/test_files.h"

#include "base/hash.h"
#include "store/history_cache.h"
#include "store/pack.h"
#include "store/strings.h"

static void add_files(struct HistoryCache *cache, const Job *job, const char **files)
{
    gint64 id = sql_integer(cache->store, "SELECT locations_id FROM result_set WHERE id = ?", "i",
                            job->result_set);
    if (!id)
        return;
    const CatalogList *list = catalog_list(cache->catalog, job_cache(cache, job)->list_id);
    g_autoptr(GArray) locations = pack_read_locations(cache->store, id);
    for (guint i = 0; i < MIN(locations->len, list->list.count); i++) {
        const char **file = &files[list->list.tests[list->slots[i]]];
        if (!*file)
            *file = strings_text(cache->store, g_array_index(locations, Location, i).file);
    }
}

const char **history_read_test_files(const History *history)
{
    struct HistoryCache *cache = history->cache;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    const char **files = g_new0(const char *, history->tests->len + 1);
    if (!sql_integer(cache->store, "SELECT EXISTS (SELECT 1 FROM location_list)", ""))
        return files;
    /* A job that has the tests of a later one in its series has nothing to add. */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = history->jobs->len; i-- > 0;) {
        const Job *job = history->jobs->pdata[i];
        guint64 key = hash_number(job->series->index, job_cache(cache, job)->list_id);
        if (job->has_tests && g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
            add_files(cache, job, files);
    }
    return files;
}
