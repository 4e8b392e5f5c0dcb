#include "findings/failures/periods.h"

#include "base/text.h"
#include "findings/failures/index.h"
#include "findings/failures/timeline.h"
#include "findings/scope.h"

static gboolean is_hash(const char *commit)
{
    return commit && strlen(commit) >= 7 && !commit[strspn(commit, "0123456789abcdefABCDEF")];
}

void period_link(Findings *findings, Period *period)
{
    const char *url = period->first_bad->workflow->project->url;
    const char *good = period->last_good ? period->last_good->facts.commit : NULL;
    const char *bad = period->first_bad->facts.commit;
    period->compare_url = NULL;
    if (url && text_is_web_url(url) && is_hash(good) && is_hash(bad) && !g_str_equal(good, bad)) {
        g_autofree char *link = g_strdup_printf("%s/compare/%s...%s", url, good, bad);
        period->compare_url = g_string_chunk_insert_const(findings->index->text, link);
    }
}

int period_compare(const Period *a, const Period *b)
{
    if (a->is_open != b->is_open)
        return a->is_open ? -1 : 1;
    return ORDER(b->first_bad->index, a->first_bad->index);
}

Scope period_scope(const Findings *findings, const Period *period, guint32 test,
                   const GPtrArray *failing, const GPtrArray *others)
{
    g_autoptr(GArray) cells = g_array_sized_new(FALSE, FALSE, sizeof(ScopeCell), others->len);
    g_autoptr(GHashTable) lanes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < failing->len; i++) {
        ScopeCell cell = {failing->pdata[i], 1, 1};
        g_array_append_val(cells, cell);
        g_hash_table_add(lanes, GUINT_TO_POINTER(timeline_lane(findings, cell.series)));
    }
    for (guint i = 0; i < others->len; i++) {
        ScopeCell cell = {others->pdata[i], 0, 1};
        gpointer lane = GUINT_TO_POINTER(timeline_lane(findings, cell.series));
        if ((test == NO_TEST ? !g_ptr_array_find((GPtrArray *)failing, cell.series, NULL)
                             : !g_hash_table_contains(lanes, lane)) &&
            timeline_find_pass(findings, cell.series, test, run_moment(period->first_bad) - 1,
                               run_moment(period->last_bad) + 1, EARLIEST) != MOMENT_NEVER)
            g_array_append_val(cells, cell);
    }
    return scope_find((void *)cells->data, cells->len, SCOPE_CERTAIN);
}

/* They are all in one array, which is in that order. */
static int compare_failures(gconstpointer a, gconstpointer b)
{
    return ORDER(*(const Failure *const *)a, *(const Failure *const *)b);
}

void failures_sort(GPtrArray *failures)
{
    g_ptr_array_sort(failures, compare_failures);
}

guint failures_run_count(const GPtrArray *failures)
{
    guint count = 0;
    const Run *last = NULL;
    for (guint i = 0; i < failures->len; i++) {
        const Run *run = ((const Failure *)failures->pdata[i])->job->run->first_attempt;
        count += run != last;
        last = run;
    }
    return count;
}

static int compare_series(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Series *const *)a)->index, (*(const Series *const *)b)->index);
}

GPtrArray *failures_series(const GPtrArray *failures)
{
    GPtrArray *series = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < failures->len; i++) {
        Series *one = ((const Failure *)failures->pdata[i])->job->series;
        if (g_hash_table_add(seen, one))
            g_ptr_array_add(series, one);
    }
    g_ptr_array_sort(series, compare_series);
    return series;
}
