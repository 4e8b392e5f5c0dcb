#include "findings/failures/courses.h"

/* When other tests fail in a job out of the blue, one more is no surprise. Their share counts
 * double, after it is thinned by a few more passes so that a tiny suite proves little. */
static const double NOISE_FACTOR = 2, NOISE_PASSES = 8, MOST_NOISE = 0.9;

static void count_blips(CourseMaker *maker, const Job *before, const Job *job, const Job *after)
{
    const FailureList *list = maker->evidence->failures;
    guint count;
    const Failure *failures = failure_list_of_job(list, job, &count);
    for (guint i = 0; job->run->in_window && i < count; i++)
        maker->blips[job->index] +=
            failures[i].test != NO_TEST && failure_is_telling(&failures[i]) &&
            failure_list_verdict(list, before, failures[i].test) == VERDICT_PASS &&
            !(after && failure_list_verdict(list, after, failures[i].test) == VERDICT_FAIL);
}

CourseMaker course_maker_new(const BranchEvidence *evidence)
{
    CourseMaker maker = {evidence, g_new0(guint, evidence->failures->history->jobs->len),
                         g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(Showing)),
                         g_array_new(FALSE, FALSE, sizeof(Moment))};
    g_autoptr(GPtrArray) lanes =
        timeline_list_lanes(evidence->failures->timeline, evidence->branch, LANES_OF_TESTS);
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        const Job *const *jobs = (const Job *const *)lane->jobs->pdata;
        for (guint k = 1; lane->is_history && k < lane->jobs->len; k++)
            count_blips(&maker, jobs[k - 1], jobs[k], k + 1 < lane->jobs->len ? jobs[k + 1] : NULL);
    }
    return maker;
}

void course_maker_clear(CourseMaker *maker)
{
    g_free(maker->blips);
    g_ptr_array_unref(maker->members);
    g_array_unref(maker->showings);
    g_array_unref(maker->moments);
}

static float find_noise(const CourseMaker *maker, const Trail *trail, guint index)
{
    const Execution *execution = &trail->executions[index];
    double blips = maker->blips[execution->job->index];
    gboolean is_blip = execution->failed && !execution[-1].failed &&
                       !(index + 1 < trail->count && execution[1].failed);
    double share =
        (blips - is_blip) / (blips + (double)execution->job->tests.passed + NOISE_PASSES);
    return (float)CLAMP(NOISE_FACTOR * share, 0, MOST_NOISE);
}

static void add_execution(Showing *showing, const Execution *execution, const FailureGroup **cause)
{
    const FailureGroup *own = execution->failed ? failure_cause(execution->failure) : NULL;
    if (own && *cause && !showing->failures)
        showing->cause = own == *cause ? CAUSE_SAME : CAUSE_OTHER;
    *cause = own ? own : *cause;
    guint16 *count = execution->failed ? &showing->failures : &showing->passes;
    *count += *count < G_MAXUINT16;
}

/* Merges the members' executions that are not known to be broken into one showing for each run. */
static void gather_showings(CourseMaker *maker, gboolean is_test)
{
    Trail **members = (Trail **)maker->members->pdata;
    guint count = maker->members->len;
    g_autofree guint *next = g_new0(guint, count);
    const FailureGroup *cause = NULL;
    for (Moment moment = MOMENT_NEVER, following; moment != MOMENT_NOT_YET; moment = following) {
        Showing showing = {0};
        following = MOMENT_NOT_YET;
        for (guint k = 0; k < count; k++) {
            const Execution *all = members[k]->executions;
            for (; next[k] < members[k]->count && all[next[k]].moment == moment; next[k]++) {
                if (!all[next[k]].broken)
                    add_execution(&showing, &all[next[k]], &cause);
                if (count == 1 && is_test && next[k])
                    showing.noise = find_noise(maker, members[k], next[k]);
            }
            if (next[k] < members[k]->count)
                following = MIN(following, all[next[k]].moment);
        }
        if (!showing.failures && !showing.passes)
            continue;
        /* A nightly mail may say that the night before, which is not in the history, failed too. */
        const Execution *first =
            count == 1 && !maker->showings->len ? members[0]->executions : NULL;
        for (int i = first && first->failed && first->failure->failed_before; i >= 0; i--) {
            g_array_append_val(maker->showings, showing);
            g_array_append_val(maker->moments, moment);
        }
    }
}

Course course_of_members(CourseMaker *maker, const Subject *subject, const Trails *trails)
{
    g_array_set_size(maker->showings, 0);
    g_array_set_size(maker->moments, 0);
    gather_showings(maker, subject->test != NO_TEST);
    Course course = {(const Showing *)maker->showings->data, maker->showings->len}, all = {0};
    for (guint i = 1; i + 1 < course.count; i++) {
        const Showing *own = &course.showings[i];
        course.lone_failures +=
            own->failures == 1 && (own->passes || (own[-1].passes && own[1].passes));
    }
    all.lone_failures = course.lone_failures;
    course.is_newcomer = TRUE;
    for (guint i = 0; i < maker->members->len; i++) {
        const Trail *trail = maker->members->pdata[i];
        all.lone_failures -= trail->lone_failures;
        course.executions += trail->count;
        course.is_newcomer &= trail->is_late;
    }
    for (guint i = 0; i < trails->lanes->lanes->len; i++) {
        all.lone_failures += trails->trails[i].lone_failures;
        all.executions += trails->trails[i].count;
        all.count += trails->trails[i].count > 0;
    }
    /* A test that flakes in other cells may well do so in these. */
    if ((double)all.lone_failures * course.executions >=
        (double)course.lone_failures * all.executions) {
        course.lone_failures = all.lone_failures;
        course.executions = all.executions;
    }
    /* A cell is in about this many slices, and a breakage may have any of them. */
    course.onset_share = 1 / (1 + log2(all.count));
    return course;
}

Course course_of_trail(CourseMaker *maker, const Subject *subject, const Trails *trails,
                       Trail *trail)
{
    g_ptr_array_set_size(maker->members, 0);
    g_ptr_array_add(maker->members, trail);
    return course_of_members(maker, subject, trails);
}
