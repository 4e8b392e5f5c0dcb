#include "store/save_trends.h"

#include "store/finding_rows.h"
#include "store/scope_json.h"

/* clang-format off */
#define trend_change_COLUMNS(X) \
    X(COUNT, id) X(KEYWORD, project) X(KEYWORD, kind) X(KEYWORD, suite) X(KEYWORD, name) \
    X(KEYWORD, first_commit) X(NUMBER, before_s) X(NUMBER, after_s) X(KEYWORD, confined_to) \
    X(KEYWORD, workflow) X(KEYWORD, last_commit_before) X(KEYWORD, since) X(COUNT, job_id) \
    X(COUNT, cells) X(COUNT, count_before) X(COUNT, count_after) X(COUNT, is_current) \
    X(KEYWORD, step) X(KEYWORD, branch) X(COUNT, step_is_new)
FINDING_TABLE(trend_change);

#define trend_drift_COLUMNS(X) \
    X(KEYWORD, kind) X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, since) X(NUMBER, before_s) \
    X(NUMBER, after_s) X(KEYWORD, confined_to) X(KEYWORD, project) X(COUNT, id) \
    X(KEYWORD, workflow) X(KEYWORD, until) X(COUNT, cells) X(COUNT, is_current) X(KEYWORD, step) \
    X(KEYWORD, branch)
FINDING_TABLE(trend_drift);

#define trend_change_cell_COLUMNS(X) \
    X(COUNT, change_id) X(KEYWORD, workflow) X(KEYWORD, job) X(NUMBER, before_s) X(NUMBER, after_s) \
    X(KEYWORD, last_commit_before) X(KEYWORD, first_commit)
FINDING_TABLE(trend_change_cell);

#define trend_limit_COLUMNS(X) \
    X(KEYWORD, project) X(KEYWORD, workflow) X(KEYWORD, name) X(NUMBER, limit_s) \
    X(COUNT, limit_assumed) X(NUMBER, recent_s) X(NUMBER, growth_s) X(NUMBER, runs_left) \
    X(COUNT, timeouts)
FINDING_TABLE(trend_limit);

#define trend_disabled_COLUMNS(X) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, since) X(KEYWORD, since_commit) \
    X(KEYWORD, confined_to) X(INTEGER, pull_request) X(KEYWORD, project) X(COUNT, job_id) \
    X(NUMBER, age_days) X(COUNT, runs_skipped) X(COUNT, cells) X(COUNT, expected_failure) \
    X(KEYWORD, reason) X(COUNT, failures_before) X(COUNT, executions_before) \
    X(INTEGER, clean_runs_needed) X(KEYWORD, branch)
FINDING_TABLE(trend_disabled);

#define trend_unexpected_pass_COLUMNS(X) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, since) X(KEYWORD, since_commit) \
    X(KEYWORD, confined_to) X(KEYWORD, project) X(COUNT, passes) X(KEYWORD, branch)
FINDING_TABLE(trend_unexpected_pass);

#define trend_vanished_COLUMNS(X) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, since) X(KEYWORD, since_commit) \
    X(KEYWORD, project) X(COUNT, job_id) X(COUNT, was_failing) X(KEYWORD, branch)
FINDING_TABLE(trend_vanished);

#define trend_slow_test_COLUMNS(X) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, project) X(NUMBER, typical_s) X(NUMBER, per_run_s) \
    X(COUNT, cells) X(KEYWORD, slowest_job) X(NUMBER, slowest_s)
FINDING_TABLE(trend_slow_test);

#define trend_duration_COLUMNS(X) \
    X(KEYWORD, project) X(KEYWORD, workflow) X(KEYWORD, job) X(KEYWORD, step) X(COUNT, runs) \
    X(NUMBER, median_s) X(NUMBER, p90_s) X(NUMBER, latest_s) X(COUNT, runs_shared) X(COUNT, runs_last) \
    X(NUMBER, wait_median_s) X(NUMBER, recent_s)
FINDING_TABLE(trend_duration);

