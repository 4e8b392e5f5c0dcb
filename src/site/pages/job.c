/* One series of jobs over time. */
#include "base/order.h"
#include "findings/findings.h"
#include "findings/timeline/timeline.h"
#include "outcomes/run.h"
#include "site/pages/pages.h"
#include "site/parts/board.h"
#include "site/parts/calendar.h"
#include "site/parts/chart.h"
#include "site/parts/links.h"
#include "site/parts/run_details.h"
#include "site/parts/tables.h"
#include "site/parts/test_grids.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { JOBS_SHOWN = 30, CHANGES_SHOWN = 20, STEPS_SHOWN = 100, TEST_ROWS = 12 };

#define THINNEST_LAYER 0.02 /* of the thickest */

static void put_status(const Page *page, Data *data, const Series *series)
{
    const GArray *cells = findings_state(page->site->findings, series->workflow)->cells;
    const CellState *cell = NULL;
    for (guint i = 0; i < cells->len && !cell; i++)
        if (g_array_index(cells, CellState, i).series == series)
            cell = &g_array_index(cells, CellState, i);
    const Job *latest = cell ? cell->job : series->jobs->pdata[series->jobs->len - 1];
    data_child(data, "latest", link_job(page, latest));
    data_child(data, "red_since", cell ? link_job(page, cell->red_since) : NULL);
    put_counted(data, "red_runs", cell ? cell->red_runs : 0, "run");

    guint failed = 0, finished = 0;
    g_autoptr(GPtrArray) history = g_ptr_array_new();
    for (guint i = series->jobs->len; i-- > 0;) {
        const Job *job = series->jobs->pdata[i];
        if (cell && !job->run->on_default_branch)
            continue;
        if (history->len < BOARD_COLUMNS)
            g_ptr_array_add(history, (gpointer)job);
        failed += job->run->in_window && job_verdict(job) == VERDICT_FAIL;
        finished += job->run->in_window && job_verdict(job) != VERDICT_SKIP;
    }
    put_share(data, "failure_rate", failed, finished);
    data_integer(data, "failed_count", failed);
    put_counted(data, "finished", finished, "job");
    Data *strip = data_list(data, "history");
    for (guint i = history->len; i-- > 0;)
        data_child(strip, NULL, link_job(page, history->pdata[i]));
}

static void put_figures(const Page *page, Data *data, const SeriesFigures *figures)
{
    put_durations(data, &figures->durations);
    put_cost(data, &figures->cost);
    data_integer(data, "window", page->site->settings->window);
    put_window_dates(page, data);
}

/* Whether one of a job's changes names this change of a step as its cause. */
static gboolean is_cause(const TimingChange *step, const GPtrArray *job_changes)
{
    for (guint i = 0; step->kind == TIMING_STEP && i < job_changes->len; i++) {
        const TimingChange *job = job_changes->pdata[i];
        if (g_strcmp0(job->cause.step, step->name) == 0 &&
            (job->after > job->before) == (step->after > step->before))
            return TRUE;
    }
    return FALSE;
}

static void put_timing(const Page *page, Data *data, const SeriesFigures *figures,
                       const GPtrArray *jobs)
{
    const GArray *all = page->site->trends->changes;
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        TimingChange *change = &g_array_index(all, TimingChange, i);
        if (change->kind == TIMING_TEST || !change_in_cell(change, figures->series))
            continue;
        g_ptr_array_add(changes, change);
        if (change->kind == TIMING_JOB)
            g_ptr_array_add(marked, change);
    }
    for (guint i = changes->len; i-- > 0;)
        if (is_cause(changes->pdata[i], marked))
            g_ptr_array_remove_index(changes, i);
    put_single_changes(page, data, changes, figures->series, CHANGES_SHOWN);

    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        ChartPoint point = {job->run, job, state_of_job(job), {job->facts.duration}};
        g_array_append_val(points, point);
    }
    Chart chart = {"Duration",
                   UNIT_SECONDS,
                   points,
                   .median = figures->durations.median,
                   .p90 = figures->durations.p90,
                   .limit = figures->time_limit,
                   .changes = marked};
    data_child(data, "duration_chart", chart_new(page, &chart));
}

static gint compare_longest_first(gconstpointer a, gconstpointer b)
{
    double one = fmax(((const Step *)a)->duration, 0), other = fmax(((const Step *)b)->duration, 0);
    return ORDER(other, one);
}

/* The longest steps get a layer each, and the others share one. */
static guint name_layers(const Page *page, const GArray *steps, const char **names, Chart *chart)
{
    g_autoptr(GArray) longest = g_array_copy((GArray *)steps);
    g_array_sort(longest, compare_longest_first);
    guint count = 0;
    for (guint i = 0; i < longest->len && count < CHART_LAYERS - 1; i++) {
        const Step *step = &g_array_index(longest, Step, i);
        if (!step->name ||
            !(step->duration > g_array_index(longest, Step, 0).duration * THINNEST_LAYER))
            continue;
        names[count] = step->name;
        chart->layers[count++] = clip(page->arena, step->name, LINE_SHOWN / 4);
    }
    return count;
}

