/* All runs, newest first. The search takes its runs from the same data. */
#include "site/lookup/lookup.h"
#include "site/lookup/paged_list.h"
#include "site/parts/tables.h"
#include "site/parts/values.h"

enum { RUNS_PER_FILE = 1000, FIXED_COLUMNS = 5 };

static void put_context(const History *history, Data *data)
{
    put_counted(data, "run_count", history->runs->len, "run");
    gboolean has_workflows = history->workflows->len > 1, has_branches = FALSE, has_commits = FALSE;
    for (guint i = history->runs->len; i-- > 0 && !(has_branches && has_commits);) {
        const RunFacts *facts = &((const Run *)history->runs->pdata[i])->facts;
        has_branches |= facts->branch || facts->pull_request;
        has_commits |= facts->commit != NULL;
    }
    data_flag(data, "several_workflows", has_workflows);
    data_flag(data, "lacks_branches", !has_branches);
    data_flag(data, "lacks_commits", !has_commits);
    data_integer(data, "column_count", FIXED_COLUMNS + has_workflows + has_branches + has_commits);
}

static void fill_data(Page *page, Data *data, const Slice *slice)
{
    const GPtrArray *runs = page->site->history->runs;
    put_context(page->site->history, data);
    data_map(data, "runs"); /* a script puts the items of one page beside this */
    Data *rows = data_list(data, "rows");
    for (guint i = 0; i < slice->count; i++) {
        const Run *run = runs->pdata[runs->len - 1 - slice->first - i];
        Data *row = run_row_new(page, run);
        data_text(row, "whole_commit", run->facts.commit);
        put_url(row, "url", run->facts.url);
        data_child(rows, NULL, row);
    }
}

static void fill_page(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const History *history = page->site->history;
    data_text(data, "heading", "Runs");
    put_context(history, data);
    put_list_page(page, data, slice, history->runs->len);

    Data *items = slice->count ? data_list(data_map(data, "runs"), "items") : NULL;
    for (guint i = 0; i < slice->count; i++) {
        const Run *run = history->runs->pdata[history->runs->len - 1 - slice->first - i];
        add_grouped_row(items, run_row_new(page, run), "run", "day");
    }
}

void plan_run_list(Site *site, DataFiles *files)
{
    static const PageKind kind = {"runs.html", "runs", fill_page};
    static const PagedList list = {"runs", .page_size = 50, .rows_without_scripts = 1000};
    guint count = site->history->runs->len;
    data_files_add(site, files, "runs", fill_data, NULL, count, RUNS_PER_FILE);
    plan_list_pages(site, &kind, &list, count);
}
