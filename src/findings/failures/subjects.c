/* Gathers each subject's events, counts its executions, and has it judged. */
#include "findings/failures/subjects.h"

#include "base/hash.h"
#include "findings/failures/index.h"
#include "findings/failures/reruns.h"
#include "store/history.h"

typedef struct {
    Findings *findings;
    Reruns *reruns;
    Slices *slices;
    guint *cell_numbers; /* by Series.index: one more than its cell in the subject at hand */
    /* Of the project at hand: */
    GPtrArray *subjects;
    Subject **by_test;
    GHashTable *by_family;
} Gatherer;

guint64 subject_hash(const History *history, guint32 test, const Series *series)
{
    if (test == NO_TEST)
        return hash_text(series->workflow->id, series->family);
    return hash_number(series->workflow->project->id, g_array_index(history->tests, Test, test).id);
}

static void subject_free(gpointer data)
{
    Subject *subject = data;
    g_array_unref(subject->cells);
    g_array_unref(subject->events);
    g_array_unref(subject->other_events);
    g_free(subject);
}

static gpointer family_key(const Series *series)
{
    return GSIZE_TO_POINTER(subject_hash(NULL, NO_TEST, series));
}

static Subject *find_subject(const Gatherer *gatherer, guint32 test, const Series *series)
{
    return test == NO_TEST ? g_hash_table_lookup(gatherer->by_family, family_key(series))
                           : gatherer->by_test[test];
}

static Subject *add_subject(Gatherer *gatherer, guint32 test, const Series *series)
{
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){
        .project = series->workflow->project,
        .test = test,
        .cells = g_array_new(FALSE, FALSE, sizeof(SubjectCell)),
        .events = g_array_new(FALSE, FALSE, sizeof(Event)),
        .other_events = g_array_new(FALSE, FALSE, sizeof(Event)),
    };
    g_ptr_array_add(gatherer->subjects, subject);
    if (test == NO_TEST)
        g_hash_table_insert(gatherer->by_family, family_key(series), subject);
    else
        gatherer->by_test[test] = subject;
    return subject;
}

static void add_event(Gatherer *gatherer, guint32 test, Event event)
{
    const Run *run = event.job->run;
    const Series *series = event.job->series;
    Subject *subject = find_subject(gatherer, test, series);
    if (!subject && !run->in_window)
        return;
    event.proven = !event.failures || reruns_passed(gatherer->reruns, event.failures);
    if (!run->on_default_branch && !event.proven)
        return;
    subject = subject ? subject : add_subject(gatherer, test, series);
    event.lane = timeline_lane(gatherer->findings, series);
    event.moment = run_moment(run);
    g_array_append_val(run->on_default_branch ? subject->events : subject->other_events, event);
}

static void gather_failures(Gatherer *gatherer, const Job *job)
{
    guint count;
    Failure *failures = index_failures(gatherer->findings, job, &count);
    for (guint i = 0, end = 0; i < count; i = end) {
        while (end < count && failures[end].test == failures[i].test)
            end++;
        if (failure_is_telling(&failures[i]))
            add_event(gatherer, failures[i].test, (Event){job, &failures[i], end - i});
    }
}

static void gather_retries(Gatherer *gatherer, const Job *job)
{
    const JobResults *results = history_results(gatherer->findings->history, job);
    guint32 last = NO_TEST;
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (outcome->retries && outcome->status == RESULT_PASSED && outcome->test != last &&
            !findings_failure(gatherer->findings, job, outcome->test)) {
            add_event(gatherer, outcome->test, (Event){job});
            last = outcome->test;
        }
    }
}

/* Events within the window make subjects; older ones only tell where a breakage began. */
static void gather_events(Gatherer *gatherer, const Project *project, gboolean in_window)
{
    for (guint i = 0; i < project->runs->len; i++) {
        const Run *run = project->runs->pdata[i];
        if (in_window ? !run->in_window : run->in_window || !run->on_default_branch)
            continue;
        for (guint j = 0; j < run->jobs->len; j++) {
            gather_failures(gatherer, run->jobs->pdata[j]);
            if (in_window)
                gather_retries(gatherer, run->jobs->pdata[j]);
        }
    }
}

