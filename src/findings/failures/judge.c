/* The cells of a slice are judged as one course, the widest slice first and single cells last. So
 * six cells that fail in one run count as much as one cell that fails six times. What a slice shows
 * to be broken is left out of the narrower ones. */
#include "findings/failures/judge.h"

#include "findings/failures/lessons.h"

/* Failures in a row are a breakage if the test was this likely broken at one of them. */
static const double BROKEN_CHANCE = 0.6;
/* One failure is enough only where the project's history shows that such failures mostly last. */
static const double LONE_LASTING_CHANCE = 0.5;
/* A failure at either end that has less than this share of that chance is a flake beside it. So
 * is a doubtful first failure with another cause than the next. */
static const double EDGE_SHARE = 0.3;

struct Judge {
    CourseMaker maker;
    Model models[2]; /* of tests, and of jobs */
};

Judge *judge_new(const BranchEvidence *evidence, const GPtrArray *subjects)
{
    Judge *judge = g_new(Judge, 1);
    judge->maker = course_maker_new(evidence);
    judge->models[0] = lessons_learn(&judge->maker, subjects, LANES_OF_TESTS);
    judge->models[1] = lessons_learn(&judge->maker, subjects, LANES_OF_JOBS);
    return judge;
}

void judge_free(Judge *judge)
{
    course_maker_clear(&judge->maker);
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
    const Moment *moments = (const Moment *)judge->maker.moments->data;
    Moment first = moments[block.begin], last = moments[block.end - 1];
    for (guint k = 0; k < judge->maker.members->len; k++) {
        Trail *trail = judge->maker.members->pdata[k];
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
    const Moment *moments = (const Moment *)judge->maker.moments->data;
    Moment first = moments[block.begin], last = moments[block.end - 1];
    if (judge->maker.members->len == 1) {
        const Trail *trail = judge->maker.members->pdata[0];
        return block.failures > 1 || trail->executions[trail->count - 1].moment == last;
    }
    guint cells = 0;
    for (guint k = 0; block.failures > 1 && cells < 2 && k < judge->maker.members->len; k++) {
        const Trail *trail = judge->maker.members->pdata[k];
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
    Course course = course_of_trail(&judge->maker, subject, trails, trail);
    failure->chance_lasting = model_forecast(&judge->models[subject->test == NO_TEST], &course);
    for (guint i = course.count; i-- > 0 && !course.showings[i].passes;)
        failure->streak++;
    failure->streak = MAX(failure->streak, 1);
}

static const Execution *last_execution(const Trail *trail)
{
    return trail->count ? &trail->executions[trail->count - 1] : NULL;
}

/* A test may break on 24 of 26 boards, which no slice describes. So the cells that fail in the
 * newest run are judged together too. Since they were picked for failing, a breakage of just those
 * is less likely by the number of ways to pick as many. */
static void judge_newest_failures(Judge *judge, const Subject *subject, const Trails *trails)
{
    guint lanes = trails->lanes->lanes->len, ran = 0;
    Moment newest = MOMENT_NEVER;
    for (guint i = 0; i < lanes; i++)
        if (trails->trails[i].count)
            newest = MAX(newest, last_execution(&trails->trails[i])->moment);
    GPtrArray *members = judge->maker.members;
    g_ptr_array_set_size(members, 0);
    for (guint i = 0; i < lanes; i++) {
        const Execution *last = last_execution(&trails->trails[i]);
        if (!last || last->moment != newest || last->broken)
            continue;
        ran++;
        if (last->failed)
            g_ptr_array_add(members, &trails->trails[i]);
    }
    if (members->len < 2 || members->len == ran)
        return;
    Course course = course_of_members(&judge->maker, subject, trails);
    for (guint i = 0; i < MIN(members->len, ran - members->len); i++)
        course.onset_share *= (i + 1.0) / (ran - i);
    judge_course(judge, &judge->models[subject->test == NO_TEST], &course);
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
        g_ptr_array_set_size(judge->maker.members, 0);
        for (guint k = 0; k < slice->len; k++) {
            Trail *trail = &trails->trails[((const Lane *)slice->pdata[k])->number];
            failing += trail->failures > 0;
            if (trail->count)
                g_ptr_array_add(judge->maker.members, trail);
        }
        if (failing > 1) {
            Course course = course_of_members(&judge->maker, subject, trails);
            judge_course(judge, model, &course);
        }
    }
    judge_newest_failures(judge, subject, trails);
    for (guint i = 0; i < set->lanes->len; i++) {
        if (trails->trails[i].failures > trails->trails[i].lone_failures) {
            Course course = course_of_trail(&judge->maker, subject, trails, &trails->trails[i]);
            judge_course(judge, model, &course);
        }
    }
}

double judge_base_chance(const Judge *judge)
{
    return model_forecast(&judge->models[0], &(Course){.onset_share = 1});
}