#define trend_cost_COLUMNS(X) \
    X(KEYWORD, kind) X(KEYWORD, project) X(KEYWORD, workflow) X(KEYWORD, name) X(COUNT, jobs) \
    X(NUMBER, minutes) X(NUMBER, price) X(NUMBER, unpriced_minutes) X(NUMBER, wasted_minutes) \
    X(NUMBER, wasted_price) X(NUMBER, superseded_minutes) X(NUMBER, flake_minutes) \
    X(NUMBER, rerun_minutes) X(NUMBER, cancelled_minutes) X(NUMBER, queue_median_s) \
    X(NUMBER, queue_p90_s) X(NUMBER, run_time_s) X(NUMBER, billed_minutes)
FINDING_TABLE(trend_cost);

#define trend_period_COLUMNS(X) \
    X(KEYWORD, period) X(KEYWORD, first_day) X(KEYWORD, last_day) X(COUNT, jobs) \
    X(NUMBER, run_time_s) X(NUMBER, billed_minutes) X(NUMBER, price) X(NUMBER, run_median_s)
FINDING_TABLE(trend_period);
/* clang-format on */

static void save_shift(Store *store, const TimingChange *change)
{
    const Run *run = change->first_after->run;
    DateText since = date_format(run->facts.started_at);
    g_autofree char *scope = store_scope_json(&change->reach.scope, change->reach.series);
    FINDING_INSERT(store, trend_change, .id = change->id, .project = change->project->name,
                   .kind = timing_kind_name(change->kind), .suite = change->suite,
                   .name = change->name, .first_commit = run->facts.commit,
                   .before_s = change->before, .after_s = change->after, .confined_to = scope,
                   .workflow = run->workflow->name,
                   .last_commit_before = change->last_before->run->facts.commit,
                   .since = finding_date(&since), .job_id = change->first_after->id,
                   .cells = change->reach.series->len, .count_before = change->count_before,
                   .count_after = change->count_after, .is_current = change->is_current,
                   .step = change->cause.step, .branch = change->project->default_branch,
                   .step_is_new = change->cause.step && isnan(change->cause.before));
}

static void save_drift(Store *store, const TimingChange *drift)
{
    const Run *run = drift->first_after->run;
    DateText since = date_format(run->facts.started_at);
    DateText until = date_format(drift->settled ? drift->settled->run->facts.started_at : NAN);
    g_autofree char *scope = store_scope_json(&drift->reach.scope, drift->reach.series);
    FINDING_INSERT(store, trend_drift, .kind = timing_kind_name(drift->kind), .suite = drift->suite,
                   .name = drift->name, .since = finding_date(&since), .before_s = drift->before,
                   .after_s = drift->after, .confined_to = scope, .project = drift->project->name,
                   .id = drift->id, .workflow = run->workflow->name, .until = finding_date(&until),
                   .cells = drift->cells->len, .is_current = drift->is_current,
                   .step = drift->cause.step, .branch = drift->project->default_branch);
}

static void save_change(Store *store, const TimingChange *change)
{
    (change->is_drift ? save_drift : save_shift)(store, change);
    for (guint i = 0; i < change->cells->len; i++) {
        const CellShift *shift = &g_array_index(change->cells, CellShift, i);
        FINDING_INSERT(
            store, trend_change_cell, .change_id = change->id,
            .workflow = shift->cell->workflow->name, .job = shift->first_after->series->name,
            .before_s = shift->before, .after_s = shift->after,
            .last_commit_before = change->is_drift ? NULL : shift->last_before->run->facts.commit,
            .first_commit = change->is_drift ? NULL : shift->first_after->run->facts.commit);
    }
}

static void save_limit_warning(Store *store, const LimitWarning *warning)
{
    const Workflow *workflow = warning->series->workflow;
    FINDING_INSERT(store, trend_limit, .project = workflow->project->name,
                   .workflow = workflow->name, .name = warning->series->name,
                   .limit_s = warning->limit, .limit_assumed = warning->limit_assumed,
                   .recent_s = warning->recent, .growth_s = warning->growth,
                   .runs_left = warning->runs_left, .timeouts = warning->timeouts);
}

