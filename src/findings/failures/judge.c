/* The cells of a slice are judged as one course, the widest slice first and single cells last. So
 * six cells that fail in one run count as much as one cell that fails six times. What a slice shows
 * to be broken is left out of the narrower ones. */
#include "findings/failures/judge.h"

#include "base/hash.h"
#include "findings/failures/model.h"

/* Failures in a row are a breakage if the test was this likely broken at one of them. */
static const double BROKEN_CHANCE = 0.6;
/* One failure is enough only where the project's history shows that such failures mostly last. */
static const double LONE_LASTING_CHANCE = 0.5;
/* A failure at either end that has less than this share of that chance is a flake beside it. So
 * is a doubtful first failure with another cause than the next. */
static const double EDGE_SHARE = 0.3;

/* The model learns from about this many showings, of evenly spread subjects. */
enum { LESSON_SHOWINGS = 60000 };

/* When other tests fail in a job out of the blue, one more is no surprise. Their share counts
 * double, after it is thinned by a few more passes so that a tiny suite proves little. */
static const double NOISE_FACTOR = 2, NOISE_PASSES = 8, MOST_NOISE = 0.9;

struct Judge {
    const Evidence *evidence;
    Model models[2];  /* of tests, and of jobs */
    guint *blips;     /* by Job.index: tests that fail there, and not in the job before or after */
    GArray *showings; /* Showing: the course at hand */
    GArray *moments;  /* Moment, in step with those */
    GPtrArray *members; /* Trail: those of the slice at hand */
};

static void count_blips(Judge *judge, const Job *before, const Job *job, const Job *after)
{
    const FailureList *list = judge->evidence->failures;
    guint count;
    const Failure *failures = failure_list_of_job(list, job, &count);
    for (guint i = 0; job->run->in_window && i < count; i++)
        judge->blips[job->index] +=
            failures[i].test != NO_TEST && failure_is_telling(&failures[i]) &&
            failure_list_verdict(list, before, failures[i].test) == VERDICT_PASS &&
            !(after && failure_list_verdict(list, after, failures[i].test) == VERDICT_FAIL);
}

static float find_noise(const Judge *judge, const Trail *trail, guint index)
{
    const Execution *execution = &trail->executions[index];
    double blips = judge->blips[execution->job->index];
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
static void gather_showings(Judge *judge, gboolean is_test)
{
    Trail **members = (Trail **)judge->members->pdata;
    guint count = judge->members->len;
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
                    showing.noise = find_noise(judge, members[k], next[k]);
            }
            if (next[k] < members[k]->count)
                following = MIN(following, all[next[k]].moment);
        }
        if (!showing.failures && !showing.passes)
            continue;
        /* A nightly mail may say that the night before, which is not in the history, failed too. */
        const Execution *first =
            count == 1 && !judge->showings->len ? members[0]->executions : NULL;
        for (int i = first && first->failed && first->failure->failed_before; i >= 0; i--) {
            g_array_append_val(judge->showings, showing);
            g_array_append_val(judge->moments, moment);
        }
    }
}

