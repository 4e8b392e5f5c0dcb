/* A workflow's page, and the list of them. */
#include "findings/findings.h"
#include "outcomes/run.h"
#include "site/pages/pages.h"
#include "site/parts/basis.h"
#include "site/parts/chart.h"
#include "site/parts/failures.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/matrix.h"
#include "site/parts/red_jobs.h"
#include "site/parts/tables.h"
#include "site/parts/test_grids.h"
#include "site/parts/values.h"

enum { GRID_ROWS = 256, TEST_ROWS = 40, RUNS_SHOWN = 30, FINDINGS_SHOWN = 20, STRIP_LENGTH = 30 };

static double failure_rate(const Series *series, gboolean any_branch)
{
    guint failed = 0, finished = 0;
    for (guint i = 0; i < series->jobs->len; i++) {
        const Job *job = series->jobs->pdata[i];
        if (!job->run->in_window || !(job->run->on_default_branch || any_branch))
            continue;
        failed += job_verdict(job) == VERDICT_FAIL;
        finished += job_verdict(job) != VERDICT_SKIP;
    }
    return finished ? (double)failed / finished : NAN;
}

static const char *run_name(const Page *page, const Job *job)
{
    return data_find(link_run(page, job->run), "name")->text;
}

/* `own` is the cell's job in the latest run, or NULL. An earlier failure stays red until a pass
 * follows, but an earlier pass says nothing of this run. */
static void add_tile(const Page *page, GArray *tiles, const CellState *cell, const Job *own)
{
    const Job *job = cell->red_since || !own ? cell->job : own;
    const char *href = site_page_of(page->site, job->series), *note = NULL;
    if (cell->red_since && job == own)
        note = arena_join(page->arena, "red since ", run_name(page, cell->red_since), NULL);
    else if (cell->red_since)
        note = arena_join(page->arena, "in ", run_name(page, job), ", its last result", NULL);
    else if (cell->job != own && job_verdict(cell->job) == VERDICT_PASS)
        note = arena_join(page->arena, "last green: ", run_name(page, cell->job), NULL);
    const char *error = job_verdict(job) == VERDICT_FAIL ? job_href(page, job) : NULL;
    Tile tile = {
        job,
        error || !href ? job_href(page, job) : href,
        note,
        failure_rate(job->series, !job->run->on_default_branch),
        .is_old = !own && !cell->red_since,
        .is_missing = cell->is_missing && !cell->red_since,
    };
    g_array_append_val(tiles, tile);
}

/* As it stands on the default branch, else its latest run on any. */
static void put_latest(const Page *page, Data *data, const Workflow *workflow)
{
    const WorkflowState *state = findings_state(page->site->findings, workflow);
    const Run *run = state->run ? state->run : workflow->runs->pdata[workflow->runs->len - 1];
    data_child(data, "latest", link_run(page, run));
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(Tile));
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    g_autofree const Job **own = g_new0(const Job *, workflow->series->len);
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        own[series_position(job->series)] = job;
        if (!state->cells->len)
            add_tile(page, tiles, &(CellState){.job = job}, job);
    }
    for (guint i = 0; i < state->cells->len; i++) {
        const CellState *cell = &g_array_index(state->cells, CellState, i);
        add_tile(page, tiles, cell, own[series_position(cell->series)]);
    }
    put_matrix(page, data, tiles);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < tiles->len; i++)
        g_ptr_array_add(shown, (gpointer)g_array_index(tiles, Tile, i).job);
    put_common_failures(page, data, shown);
}

