/* One attempt of a run. It shows little that later runs change, so it is seldom written again. */
#include "outcomes/run.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/attachments.h"
#include "site/parts/board.h"
#include "site/parts/bundles.h"
#include "site/parts/critical_path.h"
#include "site/parts/differences.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/matrix.h"
#include "site/parts/messages.h"
#include "site/parts/pulls.h"
#include "site/parts/red_jobs.h"
#include "site/parts/run_details.h"
#include "site/parts/tables.h"
#include "site/parts/test_grids.h"
#include "site/parts/values.h"

enum { JOBS_SHOWN = 768, SUMMARIES_SHOWN = 12 };

/* The row of a failed job is tall, so with more than these their table folds sooner. */
enum { MANY_FAILED_JOBS = 12 };

/* How much a page tells of what failed. */
typedef struct {
    guint differences; /* in each list */
    guint grid_rows;
    guint causes;   /* of each job */
    guint messages; /* jobs whose first error is there in full */
    guint message_bytes;
} RunDetail;

/* Few open a run from before the window, and there are ever more of them. */
static const RunDetail full_detail = {80, 40, 3, 64, MESSAGE_SHOWN};
static const RunDetail old_detail = {12, 10, 1, 8, MESSAGE_SHOWN / 5};

/* The moments between which the attempt's jobs queued and ran. */
typedef struct {
    double start, end;
} RunExtent;

static double queue_start(const Job *job)
{
    return job->facts.started_at - (job->facts.queued > 0 ? job->facts.queued : 0);
}

static RunExtent extent_of(const Run *run)
{
    RunExtent extent = {NAN, NAN};
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        if (job->facts.status == STATUS_SKIPPED || isnan(job->facts.duration))
            continue;
        extent.start = fmin(extent.start, queue_start(job));
        extent.end = fmax(extent.end, job->facts.started_at + job->facts.duration);
    }
    return extent;
}

/* NAN if no job has a duration. */
static double sum_durations(const Run *run)
{
    double sum = NAN;
    for (guint i = 0; i < run->jobs->len; i++) {
        const JobFacts *job = &((const Job *)run->jobs->pdata[i])->facts;
        if (job->status != STATUS_SKIPPED && job->duration >= 0)
            sum = fmax(sum, 0) + job->duration;
    }
    return sum;
}

static void put_bar(Data *row, const Job *job, RunExtent extent)
{
    double scale = 100 / (extent.end - extent.start);
    double start = (job->facts.started_at - extent.start) * scale;
    double queue = (queue_start(job) - extent.start) * scale;
    double length = job->facts.duration * scale;
    Data *bar = isfinite(start + length) && queue >= 0 ? data_new_map(row->arena) : NULL;
    data_child(row, "bar", bar);
    if (!bar)
        return;
    data_decimal(bar, "queue_x", queue);
    data_decimal(bar, "queue_width", start - queue);
    data_decimal(bar, "x", start);
    data_decimal(bar, "width", MAX(length, 0.3));
}

/* The job's own errors, the commonest first. */
static void put_trouble(const Page *page, Data *row, const Job *job, guint limit, gboolean in_full)
{
    guint count;
    Failure *own = failure_list_of_job(page->site->findings->list, job, &count);
    g_autoptr(GPtrArray) failures = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(failures, &own[i]);
    g_autoptr(GArray) bundles = bundles_new(page->site->history, failures, SAME_ERROR);
    bundles_sort_largest_first(bundles);
    Listing listing = put_listing(page, row, "causes", bundles->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, i);
        const Failure *first = bundle_first(bundle);
        Data *cause = data_map(listing.items, NULL);
        data_child(cause, "test", first->test == NO_TEST ? NULL : link_test(page, first->test));
        data_integer(cause, "companions", bundle->test_count - 1);
        if (i == 0 && in_full)
            put_message(page, cause, first);
        else
            data_text(cause, "headline", headline_of(page, first));
    }
    data_text(row, "log", job_log_href(page, job));
    put_attachments(page, row, job, NO_TEST);
    put_clipped(page, row, "failed_step", job_failed_step(page->site, job), LINE_SHOWN);
    gboolean is_told =
        !in_full || site_page_of(page->site, job) || (count && own[count - 1].test == NO_TEST);
    put_clipped(page, row, "excerpt", is_told ? NULL : job_excerpt(page->site, job),
                page->message_bytes);
}

