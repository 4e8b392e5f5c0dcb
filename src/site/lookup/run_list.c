/* All runs, newest first. */
#include "site/pages/pages.h"
#include "site/parts/tables.h"
#include "site/parts/values.h"

static void fill_run_list(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const History *history = page->site->history;
    data_text(data, "heading", "Runs");
    put_counted(data, "run_count", history->runs->len, "run");
    data_flag(data, "several_workflows", history->workflows->len > 1);
    put_runs(page, data, history->runs, slice->first, slice->count);
    put_pager(data, slice, "runs");
}

void plan_run_list(Site *site)
{
    static const PageKind kind = {"runs.html", "runs", fill_run_list};
    site_add_slices(site, &kind, "runs", "html", NULL, site->history->runs->len, RUNS_PER_FILE);
}