static void put_trends(const Page *page, Data *data, const Board *board, const guint8 *states)
{
    g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    for (guint column = 0; column < board->runs->len; column++) {
        guint passed = 0, finished = 0;
        for (gsize i = column; i < board_size(board); i += board->runs->len) {
            finished += states[i] >= STATE_PASSED;
            passed += states[i] >= STATE_PASSED && !state_is_failure(states[i]);
        }
        const Run *run = board->runs->pdata[column];
        ChartPoint point = {
            run, NULL, state_of_run(run), {finished ? 100.0 * passed / finished : NAN}};
        g_array_append_val(passes, point);
        /* A later attempt repeats only some jobs, and a cancelled run stops early. */
        point = (ChartPoint){run->first_attempt, NULL, state_of_run(run->first_attempt)};
        gboolean cut = point.run->facts.status == STATUS_CANCELLED || point.state == STATE_RUNNING;
        point.values[0] = cut ? NAN : point.run->facts.duration;
        g_array_append_val(durations, point);
    }
    Data *charts = data_list(data, "charts");
    const Data *chart = chart_new(page, &(Chart){"Run duration", UNIT_SECONDS, durations});
    if (chart)
        data_child(charts, NULL, chart);
    chart = chart_new(page, &(Chart){"Share of jobs that passed", UNIT_PERCENT, passes});
    if (chart && board->series->len > 1)
        data_child(charts, NULL, chart);
    data_flag(data, "has_charts", charts->count > 0);
}

static void put_own_incidents(const Page *page, Data *data, const Workflow *workflow)
{
    g_autoptr(GPtrArray) incidents = incidents_of(page->site->findings, NULL);
    guint kept = 0;
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *incident = incidents->pdata[i];
        gboolean is_here = FALSE;
        for (guint k = 0; k < incident->open_count; k++)
            is_here |= ((const Breakage *)incident->breakages->pdata[k])->workflow == workflow;
        if (is_here)
            incidents->pdata[kept++] = incidents->pdata[i];
    }
    g_ptr_array_set_size(incidents, (gint)kept);
    put_incidents(page, data, "incidents", incidents, TRUE, FINDINGS_SHOWN);
}

static void fill_workflow(Page *page, Data *data, gconstpointer subject)
{
    const Workflow *workflow = subject;
    const Board *board = site_board(page->site, workflow);
    data_text(data, "heading", clip(page->arena, workflow_name(workflow), NAME_SHOWN));
    data_child(data, "workflow", link_workflow(page, workflow));
    put_workflow_state(page, data, workflow);
    put_workflow_basis(page, data, findings_state(page->site->findings, workflow));
    put_staleness(page, data);
    put_latest(page, data, workflow);
    put_own_incidents(page, data, workflow);

    g_autofree guint8 *states = board_job_states(board, page->site->findings);
    data_child(data, "grid",
               board->runs->len > 1 ? grid_new(page, board, states, GRID_ROWS, NULL) : NULL);
    data_child(data, "test_grid",
               board->runs->len > 1 ? tests_by_run_new(page, board, TEST_ROWS) : NULL);
    put_trends(page, data, board, states);
    put_runs(page, data, workflow->runs, 0, MIN(workflow->runs->len, RUNS_SHOWN));
    data_flag(data, "has_older_runs", workflow->runs->len > RUNS_SHOWN);
    data_text(data, "badge", badge_path(page->arena, workflow));
    data_integer(data, "window", page->site->settings->window);
}

static void fill_workflow_list(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Workflows");
    put_staleness(page, data);
    gboolean many = page->site->history->workflows->len > WORKFLOW_PAGE_LIMIT / 8;
    put_workflows(page, data, WORKFLOW_PAGE_LIMIT, many ? 3 : STRIP_LENGTH);
}

void plan_workflow_pages(Site *site)
{
    static const PageKind kind = {"workflow.html", "workflows", fill_workflow};
    static const PageKind list = {"workflows.html", "workflows", fill_workflow_list};
    const GPtrArray *runs = site->history->runs;
    guint full = site->files->len + WORKFLOW_PAGE_LIMIT;
    for (guint i = runs->len; i-- > 0 && site->files->len < full;) {
        const Workflow *workflow = ((const Run *)runs->pdata[i])->workflow;
        site_add_page(site, &kind, "workflows", workflow->id, workflow);
    }
    site_add_file(site, &list, "workflows.html", NULL);
}
