/* Is the default branch green, and if not, why? */
#include "site/pages/pages.h"
#include "site/parts/basis.h"
#include "site/parts/calendar.h"
#include "site/parts/failures.h"
#include "site/parts/figures.h"
#include "site/parts/links.h"
#include "site/parts/pulls.h"
#include "site/parts/red_jobs.h"
#include "site/parts/tables.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"
#include "store/account.h"

/* With its styles and scripts it stays under 100 KB. */
enum { SIZE_LIMIT = 30 * 1000 };
enum {
    INCIDENTS_SHOWN = 4,
    WORKFLOWS_SHOWN = 6,
    BRANCHES_SHOWN = 12,
    STRIP_LENGTH = 20,
    RANKING_SHOWN = 4,
    LATEST_SHOWN = 3
};

/* With fewer, an empty section asks for more runs rather than saying that all is well. */
enum { RUNS_FOR_TRENDS = 12 };

static void put_standing(const Page *page, Data *data, const GPtrArray *incidents)
{
    const Findings *findings = page->site->findings;
    Standing standing = findings->branches->standing;
    guint workflows = standing.red + standing.green + standing.undecided;
    data_child(data, "state", link_state(page, state_of_status(standing.status)));
    put_clipped(page, data, "status_reason", standing.reason, MESSAGE_SHOWN);
    data_flag(data, "is_red", standing.status == STATUS_FAILURE);
    data_flag(data, "is_green", standing.status == STATUS_SUCCESS);
    put_clipped(page, data, "default_branch", findings->branches->name, NAME_SHOWN);
    data_integer(data, "red_jobs", standing.red_jobs);
    put_counted(data, "jobs", standing.jobs, "job");
    data_flag(data, "several_jobs", standing.jobs > 1);
    put_counted(data, "workflow_count", workflows, "workflow");
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    data_integer(data, "red_workflows", standing.red);
    data_integer(data, "undecided", standing.undecided);
    put_counted(data, "open_incidents", count_open_incidents(incidents), "open incident");
    data_child(data, "newest", link_run(page, site_newest_run(page->site)));
    put_branch_basis(page, data, NULL);
    put_staleness(page, data);
}

static gint compare_worst_first(gconstpointer a, gconstpointer b)
{
    static const int ranks[] = {[STATUS_FAILURE] = 0, [STATUS_UNKNOWN] = 1, [STATUS_SUCCESS] = 2};
    return ranks[(*(const Branch *const *)a)->standing.status] -
           ranks[(*(const Branch *const *)b)->standing.status];
}

/* The headline is enough for one branch. A named one that has gone quiet is left out. */
static void put_branches(const Page *page, Data *data)
{
    const GPtrArray *all = page->site->findings->branches->all;
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    for (guint i = 0; all->len > 1 && i < all->len; i++) {
        const Branch *branch = all->pdata[i];
        const Standing *standing = &branch->standing;
        if (branch->is_default || standing->red + standing->green + standing->undecided)
            g_ptr_array_add(branches, all->pdata[i]);
    }
    g_ptr_array_sort(branches, compare_worst_first);
    Listing listing = put_listing(page, data, "branches", branches->len, BRANCHES_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, branch_row_new(page, branches->pdata[i]));
}

/* A green branch still has a story, if it failed lately. */
static void put_failed_runs(const Page *page, Data *data)
{
    const GPtrArray *runs = page->site->history->runs;
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    guint finished = 0;
    for (guint i = runs->len; i-- > 0;) {
        Run *run = runs->pdata[i];
        if (!run->in_window || !run->on_default_branch || run->next_attempt)
            continue;
        finished += status_is_failure(run->facts.status) || run->facts.status == STATUS_SUCCESS;
        if (status_is_failure(run->facts.status))
            g_ptr_array_add(failed, run);
    }
    put_counted(data, "finished_runs", finished, "run");
    Listing listing = put_listing(page, data, "failed_runs", failed->len, RANKING_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, run_row_new(page, failed->pdata[i]));
}

static void put_counts(const Page *page, Data *data)
{
    const Site *site = page->site;
    guint runs = site->history->runs->len, tests = site->history->tests->len;
    guint flakes = site->findings->flakes->len, disabled = site->trends->disabled->len;
    /* Finding none in a single run is no news. */
    put_count(data, "flake_count", flakes || runs > 1 ? (double)flakes : NAN);
    put_count(data, "disabled_count", disabled || (tests && runs > 1) ? (double)disabled : NAN);
    put_count(data, "test_count", tests ? (double)tests : NAN);
    data_flag(data, "one_test", tests == 1);
    data_flag(data, "single_run", runs == 1);
    data_flag(data, "young", runs < RUNS_FOR_TRENDS);

    put_counted(data, "damaged", account_count_damaged(site->history), "file");
}

static void fill_overview(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Site *site = page->site;
    put_markdown(page, data, "intro", site->settings->intro, 1);
    g_autoptr(GPtrArray) incidents = incidents_of(site->findings, NULL);
    put_standing(page, data, incidents);
    put_branches(page, data);
    put_incidents(page, data, "incidents", incidents, TRUE, INCIDENTS_SHOWN);
    put_incidents(page, data, "past_incidents", incidents, FALSE, LATEST_SHOWN);
    put_red_cells(page, data, NULL, RANKING_SHOWN);
    put_failed_runs(page, data);
    put_workflows(page, data, WORKFLOWS_SHOWN, STRIP_LENGTH);
    put_flakes(page, data, site->findings->flakes, RANKING_SHOWN);
    g_autoptr(GPtrArray) slower = changes_that_matter(site->trends, TRUE);
    put_changes(page, data, "slowdowns", slower, RANKING_SHOWN);
    put_moved_figures(page, data, "worse_figures", TENDENCY_WORSE, RANKING_SHOWN, FALSE);
    put_pulls(page, data, LATEST_SHOWN, FALSE);
    put_limit_warnings(page, data, NULL, 2);

    put_counts(page, data);
    put_counted(data, "pull_requests", site->history->pull_requests->len, "pull request");
    data_integer(data, "window", site->settings->window);
    Cost cost = total_cost(site->trends);
    put_cost(data, &cost);
    put_window_dates(page, data);
}

void plan_overview(Site *site)
{
    static const PageKind kind = {"overview.html", "overview", fill_overview, SIZE_LIMIT};
    site_add_file(site, &kind, "index.html", NULL);
}
