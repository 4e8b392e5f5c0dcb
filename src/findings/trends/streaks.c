#include "findings/trends/streaks.h"

#include "store/history.h"

typedef struct {
    const History *history;
    const Lane *lane;
    StreakKind kind;
    GArray *streaks;
    GArray *open;     /* guint: the streaks whose start is not found yet */
    guint *streak_of; /* by test: one more than the index of its streak in this lane */
} Sweep;

static gboolean is_of_kind(const Outcome *outcome, StreakKind kind)
{
    if (!outcome)
        return FALSE;
    if (kind == STREAK_SKIPPED)
        return result_verdict(outcome->status) == VERDICT_SKIP;
    return outcome->status == RESULT_XPASS || outcome->status == RESULT_XPASS_FAILED;
}

static gboolean is_repeated(const TestList *list, guint position)
{
    return (position > 0 && list->tests[position - 1] == list->tests[position]) ||
           (position + 1 < list->count && list->tests[position + 1] == list->tests[position]);
}

static void extend(Streak *streak, const Job *job, guint turn)
{
    streak->length += streak->first_turn != turn;
    streak->first_turn = turn;
    streak->first = job;
}

static void open_streak(Sweep *sweep, guint32 test)
{
    TurnResult latest = lane_latest_result(sweep->history, sweep->lane, test);
    if (!is_of_kind(latest.outcome, sweep->kind))
        return;
    Streak streak = {test, sweep->lane, latest, .first_turn = G_MAXUINT};
    g_array_append_val(sweep->open, sweep->streaks->len);
    g_array_append_val(sweep->streaks, streak);
    sweep->streak_of[test] = sweep->streaks->len;
}

/* Most streaks go on, and one pass over a job's outcomes shows that without any search. */
static void sweep_job(Sweep *sweep, const Job *job, guint turn, guint first_streak)
{
    const JobResults *results = history_results(sweep->history, job);
    gboolean is_recent = sweep->lane->turns->len - turn <= LANE_RECENT_TURNS;
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (!is_of_kind(outcome, sweep->kind))
            continue;
        if (is_recent && sweep->streak_of[outcome->test] <= first_streak)
            open_streak(sweep, outcome->test);
        guint number = sweep->streak_of[outcome->test];
        if (number <= first_streak || sweep->lane->skips_others ||
            is_repeated(results->list, outcome->position))
            continue;
        Streak *streak = &g_array_index(sweep->streaks, Streak, number - 1);
        if (!streak->before)
            extend(streak, job, turn);
    }
}

static void sweep_turn(Sweep *sweep, guint turn, guint first_streak)
{
    Turn jobs = lane_turn(sweep->lane, turn);
    for (guint j = jobs.count; j-- > 0;)
        sweep_job(sweep, jobs.jobs[j], turn, first_streak);
    for (guint i = sweep->open->len; i-- > 0;) {
        Streak *streak =
            &g_array_index(sweep->streaks, Streak, g_array_index(sweep->open, guint, i));
        if (streak->first_turn == turn)
            continue;
        TurnResult result = lane_result(sweep->history, sweep->lane, turn, streak->test);
        if (is_of_kind(result.outcome, sweep->kind)) {
            extend(streak, result.job, turn);
        } else if (result.job || (sweep->kind == STREAK_UNEXPECTED_PASS &&
                                  lane_turn_is_whole(sweep->lane, turn, turn))) {
            /* A nightly mail names an expected failure only when it passes. */
            streak->before = result.job ? result.job : jobs.jobs[0];
            g_array_remove_index_fast(sweep->open, i);
        }
    }
}

static int compare_streaks(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Streak *)a)->test, ((const Streak *)b)->test);
}

GArray *trend_streaks_find(const TrendContext *context, StreakKind kind)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint *streak_of = g_new0(guint, context->history->tests->len);
    Sweep sweep = {context->history, NULL, kind, g_array_new(FALSE, FALSE, sizeof(Streak)), open,
                   streak_of};
    for (guint i = 0; i < context->lanes->len; i++) {
        sweep.lane = context->lanes->pdata[i];
        g_array_set_size(open, 0);
        guint first_streak = sweep.streaks->len,
              turns = sweep.lane->is_history ? sweep.lane->turns->len : 0;
        for (guint turn = turns; turn-- > 0 && (open->len || turns - turn <= LANE_RECENT_TURNS);)
            sweep_turn(&sweep, turn, first_streak);
    }
    g_array_sort(sweep.streaks, compare_streaks);
    return sweep.streaks;
}

guint streaks_of_test(const GArray *streaks, guint start)
{
    const Streak *all = (const Streak *)streaks->data;
    guint end = start;
    while (end < streaks->len && all[end].test == all[start].test)
        end++;
    return end - start;
}

guint streaks_add_misses(const TrendContext *context, const Streak *streaks, guint count,
                         ReachBuilder *reach)
{
    guint misses = 0;
    for (guint i = 0, next = 0; i < context->lanes->len; i++) {
        const Lane *lane = context->lanes->pdata[i];
        if (next < count && streaks[next].lane == lane) {
            next++;
        } else if (lane->is_current &&
                   lane_latest_result(context->history, lane, streaks->test).job) {
            reach_miss(reach, lane);
            misses++;
        }
    }
    return misses;
}