static SubjectCell *add_cell(const Gatherer *gatherer, Subject *subject, const Series *series)
{
    SubjectCell cell = {series, timeline_lane(gatherer->findings, series)};
    g_array_append_val(subject->cells, cell);
    return subject_cell(subject, subject->cells->len - 1);
}

/* Series are counted one after another, so the subject's cell is its last or a new one. */
static void count(const Gatherer *gatherer, Subject *subject, const Job *job, gint executions)
{
    if (!subject)
        return;
    SubjectCell *cell = subject->cells->len ? subject_cell(subject, subject->cells->len - 1) : NULL;
    if (!cell || cell->series != job->series)
        cell = add_cell(gatherer, subject, job->series);
    *(job->run->on_default_branch ? &cell->executions : &cell->other_executions) += executions;
}

/* Takes back the tests that the job named but says nothing about. */
static void discount_job(const Gatherer *gatherer, const Job *job)
{
    const JobResults *results = history_results(gatherer->findings->history, job);
    for (guint i = 0; i < results->outcome_count; i++) {
        guint32 test = results->outcomes[i].test;
        if (gatherer->by_test[test] && (i == 0 || results->outcomes[i - 1].test != test) &&
            timeline_verdict(gatherer->findings, job, test) == VERDICT_SKIP)
            count(gatherer, gatherer->by_test[test], job, -1);
    }
}

/* Jobs in a row that ran the same tests. Counting them together spares a step for each pass. */
typedef struct {
    const Job *job;
    const TestList *list;
    gint length;
} Batch;

static void count_batch(const Gatherer *gatherer, const Batch *batch)
{
    for (guint i = 0; batch->length && i < batch->list->count; i++)
        if (i == 0 || batch->list->tests[i - 1] != batch->list->tests[i])
            count(gatherer, gatherer->by_test[batch->list->tests[i]], batch->job, batch->length);
}

/* A job that names only failures is taken to have run each test that failed in its workflow. */
static void count_implied(const Gatherer *gatherer, const Batch *batch, GHashTable *suspects)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, suspects);
    for (gpointer subject; batch->length && g_hash_table_iter_next(&iterator, &subject, NULL);)
        count(gatherer, subject, batch->job, batch->length);
}

static void count_named_only(const Gatherer *gatherer, const Job *job, GHashTable *suspects)
{
    const TestList *list = history_results(gatherer->findings->history, job)->list;
    for (guint i = 0; i < list->count; i++) {
        Subject *subject = gatherer->by_test[list->tests[i]];
        if (subject && (i == 0 || list->tests[i - 1] != list->tests[i]) &&
            !g_hash_table_contains(suspects, subject))
            count(gatherer, subject, job, 1);
    }
}

static void count_series(const Gatherer *gatherer, const Series *series, GHashTable *suspects)
{
    Subject *family = find_subject(gatherer, NO_TEST, series);
    Batch named[2] = {0}, implied[2] = {0}; /* on other branches, and on the default one */
    for (guint i = 0; i < series->jobs->len; i++) {
        const Job *job = series->jobs->pdata[i];
        if (!job->run->in_window)
            continue;
        if (family && timeline_verdict(gatherer->findings, job, NO_TEST) != VERDICT_SKIP)
            count(gatherer, family, job, 1);
        const Job *usual = timeline_usual_job(gatherer->findings, job);
        const TestList *list =
            history_results(gatherer->findings->history, usual ? usual : job)->list;
        int side = job->run->on_default_branch ? 1 : 0;
        if (job_implies_passes(job)) {
            implied[side] = (Batch){job, list, implied[side].length + 1};
            count_named_only(gatherer, job, suspects);
        } else if (list == named[side].list) {
            named[side].length++;
        } else if (list->count) {
            count_batch(gatherer, &named[side]);
            named[side] = (Batch){job, list, 1};
        }
        discount_job(gatherer, job);
    }
    for (int side = 0; side < 2; side++) {
        count_batch(gatherer, &named[side]);
        count_implied(gatherer, &implied[side], suspects);
    }
}

