/* Joins a subject's broken streaks that may have begun with the same commit into breakages. */
#include "base/hash.h"
#include "findings/failures/index.h"
#include "findings/failures/periods.h"
#include "findings/failures/streaks.h"
#include "findings/scope.h"

typedef struct {
    const Workflow *workflow;
    Moment first, last;
    Moment fixed; /* the earliest pass after `last` in any of its lanes */
    GPtrArray *streaks;
} Episode;

static void episode_clear(gpointer data)
{
    g_ptr_array_unref(((Episode *)data)->streaks);
}

static void episode_add(Episode *episode, Streak *streak)
{
    g_ptr_array_add(episode->streaks, streak);
    episode->last = MAX(episode->last, streak->last);
    episode->fixed = MOMENT_NOT_YET;
    for (guint i = 0; i < episode->streaks->len; i++) {
        Moment next = ((const Streak *)episode->streaks->pdata[i])->next;
        if (next > episode->last)
            episode->fixed = MIN(episode->fixed, next);
    }
}

static void place_streak(GArray *episodes, const Subject *subject, Streak *streak)
{
    const Workflow *workflow = subject_event(subject, streak->begin)->job->series->workflow;
    for (guint i = episodes->len; i-- > 0;) {
        Episode *episode = &g_array_index(episodes, Episode, i);
        if (episode->first <= streak->good)
            break;
        if (episode->workflow == workflow && streak->first < episode->fixed) {
            episode_add(episode, streak);
            return;
        }
    }
    Episode episode = {workflow, streak->first, .streaks = g_ptr_array_new()};
    episode_add(&episode, streak);
    g_array_append_val(episodes, episode);
}

static const Run *run_at(const Findings *findings, Moment moment)
{
    gboolean exists = moment != MOMENT_NEVER && moment != MOMENT_NOT_YET;
    return exists ? findings->history->runs->pdata[moment] : NULL;
}

static Period find_period(Findings *findings, const Subject *subject, const Episode *episode)
{
    Moment good = MOMENT_NEVER;
    gboolean still_fails = FALSE;
    for (guint i = 0; i < episode->streaks->len; i++) {
        const Streak *streak = episode->streaks->pdata[i];
        good = MAX(good, streak->good);
        still_fails |=
            streak->next == MOMENT_NOT_YET &&
            !timeline_was_dropped(findings, subject_event(subject, streak->end - 1)->failures);
    }
    Period period = {
        .last_good = run_at(findings, good),
        .first_bad = run_at(findings, episode->first),
        .last_bad = run_at(findings, episode->last),
        .fixed = run_at(findings, episode->fixed),
        .is_open = still_fails && episode->fixed == MOMENT_NOT_YET,
    };
    period_link(findings, &period);
    return period;
}

static void add_failures(Breakage *breakage, const Subject *subject, const Episode *episode)
{
    for (guint i = 0; i < episode->streaks->len; i++) {
        const Streak *streak = episode->streaks->pdata[i];
        for (guint j = streak->begin; j < streak->end; j++) {
            const Event *event = subject_event(subject, j);
            for (guint k = 0; k < event->failure_count; k++) {
                event->failures[k].breakage = breakage;
                g_ptr_array_add(breakage->failures, &event->failures[k]);
            }
        }
    }
    failures_sort(breakage->failures);
}

static Breakage *breakage_new(Findings *findings, const Subject *subject, const Episode *episode)
{
    Breakage *breakage = g_new(Breakage, 1);
    *breakage = (Breakage){
        .workflow = episode->workflow,
        .test = subject->test,
        .span = find_period(findings, subject, episode),
        .failures = g_ptr_array_new(),
    };
    add_failures(breakage, subject, episode);
    const Job *first = ((const Failure *)breakage->failures->pdata[0])->job;
    breakage->id = hash_to_id(
        hash_number(subject_hash(findings->history, subject->test, first->series), first->id));
    breakage->family = subject->test == NO_TEST ? first->series->family : NULL;
    breakage->series = failures_series(breakage->failures);
    breakage->run_count = failures_run_count(breakage->failures);
    breakage->group = groups_commonest(breakage->failures, &breakage->issue);

    /* A job is set against all jobs of its workflow, so that its scope can name it. */
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    if (subject->test == NO_TEST)
        g_ptr_array_extend(others, episode->workflow->series, NULL, NULL);
    for (guint i = 0; subject->test != NO_TEST && i < subject->cells->len; i++)
        if (subject_cell(subject, i)->series->workflow == episode->workflow)
            g_ptr_array_add(others, (gpointer)subject_cell(subject, i)->series);
    breakage->scope =
        period_scope(findings, &breakage->span, subject->test, breakage->series, others);
    return breakage;
}

static int compare_streaks(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Streak *)a)->first, ((const Streak *)b)->first);
}

gboolean breakages_add(Findings *findings, Subject *subject, Slices *slices)
{
    if (subject->events->len < 2)
        return FALSE;
    g_autoptr(GArray) streaks = streaks_find(findings, subject);
    streaks_judge(findings, subject, streaks, slices);
    g_array_sort(streaks, compare_streaks);

    g_autoptr(GArray) episodes = g_array_new(FALSE, FALSE, sizeof(Episode));
    g_array_set_clear_func(episodes, episode_clear);
    for (guint i = 0; i < streaks->len; i++)
        if (g_array_index(streaks, Streak, i).broken)
            place_streak(episodes, subject, &g_array_index(streaks, Streak, i));

    gboolean any_open = FALSE;
    for (guint i = 0; i < episodes->len; i++) {
        Breakage *breakage = breakage_new(findings, subject, &g_array_index(episodes, Episode, i));
        any_open |= breakage->span.is_open;
        g_ptr_array_add(findings->breakages, breakage);
    }
    return any_open;
}
