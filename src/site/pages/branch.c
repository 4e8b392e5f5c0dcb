/* How one branch stands, where the site has several: named ones, or those of several projects. */
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/basis.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/red_jobs.h"
#include "site/parts/values.h"

enum { ROWS_SHOWN = 100 };

static void put_states(const Page *page, Data *data, const Branch *branch)
{
    g_autoptr(GPtrArray) states = workflow_states(page->site->findings, branch);
    Listing listing = put_listing(page, data, "workflows", states->len, ROWS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const WorkflowState *state = states->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "workflow", link_workflow(page, state->workflow));
        data_child(item, "state", link_state(page, state_of_status(state->status)));
        put_owned(item, "sentence", sentence_state(state));
        data_child(item, "latest", link_run(page, state->run));
    }
}

static void fill_branch(Page *page, Data *data, gconstpointer subject)
{
    const Branch *branch = subject;
    data_text(data, "heading", clip(page->arena, branch_name(branch), NAME_SHOWN));
    data_text(data, "place", data_find(link_branch(page, branch), "name")->text);
    data_child(data, "own", branch_row_new(page, branch));
    data_flag(data, "several_workflows", branch->workflows->len > 1);
    put_branch_basis(page, data, branch);
    put_staleness(page, data);
    put_states(page, data, branch);
    g_autoptr(GPtrArray) incidents = incidents_of(page->site->findings, branch);
    put_incidents(page, data, "incidents", incidents, TRUE, ROWS_SHOWN);
    put_incidents(page, data, "past_incidents", incidents, FALSE, ROWS_SHOWN);
    put_red_cells(page, data, branch, ROWS_SHOWN);
}

Data *branch_row_new(const Page *page, const Branch *branch)
{
    Data *row = data_new_map(page->arena);
    g_autoptr(GPtrArray) incidents = incidents_of(page->site->findings, branch);
    data_child(row, "branch", link_branch(page, branch));
    data_child(row, "state", link_state(page, state_of_status(branch->standing.status)));
    put_clipped(page, row, "status_reason", branch->standing.reason, MESSAGE_SHOWN);
    put_counted(row, "open_incidents", count_open_incidents(incidents), "open incident");
    data_text(row, "badge",
              site_page_of(page->site, branch) ? branch_badge_path(page->arena, branch) : NULL);
    return row;
}

static void fill_branch_list(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const GPtrArray *all = page->site->findings->branches->all;
    data_text(data, "heading", "Branches");
    Listing listing = put_listing(page, data, "branches", all->len, BRANCH_PAGE_LIMIT);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, branch_row_new(page, all->pdata[i]));
}

void plan_branch_pages(Site *site)
{
    static const PageKind kind = {"branch.html", "overview", fill_branch};
    static const PageKind list = {"branches.html", "overview", fill_branch_list};
    const GPtrArray *all = site->findings->branches->all;
    for (guint i = 0; all->len > 1 && i < MIN(all->len, BRANCH_PAGE_LIMIT); i++)
        site_add_page(site, &kind, "branches", ((const Branch *)all->pdata[i])->id, all->pdata[i]);
    if (all->len > 1)
        site_add_file(site, &list, "branches.html", NULL);
}
