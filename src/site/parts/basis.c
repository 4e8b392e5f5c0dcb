#include "site/parts/basis.h"

#include "base/dates.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { LATER_RUNS_SHOWN = 5 };

/* A site is stale after twice the longest pause between its last runs, within these bounds. */
enum { PAUSES_CONSIDERED = 10, FEWEST_QUIET_DAYS = 7, MOST_QUIET_DAYS = 20 };

/* The runs on the state's branch after the one that it stands at, newest first. */
static GPtrArray *runs_since(const WorkflowState *state)
{
    const GPtrArray *runs = state->workflow->runs;
    GPtrArray *since = g_ptr_array_new();
    for (guint i = runs->len; i-- > 0 && runs->pdata[i] != state->run;) {
        const Run *run = runs->pdata[i];
        if (run->branch == state->run->branch && !run->next_attempt)
            g_ptr_array_add(since, (gpointer)run);
    }
    return since;
}

void put_workflow_basis(const Page *page, Data *data, const WorkflowState *state)
{
    if (!state || !state->run)
        return;
    Data *basis = data_map(data, "basis");
    data_child(basis, "run", link_run(page, state->run));
    g_autoptr(GPtrArray) since = runs_since(state);
    put_counted(basis, "later", since->len, "later run");
    Listing listing = put_listing(page, basis, "since", since->len, LATER_RUNS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, link_run(page, since->pdata[i]));
}

static Status standing_status(Status status)
{
    return status_is_failure(status)  ? STATUS_FAILURE
           : status == STATUS_SUCCESS ? STATUS_SUCCESS
                                      : STATUS_UNKNOWN;
}

void put_branch_basis(const Page *page, Data *data, const Branch *branch)
{
    const Findings *findings = page->site->findings;
    Status verdict = (branch ? branch->standing : findings->branches->standing).status;
    g_autoptr(GPtrArray) states = workflow_states(findings, branch);
    /* Of the workflows with that verdict: the one that is furthest behind, else the newest. */
    const WorkflowState *chosen = NULL;
    guint most = 0;
    for (guint i = 0; i < states->len; i++) {
        const WorkflowState *state = states->pdata[i];
        if (!workflow_is_current(state) || standing_status(state->status) != verdict)
            continue;
        g_autoptr(GPtrArray) since = runs_since(state);
        if (!chosen || since->len > most ||
            (since->len == most && state->run->index > chosen->run->index)) {
            chosen = state;
            most = since->len;
        }
    }
    put_workflow_basis(page, data, chosen);
}

void put_staleness(const Page *page, Data *data)
{
    const GPtrArray *runs = page->site->history->runs;
    double newest = NAN, later = NAN, pause = 0;
    for (guint i = runs->len; i-- > 0 && i + PAUSES_CONSIDERED + 1 >= runs->len;) {
        double start = ((const Run *)runs->pdata[i])->facts.started_at;
        newest = fmax(newest, start);
        pause = fmax(pause, later - start);
        later = start;
    }
    if (isnan(newest))
        return;
    double days = CLAMP(2 * pause / SECONDS_PER_DAY, FEWEST_QUIET_DAYS, MOST_QUIET_DAYS);
    Data *stale = data_map(data, "stale");
    data_integer(stale, "days", llround(days));
    put_day(stale, "day", newest);
}
