#include "findings/timeline/shards.h"

#include "base/hash.h"
#include "store/history.h"

enum { MOST_AXES = 16 };
static const double MOST_OVERLAP = 0.1; /* setup tests may run in every shard */

static guint64 hash_without_axis(const Series *series, guint left_out)
{
    guint64 hash = hash_text(left_out, series->family);
    for (guint i = 0; i < series->axis_count; i++)
        hash = hash_text(hash_text(hash, series->axes[i].axis),
                         i == left_out ? NULL : series->axes[i].value);
    return hash;
}

static const Job *latest_with_tests(const Series *series, guint *position)
{
    while (*position > 0) {
        const Job *job = series->jobs->pdata[--*position];
        if (job->has_tests && job->tests.passed)
            return job;
    }
    return NULL;
}

/* Finds the latest run in which both series ran tests. */
static gboolean find_common_run(const Series *a, const Series *b, const Job *jobs[2])
{
    guint positions[2] = {a->jobs->len, b->jobs->len};
    jobs[0] = latest_with_tests(a, &positions[0]);
    jobs[1] = latest_with_tests(b, &positions[1]);
    while (jobs[0] && jobs[1] && jobs[0]->run != jobs[1]->run) {
        guint later = jobs[1]->run->index > jobs[0]->run->index;
        jobs[later] = latest_with_tests(later ? b : a, &positions[later]);
    }
    return jobs[0] && jobs[1];
}

/* `cursor` follows `position` through the outcomes. */
static gboolean was_skipped(const JobResults *results, guint position, guint *cursor)
{
    while (*cursor < results->outcome_count && results->outcomes[*cursor].position < position)
        ++*cursor;
    return *cursor < results->outcome_count && results->outcomes[*cursor].position == position &&
           results->outcomes[*cursor].status == RESULT_SKIPPED;
}

static gboolean are_shards(const History *history, const Series *first, const Series *second,
                           gboolean *skips_others)
{
    const Job *jobs[2];
    if (!find_common_run(first, second, jobs) || jobs[0]->has_unnamed || jobs[1]->has_unnamed)
        return FALSE;
    const JobResults *a = history_results(history, jobs[0]), *b = history_results(history, jobs[1]);
    double allowed = MOST_OVERLAP * (double)MIN(jobs[0]->tests.passed, jobs[1]->tests.passed);
    guint named_by_both = 0, run_by_both = 0, cursors[2] = {0};
    for (guint i = 0, k = 0; i < a->list->count && k < b->list->count && run_by_both <= allowed;) {
        guint32 left = a->list->tests[i], right = b->list->tests[k];
        if (left == right) {
            named_by_both++;
            run_by_both += !was_skipped(a, i, &cursors[0]) && !was_skipped(b, k, &cursors[1]);
        }
        i += left <= right;
        k += right <= left;
    }
    *skips_others = named_by_both > run_by_both;
    return run_by_both <= allowed;
}

ShardGroup *shards_find(const History *history, const Workflow *workflow)
{
    const GPtrArray *all = workflow->series;
    ShardGroup *groups = g_new0(ShardGroup, all->len);
    /* The latest series that has each combination of all axes but one. */
    g_autoptr(GHashTable) neighbours = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        groups[i].first = i;
        for (guint axis = 0; axis < MIN(series->axis_count, MOST_AXES); axis++) {
            gpointer key = GSIZE_TO_POINTER(hash_without_axis(series, axis));
            const Series *neighbour = g_hash_table_lookup(neighbours, key);
            gboolean skips_others;
            if (neighbour && groups[i].first == i &&
                are_shards(history, neighbour, series, &skips_others))
                groups[i] = (ShardGroup){groups[series_position(neighbour)].first, skips_others};
            g_hash_table_insert(neighbours, key, (gpointer)series);
        }
    }
    return groups;
}