/* The subjects among the tests that failed in the workflow. */
static GHashTable *find_suspects(const Gatherer *gatherer, const Workflow *workflow)
{
    GHashTable *suspects = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < workflow->series->len; i++) {
        const GPtrArray *jobs = ((const Series *)workflow->series->pdata[i])->jobs;
        for (guint j = 0; j < jobs->len; j++) {
            const Job *job = jobs->pdata[j];
            guint failure_count = 0;
            const Failure *failures = findings_of_job(gatherer->findings, job, &failure_count);
            for (guint k = 0; job->run->in_window && k < failure_count; k++)
                if (failures[k].test != NO_TEST && gatherer->by_test[failures[k].test])
                    g_hash_table_add(suspects, gatherer->by_test[failures[k].test]);
        }
    }
    return suspects;
}

static void count_executions(const Gatherer *gatherer, const Workflow *workflow)
{
    g_autoptr(GHashTable) suspects = find_suspects(gatherer, workflow);
    for (guint i = 0; i < workflow->series->len; i++)
        count_series(gatherer, workflow->series->pdata[i], suspects);
}

static int compare_cells(gconstpointer a, gconstpointer b)
{
    return ORDER(((const SubjectCell *)a)->lane, ((const SubjectCell *)b)->lane);
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    const Event *left = a, *right = b;
    return left->lane != right->lane ? ORDER(left->lane, right->lane)
                                     : ORDER(left->job->index, right->job->index);
}

static void number_cells(const Gatherer *gatherer, const Subject *subject, gboolean clear)
{
    for (guint i = 0; i < subject->cells->len; i++)
        gatherer->cell_numbers[subject_cell(subject, i)->series->index] = clear ? 0 : i + 1;
}

static void link_events(const Gatherer *gatherer, GArray *events)
{
    for (guint i = 0; i < events->len; i++) {
        Event *event = &g_array_index(events, Event, i);
        event->cell = gatherer->cell_numbers[event->job->series->index] - 1;
    }
}

static void order_subject(const Gatherer *gatherer, Subject *subject)
{
    number_cells(gatherer, subject, FALSE);
    for (guint i = 0; i < subject->events->len; i++) {
        const Job *job = subject_event(subject, i)->job;
        guint *number = &gatherer->cell_numbers[job->series->index];
        if (!*number) {
            add_cell(gatherer, subject, job->series);
            *number = subject->cells->len;
        }
        subject_cell(subject, *number - 1)->events += job->run->in_window ? 1 : 0;
    }
    g_array_sort(subject->cells, compare_cells);
    g_array_sort(subject->events, compare_events);
    number_cells(gatherer, subject, FALSE);
    link_events(gatherer, subject->events);
    link_events(gatherer, subject->other_events);
    number_cells(gatherer, subject, TRUE);
}

static void judge_project(Gatherer *gatherer, const Project *project)
{
    gather_events(gatherer, project, TRUE);
    if (!gatherer->subjects->len)
        return;
    gather_events(gatherer, project, FALSE);
    for (guint i = 0; i < project->workflows->len; i++)
        count_executions(gatherer, project->workflows->pdata[i]);
    for (guint i = 0; i < gatherer->subjects->len; i++) {
        Subject *subject = gatherer->subjects->pdata[i];
        order_subject(gatherer, subject);
        gboolean broken_now = breakages_add(gatherer->findings, subject, gatherer->slices);
        flaky_add(gatherer->findings, subject, broken_now);
        if (subject->test != NO_TEST)
            gatherer->by_test[subject->test] = NULL;
    }
    g_hash_table_remove_all(gatherer->by_family);
    g_ptr_array_set_size(gatherer->subjects, 0);
}

void subjects_judge(Findings *findings)
{
    const History *history = findings->history;
    g_autoptr(Reruns) reruns = reruns_new(findings);
    g_autoptr(Slices) slices = slices_new(history);
    g_autofree guint *cell_numbers = g_new0(guint, history->series->len);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(subject_free);
    g_autofree Subject **by_test = g_new0(Subject *, history->tests->len);
    g_autoptr(GHashTable) by_family = g_hash_table_new(NULL, NULL);
    Gatherer gatherer = {findings, reruns, slices, cell_numbers, subjects, by_test, by_family};
    for (guint i = 0; i < history->projects->len; i++)
        judge_project(&gatherer, history->projects->pdata[i]);
}
