#include "findings/trends/reach.h"

#include "base/order.h"
#include "findings/scope.h"

ReachBuilder reach_begin(void)
{
    return (ReachBuilder){g_array_new(FALSE, FALSE, sizeof(ScopeCell)), g_ptr_array_new()};
}

void reach_hit(ReachBuilder *builder, const Lane *lane, const Job *job)
{
    ScopeCell cell = {lane->cell, 1, 1};
    g_array_append_val(builder->cells, cell);
    g_ptr_array_add(builder->series, job->series);
}

void reach_miss(ReachBuilder *builder, const Lane *lane)
{
    ScopeCell cell = {lane->cell, 0, 1};
    g_array_append_val(builder->cells, cell);
}

static int compare_series(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Series *const *)a)->index, (*(const Series *const *)b)->index);
}

Reach reach_end(ReachBuilder *builder)
{
    g_autoptr(GArray) cells = builder->cells;
    g_ptr_array_sort(builder->series, compare_series);
    return (Reach){builder->series,
                   scope_find((ScopeCell *)cells->data, cells->len, SCOPE_CERTAIN)};
}
