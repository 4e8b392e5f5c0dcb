#include "findings/failures/periods.h"

#include "base/order.h"
#include "findings/project_links.h"
#include "findings/scope.h"
#include "model/repository.h"

char *runs_compare_url(const Run *before, const Run *after)
{
    const char *from = before ? before->facts.commit : NULL, *to = after->facts.commit;
    if (!commit_is_hash(from) || !commit_is_hash(to) || g_str_equal(from, to))
        return NULL;
    g_autofree char *range = g_strconcat(from, "...", to, NULL);
    return project_link(after->workflow->project, "compare", range);
}

void period_link(Period *period, GStringChunk *text)
{
    g_autofree char *link = runs_compare_url(period->last_good, period->first_bad);
    period->compare_url = link ? g_string_chunk_insert_const(text, link) : NULL;
}

int period_compare(const Period *a, const Period *b)
{
    if (a->is_open != b->is_open)
        return a->is_open ? -1 : 1;
    return ORDER(b->first_bad->index, a->first_bad->index);
}

static int compare_series(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Series *const *)a)->index, (*(const Series *const *)b)->index);
}

void series_tidy(GPtrArray *series, const GPtrArray *others)
{
    g_ptr_array_sort(series, compare_series);
    guint kept = 0;
    for (guint i = 0; i < series->len; i++)
        if ((!kept || series->pdata[kept - 1] != series->pdata[i]) &&
            !(others && g_ptr_array_find((GPtrArray *)others, series->pdata[i], NULL)))
            series->pdata[kept++] = series->pdata[i];
    g_ptr_array_set_size(series, (gint)kept);
}

Scope series_scope(const GPtrArray *failing, const GPtrArray *spared)
{
    g_autofree ScopeCell *cells = g_new(ScopeCell, failing->len + spared->len);
    for (guint i = 0; i < failing->len; i++)
        cells[i] = (ScopeCell){failing->pdata[i], 1, 1};
    for (guint i = 0; i < spared->len; i++)
        cells[failing->len + i] = (ScopeCell){spared->pdata[i], 0, 1};
    return scope_find(cells, failing->len + spared->len, SCOPE_CERTAIN);
}
