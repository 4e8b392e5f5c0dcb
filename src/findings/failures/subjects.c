#include "findings/failures/subjects.h"

#include "base/order.h"
#include "store/history.h"

enum { STRIDE = 16 }; /* tests that a search skips at a time */

static void subject_free(gpointer data)
{
    Subject *subject = data;
    g_ptr_array_unref(subject->workflows);
    g_ptr_array_unref(subject->elsewhere);
    g_free(subject);
}

static void add_failure(const BranchEvidence *evidence, GPtrArray *subjects, GHashTable *by_hash,
                        Failure *failure)
{
    const Run *run = failure->job->run;
    if (run->base != evidence->branch || !run->in_window || !failure_is_telling(failure) ||
        (!run->branch && !failure->is_retry && !reruns_passed(evidence->reruns, failure)))
        return;
    guint32 test = renames_latest(evidence->renames, failure->test);
    const Series *series =
        timeline_lane_of(evidence->failures->timeline, failure->job, LANES_OF_JOBS)->cell;
    gpointer key = GSIZE_TO_POINTER(subject_hash(evidence->failures->history, test, series));
    Subject *subject = g_hash_table_lookup(by_hash, key);
    if (!subject) {
        subject = g_new(Subject, 1);
        *subject = (Subject){test, series, g_ptr_array_new(), g_ptr_array_new()};
        g_hash_table_insert(by_hash, key, subject);
        g_ptr_array_add(subjects, subject);
    }
    if (!g_ptr_array_find(subject->workflows, run->workflow, NULL))
        g_ptr_array_add(subject->workflows, run->workflow);
    gboolean is_repeat =
        subject->elsewhere->len &&
        ((const Failure *)subject->elsewhere->pdata[subject->elsewhere->len - 1])->job ==
            failure->job;
    if (!run->branch && !is_repeat)
        g_ptr_array_add(subject->elsewhere, failure);
}

static int compare_subjects(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Subject *const *)a)->test, (*(const Subject *const *)b)->test);
}

GPtrArray *subjects_find(const BranchEvidence *evidence)
{
    GPtrArray *subjects = g_ptr_array_new_with_free_func(subject_free);
    g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL);
    const GArray *lists[] = {evidence->failures->all, evidence->failures->retries};
    for (gsize k = 0; k < G_N_ELEMENTS(lists); k++)
        for (guint i = 0; i < lists[k]->len; i++)
            add_failure(evidence, subjects, by_hash, &g_array_index(lists[k], Failure, i));
    g_ptr_array_sort(subjects, compare_subjects);
    return subjects;
}

typedef struct {
    const BranchEvidence *evidence;
    const Subject *subject;
    gboolean failed_here; /* in the workflow at hand */
    guint32 former;       /* the name that the test had before, or NO_TEST */
} TrailMaker;

typedef enum { LISTED_NOT, LISTED_AS_PASSED, LISTED_OTHERWISE } Listed;

/* Subjects are read in the order of their tests, so each search of a job goes on from where its
 * last one ended. */
static Listed look_up(Bookmark *mark, const JobResults *results, guint32 test)
{
    const guint32 *tests = results->list->tests;
    guint count = results->list->count;
    if (mark->position && tests[mark->position - 1] >= test)
        *mark = (Bookmark){0};
    while (mark->position + STRIDE < count && tests[mark->position + STRIDE] < test)
        mark->position += STRIDE;
    while (mark->position < count && tests[mark->position] < test)
        mark->position++;
    if (mark->position == count || tests[mark->position] != test)
        return LISTED_NOT;
    while (mark->outcome < results->outcome_count && results->outcomes[mark->outcome].test < test)
        mark->outcome++;
    return mark->outcome < results->outcome_count && results->outcomes[mark->outcome].test == test
               ? LISTED_OTHERWISE
               : LISTED_AS_PASSED;
}

/* Returns FALSE if the job says nothing about the subject. */
static gboolean read_job(TrailMaker *maker, const Job *job, Execution *execution)
{
    const FailureList *failures = maker->evidence->failures;
    guint32 test = maker->subject->test;
    *execution = (Execution){job, .moment = run_moment(job->run)};
    if (test != NO_TEST) {
        const JobResults *results = timeline_results(failures->timeline, job);
        Listed listed = look_up(&maker->evidence->bookmarks[job->index], results, test);
        for (guint32 name = maker->former; listed == LISTED_NOT && name != NO_TEST;
             name = renames_former(maker->evidence->renames, name)) {
            test = name;
            listed = test_list_find(results->list, name) < 0 ? LISTED_NOT : LISTED_OTHERWISE;
        }
        /* A job that names only failures is taken to run each test that failed in its workflow. */
        if (listed == LISTED_NOT)
            return maker->failed_here && job_implies_passes(job);
        if (listed == LISTED_AS_PASSED)
            return TRUE;
    }
    Verdict verdict = failure_list_verdict(failures, job, test);
    execution->failed = verdict == VERDICT_FAIL;
    if (execution->failed)
        execution->failure = failure_list_find(failures, job, test);
    else if (verdict == VERDICT_PASS && test != NO_TEST)
        execution->failure = failure_list_find_retry(failures, job, test);
    execution->proven =
        execution->failure &&
        (!execution->failed || reruns_passed(maker->evidence->reruns, execution->failure));
    return verdict != VERDICT_SKIP;
}