static void save_disabled(Store *store, const History *history, const DisabledTest *entry)
{
    Test test = test_or_none(history, entry->test);
    const RunFacts *run = &entry->first_skipped->run->facts;
    DateText since = date_format(run->started_at);
    g_autofree char *scope = store_scope_json(&entry->reach.scope, entry->reach.series);
    FINDING_INSERT(store, trend_disabled, .suite = test.suite, .name = test.name,
                   .since = finding_date(&since), .since_commit = run->commit, .confined_to = scope,
                   .pull_request = entry->pull_request ? entry->pull_request->number : 0,
                   .project = entry->project->name, .job_id = entry->first_skipped->id,
                   .age_days = entry->age_days, .runs_skipped = entry->runs_skipped,
                   .cells = entry->reach.series->len, .expected_failure = entry->expected_failure,
                   .reason = entry->reason, .failures_before = entry->failures_before,
                   .executions_before = entry->executions_before,
                   .clean_runs_needed = entry->clean_runs_needed,
                   .branch = entry->project->default_branch);
}

static void save_unexpected_pass(Store *store, const History *history, const UnexpectedPass *pass)
{
    Test test = test_or_none(history, pass->test);
    const RunFacts *run = &pass->since->run->facts;
    DateText since = date_format(run->started_at);
    g_autofree char *scope = store_scope_json(&pass->reach.scope, pass->reach.series);
    FINDING_INSERT(store, trend_unexpected_pass, .suite = test.suite, .name = test.name,
                   .since = finding_date(&since), .since_commit = run->commit, .confined_to = scope,
                   .project = pass->project->name, .passes = pass->passes,
                   .branch = pass->project->default_branch);
}

static void save_vanished(Store *store, const History *history, const VanishedTest *vanished)
{
    Test test = test_or_none(history, vanished->test);
    const RunFacts *run = &vanished->first_missing->run->facts;
    DateText since = date_format(run->started_at);
    FINDING_INSERT(store, trend_vanished, .suite = test.suite, .name = test.name,
                   .since = finding_date(&since), .since_commit = run->commit,
                   .project = vanished->project->name, .job_id = vanished->last_seen->id,
                   .was_failing = vanished->was_failing,
                   .branch = vanished->project->default_branch);
}

static void save_slow_test(Store *store, const History *history, const SlowTest *slow)
{
    Test test = test_or_none(history, slow->test);
    FINDING_INSERT(store, trend_slow_test, .suite = test.suite, .name = test.name,
                   .project = slow->project->name, .typical_s = slow->typical,
                   .per_run_s = slow->per_run, .cells = slow->cells,
                   .slowest_job = slow->slowest_series->name, .slowest_s = slow->slowest);
}

/* Of a job, which has `figures`, or of one of its steps. */
static void save_durations(Store *store, const Series *series, const char *step,
                           const Durations *durations, const SeriesFigures *figures)
{
    FINDING_INSERT(store, trend_duration, .project = series->workflow->project->name,
                   .workflow = series->workflow->name, .job = series->name, .step = step,
                   .runs = durations->count, .median_s = durations->median, .p90_s = durations->p90,
                   .latest_s = durations->latest, .recent_s = durations->recent,
                   .runs_shared = figures ? figures->runs_shared : 0,
                   .runs_last = figures ? figures->runs_last : 0,
                   .wait_median_s = figures ? figures->wait_median : NAN);
}

static double round_price(double price)
{
    return round(price * 1e4) / 1e4;
}

static void save_cost(Store *store, const char *kind, const Project *project, const char *workflow,
                      const char *name, const Cost *cost)
{
    if (!cost->total.jobs)
        return;
    FINDING_INSERT(
        store, trend_cost, .kind = kind, .project = project->name, .workflow = workflow,
        .name = name, .jobs = cost->total.jobs, .minutes = cost->total.minutes,
        .price = round_price(cost->total.price), .unpriced_minutes = cost->total.unpriced_minutes,
        .wasted_minutes = cost->wasted.minutes, .wasted_price = round_price(cost->wasted.price),
        .superseded_minutes = cost->waste[WASTE_SUPERSEDED].minutes,
        .flake_minutes = cost->waste[WASTE_FLAKE].minutes,
        .rerun_minutes = cost->waste[WASTE_RERUN].minutes,
        .cancelled_minutes = cost->waste[WASTE_CANCELLED].minutes,
        .queue_median_s = cost->queue_median, .queue_p90_s = cost->queue_p90,
        .run_time_s = cost->total.seconds, .billed_minutes = cost->total.billed_minutes);
}

