/* What a History keeps to itself, for history.c and history_details.c. */
#pragma once

#include "store/catalog.h"
#include "store/rows.h"

/* What is needed to read a job's results. */
typedef struct {
    gint64 list_id;
    const CatalogList *list;
    JobResults results;
    gint decoded;
} JobCache;

struct HistoryCache {
    Store *store;
    GMutex lock; /* over the store, and all below */
    Catalog *catalog;
    GStringChunk *text;
    GHashTable *messages;
    GArray *shapes; /* NULL until they are asked for */
    JobCache *jobs; /* NULL if no job has tests; use job_cache */
    JobCache no_tests;
    GPtrArray *blocks; /* memory to free with the history */
};

static inline JobCache *job_cache(struct HistoryCache *cache, const Job *job)
{
    return job->has_tests ? &cache->jobs[job->index] : &cache->no_tests;
}

/* rows_select, under the lock and with the history's text. */
GArray *history_read_rows(const History *history, const RowType *type, const char *from, gint64 id);