static guint window_start(const Lane *lane)
{
    return lane->first_turn_in_window < lane->turns->len
               ? g_array_index(lane->turns, guint, lane->first_turn_in_window)
               : lane->jobs->len;
}

/* If the subject fails as the window begins, the moment of its last pass before that. */
static Moment find_start(TrailMaker *maker, const Lane *lane)
{
    Execution execution = {0};
    guint start = window_start(lane), first = start;
    while (start && first < lane->jobs->len &&
           !read_job(maker, lane->jobs->pdata[first], &execution))
        first++;
    if (!start || first == lane->jobs->len || !execution.failed)
        return MOMENT_NOT_YET;
    while (start-- > 0)
        if (read_job(maker, lane->jobs->pdata[start], &execution) && !execution.failed)
            return execution.moment;
    return MOMENT_NEVER;
}

static Trail read_lane(TrailMaker *maker, const Lane *lane, Moment start)
{
    guint first = MIN(window_start(lane), lane_position(lane, start));
    Trail trail = {lane};
    for (guint i = first; i < lane->jobs->len; i++) {
        Execution execution;
        if (!read_job(maker, lane->jobs->pdata[i], &execution))
            continue;
        if (!trail.executions) {
            trail.executions = g_new(Execution, lane->jobs->len - i);
            trail.is_late =
                execution.moment > run_moment(((const Job *)lane->jobs->pdata[first])->run);
        }
        trail.executions[trail.count++] = execution;
        trail.failures += execution.failed;
    }
    for (guint i = 0; trail.failures && i < trail.count; i++)
        trail.lone_failures += trail_fails_alone(&trail, i);
    return trail;
}

static void trails_clear(gpointer data)
{
    Trails *trails = data;
    for (guint i = 0; i < trails->lanes->lanes->len; i++)
        g_free(trails->trails[i].executions);
    g_free(trails->trails);
}

gboolean subject_may_be_in(const Subject *subject, const Lane *lane)
{
    return subject->test != NO_TEST || g_strcmp0(lane->cell->family, subject->series->family) == 0;
}

static gboolean may_hold(const Subject *subject, const Lane *lane)
{
    return lane->is_history && subject_may_be_in(subject, lane);
}

static void read_workflow(TrailMaker *maker, const Workflow *workflow, GArray *all)
{
    const Subject *subject = maker->subject;
    const LaneSet *set =
        timeline_lanes(maker->evidence->failures->timeline, maker->evidence->branch, workflow,
                       subject->test == NO_TEST ? LANES_OF_JOBS : LANES_OF_TESTS);
    Lane **lanes = (Lane **)set->lanes->pdata;
    Moment start = MOMENT_NOT_YET;
    for (guint i = 0; maker->failed_here && i < set->lanes->len; i++) {
        Moment own = may_hold(subject, lanes[i]) ? find_start(maker, lanes[i]) : start;
        start = MIN(start, own);
    }
    Trails trails = {workflow, set, g_new0(Trail, set->lanes->len)};
    guint executions = 0;
    for (guint i = 0; i < set->lanes->len; i++) {
        if (may_hold(subject, lanes[i]))
            trails.trails[i] = read_lane(maker, lanes[i], start);
        executions += trails.trails[i].count;
    }
    if (executions || maker->failed_here)
        g_array_append_val(all, trails);
    else
        trails_clear(&trails);
}

GArray *subject_read(const BranchEvidence *evidence, const Subject *subject)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Trails));
    g_array_set_clear_func(all, trails_clear);
    const GPtrArray *workflows = evidence->branch->project->workflows;
    TrailMaker maker = {evidence, subject,
                        .former = renames_former(evidence->renames, subject->test)};
    for (guint i = 0; i < workflows->len; i++) {
        maker.failed_here = g_ptr_array_find(subject->workflows, workflows->pdata[i], NULL);
        if (maker.failed_here || subject->test != NO_TEST)
            read_workflow(&maker, workflows->pdata[i], all);
    }
    return all;
}
