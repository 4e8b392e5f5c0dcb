#include "findings/failures/breakages.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/groups.h"
#include "findings/failures/periods.h"
#include "outcomes/branch.h"

/* Broken executions in one lane with no pass between them. */
typedef struct {
    const Trail *trail;
    const Execution *first, *last;
    const Execution *good, *next; /* the passes around them, or NULL */
    guint group;                  /* the streaks of one breakage share it; 0 until it has one */
} Streak;

static Moment good_moment(const Streak *streak)
{
    return streak->good ? streak->good->moment : MOMENT_NEVER;
}

static void find_streaks(GArray *streaks, const Trail *trail)
{
    Streak streak = {trail};
    for (guint i = 0; i <= trail->count; i++) {
        const Execution *execution = i < trail->count ? &trail->executions[i] : NULL;
        if (execution && execution->failed) {
            streak.first = streak.first || !execution->broken ? streak.first : execution;
            streak.last = execution->broken ? execution : streak.last;
            continue;
        }
        streak.next = execution;
        if (streak.first && streak.last->job->run->in_window)
            g_array_append_val(streaks, streak);
        streak = (Streak){trail, .good = execution};
    }
}

/* Gives the streak at `leader`, and each later one that may have begun with it, one group. Returns
 * their period, which is fixed at the first pass after their last failure. */
static Period join_streaks(const History *history, GArray *streaks, guint leader)
{
    Streak *all = (Streak *)streaks->data;
    Moment first = all[leader].first->moment, last = first, good = MOMENT_NEVER,
           fixed = MOMENT_NOT_YET;
    for (guint i = leader; i < streaks->len && all[i].first->moment < fixed; i++) {
        if (i > leader && (all[i].group || good_moment(&all[i]) >= first))
            continue;
        all[i].group = leader + 1;
        good = MAX(good, good_moment(&all[i]));
        last = MAX(last, all[i].last->moment);
        fixed = MOMENT_NOT_YET;
        for (guint k = leader; k <= i; k++)
            if (all[k].group == leader + 1 && all[k].next && all[k].next->moment > last)
                fixed = MIN(fixed, all[k].next->moment);
    }
    Run **runs = (Run **)history->runs->pdata;
    return (Period){good == MOMENT_NEVER ? NULL : runs[good], runs[first], runs[last],
                    fixed == MOMENT_NOT_YET ? NULL : runs[fixed]};
}

/* Whether no pass has followed, and the cell still runs what failed. */
static gboolean still_fails(const BranchEvidence *evidence, const Streak *streak)
{
    const FailureList *list = evidence->failures;
    const Failure *failure = streak->trail->executions[streak->trail->count - 1].failure;
    if (streak->next)
        return FALSE;
    const CellState *cell = branch_cell(
        evidence->branch, timeline_lane_of(list->timeline, failure->job, LANES_OF_JOBS)->cell);
    if (!cell || (cell->last_green && cell->last_green->index > failure->job->index))
        return FALSE;
    return failure->test == NO_TEST || !cell->job->has_tests || !cell->job->failures_named ||
           failure_list_find(list, cell->job, failure->test);
}

/* `latest` gets the streak's last failure if it still fails. */
static void add_streak(Breakage *breakage, const BranchEvidence *evidence, const Streak *streak,
                       GPtrArray *latest)
{
    for (const Execution *execution = streak->first; execution <= streak->last; execution++) {
        /* A job may repeat a name. */
        for (Failure *failure = execution->failure;
             execution->broken && failure->job == execution->job &&
             failure->test == execution->failure->test;
             failure++) {
            failure->breakage = breakage;
            g_ptr_array_add(breakage->failures, failure);
        }
    }
    gboolean is_open = still_fails(evidence, streak);
    const Lane *lane =
        timeline_lane_of(evidence->failures->timeline, streak->last->job, LANES_OF_JOBS);
    g_ptr_array_add(is_open ? breakage->series : breakage->mended, (gpointer)lane->cell);
    if (is_open)
        g_ptr_array_add(latest, streak->last->failure);
    if (streak->good) {
        g_ptr_array_add(breakage->onsets, (gpointer)streak->good->job);
        g_ptr_array_add(breakage->onsets, (gpointer)streak->first->job);
    }
}

/* A test is set against the cells that passed it meanwhile. A job is set against all the others of
 * its workflow, so that its scope can name it. */