static void put_step_chart(const Page *page, Data *data, const GArray *latest,
                           const GPtrArray *jobs)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    Chart chart = {"Duration by step", UNIT_SECONDS, points};
    const char *names[CHART_LAYERS] = {0};
    guint named = name_layers(page, latest, names, &chart);
    if (!named || latest->len < 2)
        return;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(GArray) steps = history_read_steps(page->site->history, job);
        ChartPoint point = {job->run, job, state_of_job(job)};
        for (guint k = 0; k < steps->len; k++) {
            const Step *step = &g_array_index(steps, Step, k);
            guint layer = 0;
            while (layer < named && g_strcmp0(names[layer], step->name) != 0)
                layer++;
            point.values[layer] += fmax(step->duration, 0);
        }
        if (point.values[named] > 0)
            chart.layers[named] = "Other steps";
        if (steps->len)
            g_array_append_val(points, point);
    }
    data_child(data, "step_chart", chart_new(page, &chart));
}

/* A job that failed skips steps, so the latest that passed tells best what they are. */
static const Job *typical_job(const Series *series, const GPtrArray *jobs)
{
    for (guint i = jobs->len; i-- > 0;)
        if (job_verdict(jobs->pdata[i]) == VERDICT_PASS)
            return jobs->pdata[i];
    return jobs->len ? jobs->pdata[jobs->len - 1] : series->jobs->pdata[series->jobs->len - 1];
}

static void put_steps(const Page *page, Data *data, const Job *job, const GPtrArray *jobs)
{
    g_autoptr(GArray) steps = history_read_steps(page->site->history, job);
    put_step_chart(page, data, steps, jobs);
    data_child(data, "steps_of", link_job(page, job));
    Listing listing = put_listing(page, data, "steps", steps->len, STEPS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "name", step->name, LINE_SHOWN);
        data_child(item, "state", link_state(page, state_of_status(step->status)));
        put_duration(item, "duration", step->duration);
        put_share(item, "share", MIN(step->duration, job->facts.duration), job->facts.duration);
    }
}

static void put_recent(const Page *page, Data *data, const Series *series)
{
    Listing listing = put_listing(page, data, "jobs", series->jobs->len, JOBS_SHOWN);
    gboolean has_branch = FALSE, has_commit = FALSE, has_queue = FALSE;
    for (guint i = 0; i < listing.shown; i++) {
        const Job *job = series->jobs->pdata[series->jobs->len - 1 - i];
        Data *row = job_row_new(page, job);
        data_child(listing.items, NULL, row);
        guint count;
        const Failure *first = failure_list_of_job(page->site->findings->list, job, &count);
        data_child(row, "test",
                   count && first->test != NO_TEST ? link_test(page, first->test) : NULL);
        data_child(row, "error",
                   count && first->test == NO_TEST ? link_group(page, first->group) : NULL);
        data_integer(row, "others", count ? count - 1 : 0);
        has_branch |= job->run->facts.branch != NULL;
        has_commit |= job->run->facts.commit != NULL;
        has_queue |= !isnan(job->facts.queued);
    }
    data_flag(data, "has_branch", has_branch);
    data_flag(data, "has_commit", has_commit);
    data_flag(data, "has_queue", has_queue);
}

static const GPtrArray *jobs_under_all_names(const Findings *findings, const Series *series)
{
    const Branch *branch = branches_default(findings->branches, series->workflow->project);
    const Lane *lane = timeline_lanes(findings->timeline, branch, series->workflow, LANES_OF_JOBS)
                           ->of_series[series_position(series)];
    return lane->cell == series ? lane->jobs : series->jobs;
}

static void fill_job(Page *page, Data *data, gconstpointer subject)
{
    const Series *series = subject;
    const SeriesFigures *figures =
        &g_array_index(page->site->trends->series, SeriesFigures, series->index);
    put_clipped(page, data, "heading", series->name && *series->name ? series->name : "(unnamed)",
                NAME_SHOWN);
    data_child(data, "workflow", link_workflow(page, series->workflow));
    Data *axes = data_list(data, "axis_values");
    for (guint i = 0; i < series->axis_count; i++) {
        Data *axis = data_map(axes, NULL);
        data_text(axis, "axis", series->axes[i].axis);
        put_clipped(page, axis, "value", series->axes[i].value, NAME_SHOWN);
    }
    data_flag(data, "ambiguous", series->ambiguous);
    put_status(page, data, series);
    data_child(data, "test_grid", series_tests_by_run_new(page, series, TEST_ROWS));
    put_figures(page, data, figures);
    put_limit_warnings(page, data, series, 1);

    g_autoptr(GPtrArray) jobs = chart_jobs(jobs_under_all_names(page->site->findings, series));
    put_timing(page, data, figures, jobs);
    put_steps(page, data, typical_job(series, jobs), jobs);
    put_recent(page, data, series);

    g_autoptr(GPtrArray) latest = g_ptr_array_new();
    g_ptr_array_add(latest, series->jobs->pdata[series->jobs->len - 1]);
    put_clipped(page, data, "runner", ((const Job *)latest->pdata[0])->facts.runner, NAME_SHOWN);
    put_environment(page, data, latest);
}

void plan_job_pages(Site *site)
{
    static const PageKind kind = {"job.html", "workflows", fill_job};
    const GPtrArray *jobs = site->history->jobs;
    guint full = site->files->len + JOB_PAGE_LIMIT;
    for (guint i = jobs->len; i-- > 0 && site->files->len < full;) {
        const Series *series = ((const Job *)jobs->pdata[i])->series;
        site_add_page(site, &kind, "jobs", series->id, series);
    }
}
