/* data/summary.json, for other programs. Its words are those of the SQL views. */
#include "base/dates.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/state.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"

static void put_run(const Site *site, Data *data, const char *key, const Run *run)
{
    Data *item = run ? data_new_map(data->arena) : NULL;
    data_child(data, key, item);
    if (!run)
        return;
    data_integer(item, "id", run->id);
    put_owned(item, "name", sentence_run(run));
    data_text(item, "commit", run->facts.commit);
    data_copy(item, "started_at",
              isnan(run->facts.started_at) ? NULL : date_format(run->facts.started_at).text);
    data_text(item, "page", site_page_of(site, run));
}

static void add_workflow(const Site *site, Data *list, const Workflow *workflow)
{
    const WorkflowState *state = findings_state(site->findings, workflow);
    Data *item = data_map(list, NULL);
    data_text(item, "project", workflow->project->name);
    data_text(item, "name", workflow->name);
    data_text(item, "status", status_name(state->status));
    data_text(item, "status_reason", state->reason);
    data_integer(item, "jobs", state->cells->len);
    data_integer(item, "failing_jobs", state->red_count);
    put_run(site, item, "run", state->run);
    data_text(item, "page", site_page_of(site, workflow));
    data_text(item, "badge",
              site_page_of(site, workflow) ? badge_path(list->arena, workflow) : NULL);
}

static void add_branch(const Site *site, Data *list, const Branch *branch)
{
    g_autoptr(GPtrArray) incidents = incidents_of(site->findings, branch);
    const char *page = site_page_of(site, branch);
    Data *item = data_map(list, NULL);
    data_text(item, "project", branch->project->name);
    data_text(item, "name", branch->name);
    data_flag(item, "is_default", branch->is_default);
    data_text(item, "status", status_name(branch->standing.status));
    data_text(item, "status_reason", branch->standing.reason);
    data_integer(item, "open_incidents", count_open_incidents(incidents));
    data_text(item, "page", page);
    data_text(item, "badge", page ? branch_badge_path(list->arena, branch) : NULL);
}

static void add_incident(const Page *page, Data *list, const Incident *incident)
{
    const Site *site = page->site;
    Data *item = data_map(list, NULL);
    data_integer(item, "id", incident->id);
    data_text(item, "name", incident_name(page, incident));
    put_owned(item, "summary", sentence_incident(site->findings, incident));
    data_text(item, "error", incident->group->has_cause ? incident->group->title : NULL);
    put_run(site, item, "last_good", incident->span.last_good);
    put_run(site, item, "first_bad", incident->span.first_bad);
    data_text(item, "page", site_page_of(site, incident));
}

static void fill_summary(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Site *site = page->site;
    const History *history = site->history;
    Standing standing = site->findings->branches->standing;
    g_autoptr(GPtrArray) own_incidents = incidents_of(site->findings, NULL);
    guint open_incidents = count_open_incidents(own_incidents);
    data_integer(data, "version", 1);
    data_text(data, "title", site->title);
    data_text(data, "branch", site->findings->branches->name);
    data_text(data, "status", status_name(standing.status));
    data_text(data, "status_reason", standing.reason);
    put_run(site, data, "newest_run", site_newest_run(site));

    Data *counts = data_map(data, "counts");
    g_autoptr(GPtrArray) slower = changes_that_matter(site->trends, TRUE);
    Cost cost = total_cost(site->trends);
    data_integer(counts, "runs", history->runs->len);
    data_integer(counts, "tests", history->tests->len);
    data_integer(counts, "failing_jobs", standing.red_jobs);
    data_integer(counts, "open_incidents", open_incidents);
    data_integer(counts, "flaky", site->findings->flakes->len);
    data_integer(counts, "disabled", site->trends->disabled->len);
    data_integer(counts, "slower", slower->len);
    data_decimal(counts, "minutes", cost.total.jobs ? cost.total.minutes : NAN);
    data_decimal(counts, "wasted_minutes", cost.total.jobs ? cost.wasted.minutes : NAN);

    Data *workflows = data_list(data, "workflows"), *incidents = data_list(data, "open_incidents");
    for (guint i = 0; i < history->workflows->len; i++)
        add_workflow(site, workflows, history->workflows->pdata[i]);
    for (guint i = 0; i < MIN(open_incidents, INCIDENT_PAGE_LIMIT); i++)
        add_incident(page, incidents, own_incidents->pdata[i]);
    Data *branches = data_list(data, "branches");
    for (guint i = 0; i < site->findings->branches->all->len; i++)
        add_branch(site, branches, site->findings->branches->all->pdata[i]);
}

void plan_summary(Site *site)
{
    static const PageKind kind = {NULL, NULL, fill_summary, G_MAXSIZE};
    site_add_file(site, &kind, "data/summary.json", NULL);
}