static gint compare_failed_first(gconstpointer a, gconstpointer b)
{
    return (job_verdict(*(const Job *const *)b) == VERDICT_FAIL) -
           (job_verdict(*(const Job *const *)a) == VERDICT_FAIL);
}

static void put_jobs(const Page *page, Data *data, const Run *run, const GPtrArray *latest,
                     const RunDetail *detail)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_extend(jobs, run->jobs, NULL, NULL);
    for (guint i = 0; i < latest->len; i++)
        if (((const Job *)latest->pdata[i])->run != run)
            g_ptr_array_add(jobs, latest->pdata[i]);
    g_ptr_array_sort(jobs, compare_failed_first);

    RunExtent extent = extent_of(run);
    gboolean has_queue = FALSE, superseded = FALSE;
    Listing listing = put_listing(page, data, "jobs", jobs->len, JOBS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Job *job = jobs->pdata[i];
        Data *row = job_row_new(page, job);
        data_child(listing.items, NULL, row);
        data_text(row, "anchor", job_anchor(page->arena, job));
        data_flag(row, "carried", job->run != run);
        if (job->run == run && job->facts.status != STATUS_SKIPPED)
            put_bar(row, job, extent);
        if (job_verdict(job) == VERDICT_FAIL)
            put_trouble(page, row, job, detail->causes, i < page_limit(page, detail->messages));
        has_queue |= !isnan(job->facts.queued);
        superseded |= job->facts.cancel_reason == CANCEL_SUPERSEDED;
    }
    put_duration(data, "run_time", sum_durations(run));
    double length = extent.end - extent.start;
    data_text(data, "timeline", length > 0 ? duration_text(page->arena, length) : NULL);
    data_text(data, "midway", duration_text(page->arena, length / 2));
    data_flag(data, "has_queue", has_queue);
    data_flag(data, "superseded", superseded);
}

static void put_tiles(const Page *page, Data *data, const GPtrArray *latest)
{
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(Tile));
    guint with_axes = 0;
    for (guint i = 0; i < latest->len; i++) {
        const Job *job = latest->pdata[i];
        Tile tile = {job, job_href(page, job), NULL, NAN};
        g_array_append_val(tiles, tile);
        with_axes += job->series->axis_count > 0;
    }
    if (with_axes > 1)
        put_matrix(page, data, tiles);
}

static void put_summaries(const Page *page, Data *data, const Run *run)
{
    Data *list = data_list(data, "summaries");
    for (guint i = 0; i < run->jobs->len && list->count < page_limit(page, SUMMARIES_SHOWN); i++) {
        const Job *job = run->jobs->pdata[i];
        if (!job->facts.summary)
            continue;
        Data *item = data_map(list, NULL);
        data_child(item, "series", link_series(page, job->series));
        put_markdown(page, item, "html", job->facts.summary, 2);
    }
}

static void put_totals(Data *data, const Comparison *comparison)
{
    const RunTotals *now = &comparison->totals, *before = &comparison->totals_before;
    gboolean comparable = comparison->against && before->has_tests;
    const struct {
        const char *name;
        gint64 now, before;
    } totals[] = {
        {"Test results of all jobs", test_counts_total(now->tests),
         test_counts_total(before->tests)},
        {"Results passed", now->tests.passed, before->tests.passed},
        {"Results failed", now->tests.failed, before->tests.failed},
        {"Results skipped", now->tests.skipped, before->tests.skipped},
    };
    Data *list = data_list(data, "totals");
    for (gsize i = 0; now->has_tests && i < G_N_ELEMENTS(totals); i++) {
        gint64 change = totals[i].now - totals[i].before;
        Data *item = data_map(list, NULL);
        data_text(item, "name", totals[i].name);
        data_text(item, "count", count_text(data->arena, totals[i].now));
        data_text(item, "change",
                  comparable && change ? arena_join(data->arena, change < 0 ? "−" : "+",
                                                    count_text(data->arena, ABS(change)), NULL)
                                       : NULL);
    }
    data_flag(data, "has_tests", now->has_tests);
    data_integer(data, "job_total", now->jobs);
    data_integer(data, "failed_jobs", now->failed_jobs);
    data_flag(data, "many_failed", now->failed_jobs > MANY_FAILED_JOBS);
    data_integer(data, "unfinished_jobs", now->unfinished_jobs);
}

