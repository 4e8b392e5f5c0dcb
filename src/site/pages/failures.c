/* What is broken now, what was, and which errors come up most. */
#include "site/parts/failures.h"
#include "site/pages/pages.h"
#include "site/parts/links.h"
#include "site/parts/red_jobs.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"

enum { OPEN_SHOWN = 100, ROWS_SHOWN = 200, OUTAGES_SHOWN = 50 };

static void put_groups(const Page *page, Data *data)
{
    const GPtrArray *groups = page->site->findings->groups;
    Listing listing = put_listing(page, data, "groups", groups->len, ROWS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const FailureGroup *group = groups->pdata[i];
        const Failure *last = group->failures->pdata[group->failures->len - 1];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "error", link_group(page, group));
        data_child(item, "test",
                   link_subject(page, last->test, last->job->series->name, last->job));
        put_count(item, "failure_count", group->failures->len);
        put_count(item, "test_count", group->test_count);
        put_count(item, "run_count", group->run_count);
        data_child(item, "last", link_job(page, last->job));
        put_issue(page, item, last->issue, FALSE);
    }
}

static void put_notes(const Page *page, Data *data)
{
    const GPtrArray *issues = page->site->findings->issues;
    Listing listing = put_listing(page, data, "notes", issues->len, OPEN_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const KnownIssue *issue = issues->pdata[i];
        Data *item = data_map(listing.items, NULL);
        put_issue(page, item, issue, TRUE);
        put_counted(item, "matches", issue->failure_count, "failure");
        put_clipped(page, item, "problem", issue->problem ? issue->problem : issue->oddity,
                    LINE_SHOWN);
    }
}

static void fill_failures(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Findings *findings = page->site->findings;
    data_text(data, "heading", "Failures");
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    put_incidents(page, data, "incidents", findings->incidents, TRUE, OPEN_SHOWN);
    put_incidents(page, data, "past_incidents", findings->incidents, FALSE, ROWS_SHOWN);
    put_counted(data, "open_incidents", count_open_incidents(findings->incidents), "open incident");
    put_counted(data, "red_jobs", findings->branches->standing.red_jobs, "red job");
    put_counted(data, "group_count", findings->groups->len, "different error");
    put_red_cells(page, data, NULL, ROWS_SHOWN);
    put_groups(page, data);
    put_outage_list(page, data, findings->outages, OUTAGES_SHOWN);
    put_waivers(page, data);
    put_notes(page, data);
}

void plan_failures_page(Site *site)
{
    static const PageKind kind = {"failures.html", "failures", fill_failures};
    site_add_file(site, &kind, "failures.html", NULL);
}