/* The course of the members, which is valid until the next one is made. */
static Course make_course(Judge *judge, const Subject *subject, const Trails *trails)
{
    g_array_set_size(judge->showings, 0);
    g_array_set_size(judge->moments, 0);
    gather_showings(judge, subject->test != NO_TEST);
    Course course = {(const Showing *)judge->showings->data, judge->showings->len}, all = {0};
    for (guint i = 1; i + 1 < course.count; i++) {
        const Showing *own = &course.showings[i];
        course.lone_failures +=
            own->failures == 1 && (own->passes || (own[-1].passes && own[1].passes));
    }
    all.lone_failures = course.lone_failures;
    course.is_newcomer = TRUE;
    for (guint i = 0; i < judge->members->len; i++) {
        const Trail *trail = judge->members->pdata[i];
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

static Course make_lane_course(Judge *judge, const Subject *subject, const Trails *trails,
                               Trail *trail)
{
    g_ptr_array_set_size(judge->members, 0);
    g_ptr_array_add(judge->members, trail);
    return make_course(judge, subject, trails);
}

/* The courses from which one model learns, and the size of the history that they are part of. */
typedef struct {
    GArray *courses;      /* Course, which own their showings */
    GHashTable *patterns; /* hash_failures of each of those */
    double lanes, executions, lanes_read, executions_read;
    guint subjects, subjects_read, showings;
} Lesson;

static guint64 hash_failures(const Trail *trail)
{
    guint64 hash = 0;
    for (guint i = 0; i < trail->count; i++) {
        const Execution *execution = &trail->executions[i];
        const FailureGroup *cause = execution->failed ? failure_cause(execution->failure) : NULL;
        if (execution->failed)
            hash = hash_number(hash_number(hash, execution->moment), cause ? cause->id : 0);
    }
    return hash;
}

/* A hundred tests that fail in the same runs for the same cause teach no more than one. */
static void add_to_lesson(Judge *judge, Lesson *lesson, const Subject *subject)
{
    g_autoptr(GArray) all = subject_read(judge->evidence, subject);
    for (guint i = 0; i < all->len; i++) {
        const Trails *trails = &g_array_index(all, Trails, i);
        for (guint k = 0; k < trails->lanes->lanes->len; k++) {
            if (!trails->trails[k].failures)
                continue;
            Course course = make_lane_course(judge, subject, trails, &trails->trails[k]);
            lesson->lanes_read++;
            lesson->executions_read += course.count;
            if (!g_hash_table_add(lesson->patterns,
                                  GSIZE_TO_POINTER(hash_failures(&trails->trails[k]))))
                continue;
            course.showings = g_memdup2(course.showings, course.count * sizeof(Showing));
            course.onset_share = 1;
            g_array_append_val(lesson->courses, course);
            lesson->showings += course.count;
        }
    }
    lesson->subjects_read++;
}

static void measure_lane(Lesson *lesson, const Lane *lane, LaneKind kind)
{
    double most = 0;
    for (guint turn = lane->first_turn_in_window; turn < lane->turns->len; turn++) {
        Turn jobs = lane_turn(lane, turn);
        double count = kind == LANES_OF_JOBS;
        for (guint i = 0; kind == LANES_OF_TESTS && i < jobs.count; i++)
            count += (double)(jobs.jobs[i]->tests.passed + jobs.jobs[i]->tests.failed);
        lesson->executions += count;
        most = MAX(most, count);
    }
    lesson->lanes += most;
}

static Model learn(Judge *judge, const GPtrArray *subjects, LaneKind kind)
{
    const Evidence *evidence = judge->evidence;
    g_autoptr(GArray) courses = g_array_new(FALSE, FALSE, sizeof(Course));
    g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
    Lesson lesson = {courses, patterns};
    const GPtrArray *workflows = evidence->branch->project->workflows;
    for (guint i = 0; i < workflows->len; i++) {
        const GPtrArray *lanes = timeline_lanes(evidence->failures->timeline, evidence->branch,
                                                workflows->pdata[i], kind)
                                     ->lanes;
        for (guint k = 0; k < lanes->len; k++) {
            const Lane *lane = lanes->pdata[k];
            if (lane->is_history)
                measure_lane(&lesson, lane, kind);
            const Job *const *jobs = (const Job *const *)lane->jobs->pdata;
            for (guint n = 1; lane->is_history && kind == LANES_OF_TESTS && n < lane->jobs->len;
                 n++)
                count_blips(judge, jobs[n - 1], jobs[n],
                            n + 1 < lane->jobs->len ? jobs[n + 1] : NULL);
        }
    }
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if ((subject->test == NO_TEST) != (kind == LANES_OF_JOBS))
            continue;
        lesson.subjects++;
        if (lesson.showings < LESSON_SHOWINGS * (0.5 + 0.5 * i / subjects->len))
            add_to_lesson(judge, &lesson, subject);
    }
    double share = lesson.subjects ? (double)lesson.subjects_read / lesson.subjects : 1;
    double clean_courses = MAX(lesson.lanes * share - lesson.lanes_read, 0);
    Model model =
        model_learn((Course *)courses->data, courses->len, clean_courses,
                    MAX(lesson.executions * share - lesson.executions_read - clean_courses, 0));
    for (guint i = 0; i < courses->len; i++)
        g_free((gpointer)g_array_index(courses, Course, i).showings);
    return model;
}

Judge *judge_new(const Evidence *evidence, const GPtrArray *subjects)
{
    Judge *judge = g_new(Judge, 1);
    *judge = (Judge){evidence, .blips = g_new0(guint, evidence->failures->history->jobs->len),
                     g_array_new(FALSE, FALSE, sizeof(Showing)),
                     g_array_new(FALSE, FALSE, sizeof(Moment)), g_ptr_array_new()};
    judge->models[0] = learn(judge, subjects, LANES_OF_TESTS);
    judge->models[1] = learn(judge, subjects, LANES_OF_JOBS);
    return judge;
}

void judge_free(Judge *judge)
{
    g_free(judge->blips);
    g_array_unref(judge->showings);
    g_array_unref(judge->moments);
    g_ptr_array_unref(judge->members);
    g_free(judge);
}

/* Failures in a row of the course at hand. */
typedef struct {
    guint begin, end; /* in its showings */
    guint failures;
} Block;

static Block next_block(const Course *course, guint from)
{
    Block block = {from};
    while (block.begin < course->count && course->showings[block.begin].passes)
        block.begin++;
    for (block.end = block.begin; block.end < course->count && !course->showings[block.end].passes;)
        block.failures += course->showings[block.end++].failures;
    return block;
}

/* Marks the members' failures in the block, unless they are few and their commit also passed. */
static void mark_block(const Judge *judge, Block block, double chance_lasting)
{
    Moment first = g_array_index(judge->moments, Moment, block.begin);
    Moment last = g_array_index(judge->moments, Moment, block.end - 1);
    for (guint k = 0; k < judge->members->len; k++) {
        Trail *trail = judge->members->pdata[k];
        guint begin = 0, end;
        while (begin < trail->count && trail->executions[begin].moment < first)
            begin++;
        gboolean proven = FALSE;
        for (end = begin; end < trail->count && trail->executions[end].moment <= last; end++)
            proven |= trail->executions[end].proven;
        for (guint i = begin; i < end && (!proven || block.end - block.begin >= LASTING_RUNS);
             i++) {
            trail->failures -= !trail->executions[i].broken;
            trail->lone_failures -= !trail->executions[i].broken && trail_fails_alone(trail, i);
            trail->executions[i].broken = true;
            if (i + 1 == trail->count)
                trail->executions[i].failure->chance_lasting =
                    fmax(trail->executions[i].failure->chance_lasting, chance_lasting);
        }
    }
}

/* One failure that a pass has followed is no breakage, and a slice takes failures in two cells. */
static gboolean may_be_breakage(const Judge *judge, Block block)
{
    if (block.begin == block.end)
        return FALSE;
    Moment first = g_array_index(judge->moments, Moment, block.begin);
    Moment last = g_array_index(judge->moments, Moment, block.end - 1);
    if (judge->members->len == 1) {
        const Trail *trail = judge->members->pdata[0];
        return block.failures > 1 || trail->executions[trail->count - 1].moment == last;
    }
    guint cells = 0;
    for (guint k = 0; block.failures > 1 && cells < 2 && k < judge->members->len; k++) {
        const Trail *trail = judge->members->pdata[k];
        guint i = 0;
        while (i < trail->count &&
               (trail->executions[i].moment < first || trail->executions[i].broken))
            i++;
        cells += i < trail->count && trail->executions[i].moment <= last;
    }
    return cells > 1;
}

static void judge_course(const Judge *judge, const Model *model, const Course *course)
{
    g_autofree double *chances = NULL;
    for (Block whole = {0}; whole.end < course->count;) {
        Block block = whole = next_block(course, whole.end);
        if (!may_be_breakage(judge, block))
            continue;
        if (!chances)
            model_find_broken(model, course, chances = g_new(double, course->count));
        double most = 0;
        for (guint i = block.begin; i < block.end; i++)
            most = MAX(most, chances[i]);
        if (most < BROKEN_CHANCE)
            continue;
        while (chances[block.begin] < EDGE_SHARE * most ||
               (chances[block.begin] < BROKEN_CHANCE &&
                course->showings[block.begin + 1].cause == CAUSE_OTHER))
            block.begin++;
        while (chances[block.end - 1] < EDGE_SHARE * most)
            block.end--;
        double chance_lasting = block.end == course->count ? model_forecast(model, course) : NAN;
        if (whole.failures > 1 || chance_lasting >= LONE_LASTING_CHANCE)
            mark_block(judge, block, chance_lasting);
    }
}

static void forecast_trail(Judge *judge, const Subject *subject, const Trails *trails, Trail *trail)
{
    if (!trail->count || !trail->executions[trail->count - 1].failed)
        return;
    Failure *failure = trail->executions[trail->count - 1].failure;
    Course course = make_lane_course(judge, subject, trails, trail);
    failure->chance_lasting = model_forecast(&judge->models[subject->test == NO_TEST], &course);
    for (guint i = course.count; i-- > 0 && !course.showings[i].passes;)
        failure->streak++;
    failure->streak = MAX(failure->streak, 1);
}

void judge_trails(Judge *judge, const Subject *subject, const Trails *trails)
{
    const Model *model = &judge->models[subject->test == NO_TEST];
    const LaneSet *set = trails->lanes;
    for (guint i = 0; i < set->lanes->len; i++)
        forecast_trail(judge, subject, trails, &trails->trails[i]);
    for (guint i = 0; i < set->slices->len; i++) {
        const GPtrArray *slice = set->slices->pdata[i];
        guint failing = 0;
        g_ptr_array_set_size(judge->members, 0);
        for (guint k = 0; k < slice->len; k++) {
            Trail *trail = &trails->trails[((const Lane *)slice->pdata[k])->number];
            failing += trail->failures > 0;
            if (trail->count)
                g_ptr_array_add(judge->members, trail);
        }
        if (failing > 1) {
            Course course = make_course(judge, subject, trails);
            judge_course(judge, model, &course);
        }
    }
    for (guint i = 0; i < set->lanes->len; i++) {
        if (trails->trails[i].failures > trails->trails[i].lone_failures) {
            Course course = make_lane_course(judge, subject, trails, &trails->trails[i]);
            judge_course(judge, model, &course);
        }
    }
}

double judge_base_chance(const Judge *judge)
{
    return model_forecast(&judge->models[0], &(Course){.onset_share = 1});
}