static void put_facts(const Page *page, Data *data, const Run *run)
{
    const Data *link = link_run(page, run);
    data_child(data, "run", link);
    data_printf(data, "heading", "%s %s",
                clip(page->arena, run->workflow->name ? run->workflow->name : "Run", NAME_SHOWN),
                data_find(link, "whole_name")->text);
    data_text(data, "id", id_text(page->arena, run->id));
    put_clipped(page, data, "status_reason", run->status_reason, MESSAGE_SHOWN);
    data_text(data, "pull_href", pull_href(page, run->workflow->project, run->facts.pull_request));
    put_url(data, "service_url", run->facts.url);
    put_clipped(page, data, "event", run->facts.event, NAME_SHOWN);
    put_clipped(page, data, "actor", run->facts.actor, NAME_SHOWN);
    data_flag(data, "has_attempts", run->first_attempt->next_attempt != NULL);
    Data *attempts = data_list(data, "attempts");
    for (const Run *attempt = run->first_attempt; attempt; attempt = attempt->next_attempt) {
        Data *item = data_map(attempts, NULL);
        data_child(item, "run", link_run(page, attempt));
        data_integer(item, "number", MAX(attempt->facts.attempt, attempts->count));
        data_flag(item, "current", attempt == run);
    }
}

static void fill_run(Page *page, Data *data, gconstpointer subject)
{
    const Run *run = subject;
    const RunDetail *detail = run->in_window ? &full_detail : &old_detail;
    page->message_bytes = detail->message_bytes;
    put_facts(page, data, run);

    g_autoptr(Comparison) comparison = comparison_new(page->site->findings, run, NULL);
    const Run *against = comparison->against;
    put_owned(data, "sentence", sentence_comparison(comparison));
    const Data *link = link_run(page, against);
    data_child(data, "against", link);
    put_owned(data, "older_jobs", sentence_older_jobs(comparison));
    data_text(data, "baseline",
              !against                 ? "an earlier run"
              : comparison->older_jobs ? "the job's previous run"
                                       : data_find(link, "name")->text);
    data_text(data, "against_id",
              against && site_page_of(page->site, against) ? id_text(page->arena, against->id)
                                                           : NULL);
    put_blame(page, data, comparison);
    put_totals(data, comparison);
    put_differences(page, data, comparison, detail->differences);
    put_environment_changes(page, data, comparison->environment);

    g_autoptr(GPtrArray) latest = run_latest_jobs(run);
    put_common_failures(page, data, latest);
    put_tiles(page, data, latest);
    data_child(data, "job_grid", tests_by_job_new(page, latest, detail->grid_rows));
    put_jobs(page, data, run, latest, detail);
    put_critical_path(page, data, run);
    put_annotations(page, data, run, latest);
    put_environment(page, data, latest);
    put_summaries(page, data, run);
}

static const PageKind run_kind = {"run.html", "runs", fill_run};

typedef struct {
    Site *site;
    guint pages, jobs; /* so far */
} Planning;

static void plan_run(Planning *planning, const Run *run)
{
    if (!run || site_page_of(planning->site, run) || planning->pages >= RUN_PAGE_LIMIT ||
        planning->jobs >= RUN_PAGE_JOB_LIMIT)
        return;
    site_add_page(planning->site, &run_kind, "runs", run->id, run);
    planning->pages++;
    planning->jobs += run->jobs->len;
}

/* The newest runs get pages, and the older ones that other pages send their readers to. */
void plan_run_pages(Site *site)
{
    const History *history = site->history;
    Planning planning = {site};
    for (guint i = 0; i < MIN(history->workflows->len, WORKFLOW_PAGE_LIMIT); i++)
        plan_run(&planning, findings_state(site->findings, history->workflows->pdata[i])->run);
    for (guint age = 1; age <= MIN(history->runs->len, NEWEST_RUN_PAGES); age++)
        plan_run(&planning, history->runs->pdata[history->runs->len - age]);
    for (guint i = 0; i < MIN(site->findings->incidents->len, INCIDENT_PAGE_LIMIT); i++) {
        const Period *span = &((const Incident *)site->findings->incidents->pdata[i])->span;
        plan_run(&planning, span->first_bad);
        plan_run(&planning, span->last_good);
    }
    for (guint age = 1; age <= BOARD_COLUMNS; age++) {
        for (guint i = 0; i < site->boards->len; i++) {
            const GPtrArray *runs = ((const Board *)site->boards->pdata[i])->runs;
            plan_run(&planning, age <= runs->len ? runs->pdata[runs->len - age] : NULL);
        }
    }
}