static void find_spared(Breakage *breakage, const Trails *trails)
{
    Moment first = run_moment(breakage->span.first_bad), last = run_moment(breakage->span.last_bad);
    for (guint i = 0; i < trails->lanes->lanes->len; i++) {
        const Lane *lane = trails->lanes->lanes->pdata[i];
        const Trail *trail = &trails->trails[i];
        gboolean is_spared = breakage->test == NO_TEST && !trail->count && lane->is_current;
        for (guint k = 0; k < trail->count && trail->executions[k].moment <= last; k++)
            is_spared |= !trail->executions[k].failed && trail->executions[k].moment >= first;
        for (guint k = 0; is_spared && k < breakage->series->len; k++)
            is_spared =
                trails->lanes->of_series[series_position(breakage->series->pdata[k])] != lane;
        if (is_spared)
            g_ptr_array_add(breakage->spared, (gpointer)lane->cell);
    }
}

static void find_groups(Breakage *breakage, GPtrArray *latest)
{
    g_autoptr(GPtrArray) earliest = g_ptr_array_new();
    for (guint i = 0; i < breakage->failures->len; i++)
        if (((const Failure *)breakage->failures->pdata[i])->job->run->first_attempt ==
            breakage->span.first_bad)
            g_ptr_array_add(earliest, breakage->failures->pdata[i]);
    breakage->first_group = groups_commonest(earliest, &breakage->issue);
    breakage->group =
        groups_commonest(breakage->span.is_open ? latest : breakage->failures, &breakage->issue);
}

static Breakage *breakage_new(const BranchEvidence *evidence, const Subject *subject,
                              const Trails *trails, GArray *streaks, guint leader)
{
    const History *history = evidence->failures->history;
    Breakage *breakage = g_new(Breakage, 1);
    *breakage = (Breakage){
        .branch = evidence->branch,
        .workflow = trails->workflow,
        .test = subject->test,
        .family = subject->test == NO_TEST ? subject->series->family : NULL,
        .span = join_streaks(history, streaks, leader),
        .series = g_ptr_array_new(),
        .mended = g_ptr_array_new(),
        .spared = g_ptr_array_new(),
        .onsets = g_ptr_array_new(),
        .failures = g_ptr_array_new(),
    };
    g_autoptr(GPtrArray) latest = g_ptr_array_new();
    for (guint i = leader; i < streaks->len; i++)
        if (g_array_index(streaks, Streak, i).group == leader + 1)
            add_streak(breakage, evidence, &g_array_index(streaks, Streak, i), latest);
    breakage->span.is_open = latest->len && !breakage->span.fixed;
    if (!breakage->span.is_open) {
        g_ptr_array_extend(breakage->series, breakage->mended, NULL, NULL);
        g_ptr_array_set_size(breakage->mended, 0);
    }
    series_tidy(breakage->series, NULL);
    series_tidy(breakage->mended, breakage->series);
    find_spared(breakage, trails);
    breakage->scope = series_scope(breakage->series, breakage->spared);

    failures_sort(breakage->failures);
    const Failure *first = breakage->failures->pdata[0];
    breakage->id = hash_to_id(
        hash_number(subject_hash(history, first->test, first->job->series), first->job->id));
    breakage->run_count = failures_run_count(breakage->failures);
    find_groups(breakage, latest);
    return breakage;
}

void breakage_free(gpointer data)
{
    Breakage *breakage = data;
    GPtrArray *arrays[] = {breakage->series, breakage->mended, breakage->spared, breakage->onsets,
                           breakage->failures};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_free(breakage);
}

static int compare_streaks(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Streak *)a)->first->moment, ((const Streak *)b)->first->moment);
}

gboolean breakages_add(GPtrArray *breakages, const BranchEvidence *evidence, const Subject *subject,
                       const Trails *trails, GStringChunk *text)
{
    g_autoptr(GArray) streaks = g_array_new(FALSE, FALSE, sizeof(Streak));
    for (guint i = 0; i < trails->lanes->lanes->len; i++)
        find_streaks(streaks, &trails->trails[i]);
    g_array_sort(streaks, compare_streaks);
    gboolean any_open = FALSE;
    for (guint i = 0; i < streaks->len; i++) {
        if (g_array_index(streaks, Streak, i).group)
            continue;
        Breakage *breakage = breakage_new(evidence, subject, trails, streaks, i);
        period_link(&breakage->span, text);
        any_open |= breakage->span.is_open;
        g_ptr_array_add(breakages, breakage);
    }
    return any_open;
}