static void save_project_cost(Store *store, const ProjectCost *cost)
{
    const Project *project = cost->project;
    save_cost(store, "project", project, NULL, project->name, &cost->cost);
    for (guint i = 0; i < cost->workflows->len; i++) {
        const WorkflowCost *own = &g_array_index(cost->workflows, WorkflowCost, i);
        save_cost(store, "workflow", project, own->workflow->name, own->workflow->name, &own->cost);
    }
    for (guint i = 0; i < cost->systems->len; i++) {
        const SystemCost *own = &g_array_index(cost->systems, SystemCost, i);
        save_cost(store, "os", project, NULL, own->name, &own->cost);
    }
}

static void save_period(Store *store, const char *name, const SpendPeriod *period)
{
    if (isnan(period->first_day))
        return;
    DateText first = date_format_day(period->first_day), last = date_format_day(period->last_day);
    FINDING_INSERT(store, trend_period, .period = name, .first_day = first.text,
                   .last_day = last.text, .jobs = period->spend.jobs,
                   .run_time_s = period->spend.seconds,
                   .billed_minutes = period->spend.billed_minutes,
                   .price = round_price(period->spend.price), .run_median_s = period->run_median);
}

static void save_calendar(Store *store, const Calendar *calendar)
{
    for (guint i = 0; i < calendar->weeks->len; i++)
        save_period(store, "week", &g_array_index(calendar->weeks, SpendPeriod, i));
    for (MonthPeriod month = 0; month < MONTH_PERIODS; month++)
        save_period(store, month_period_name(month), &calendar->months[month]);
}

void store_save_trends(Store *store, const History *history, const Trends *trends)
{
    sql_script(store, "DELETE FROM trend_change; DELETE FROM trend_drift;"
                      "DELETE FROM trend_change_cell; DELETE FROM trend_limit;"
                      "DELETE FROM trend_disabled; DELETE FROM trend_unexpected_pass;"
                      "DELETE FROM trend_vanished; DELETE FROM trend_slow_test;"
                      "DELETE FROM trend_duration; DELETE FROM trend_cost;"
                      "DELETE FROM trend_period;");
    save_calendar(store, &trends->calendar);
    for (guint i = 0; i < trends->changes->len; i++)
        save_change(store, &g_array_index(trends->changes, TimingChange, i));
    for (guint i = 0; i < trends->limit_warnings->len; i++)
        save_limit_warning(store, &g_array_index(trends->limit_warnings, LimitWarning, i));
    for (guint i = 0; i < trends->disabled->len; i++)
        save_disabled(store, history, &g_array_index(trends->disabled, DisabledTest, i));
    for (guint i = 0; i < trends->unexpected_passes->len; i++)
        save_unexpected_pass(store, history,
                             &g_array_index(trends->unexpected_passes, UnexpectedPass, i));
    for (guint i = 0; i < trends->vanished->len; i++)
        save_vanished(store, history, &g_array_index(trends->vanished, VanishedTest, i));
    for (guint i = 0; i < trends->slowest_tests->len; i++)
        save_slow_test(store, history, &g_array_index(trends->slowest_tests, SlowTest, i));
    for (guint i = 0; i < trends->slowest_series->len; i++) {
        const SeriesFigures *figures = trends->slowest_series->pdata[i];
        save_durations(store, figures->series, NULL, &figures->durations, figures);
    }
    for (guint i = 0; i < trends->steps->len; i++) {
        const StepFigures *step = &g_array_index(trends->steps, StepFigures, i);
        save_durations(store, step->series, step->name, &step->durations, NULL);
    }
    for (guint i = 0; i < trends->costs->len; i++)
        save_project_cost(store, &g_array_index(trends->costs, ProjectCost, i));
    for (guint i = 0; i < trends->dearest_series->len; i++) {
        const SeriesFigures *figures = trends->dearest_series->pdata[i];
        const Workflow *workflow = figures->series->workflow;
        save_cost(store, "job", workflow->project, workflow->name, figures->series->name,
                  &figures->cost);
    }
}
