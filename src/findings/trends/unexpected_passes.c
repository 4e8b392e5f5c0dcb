/* Tests that are marked as expected failures, and pass. */
#include "findings/trends/streaks.h"

static void add_test(const TrendContext *context, const Streak *streaks, guint count)
{
    const Streak *longest = NULL;
    for (const Streak *streak = streaks; streak < streaks + count; streak++)
        if (streak->lane->is_current && (!longest || streak->length > longest->length))
            longest = streak;
    if (!longest)
        return;
    ReachBuilder reach = reach_begin();
    for (const Streak *streak = streaks; streak < streaks + count; streak++)
        if (streak->lane->is_current)
            reach_hit(&reach, streak->lane, streak->latest.job);
    streaks_add_misses(context, streaks, count, &reach);
    UnexpectedPass pass = {context->project,    longest->test,   longest->first,
                           longest->latest.job, longest->length, reach_end(&reach)};
    g_array_append_val(context->trends->unexpected_passes, pass);
}

void trends_add_unexpected_passes(const TrendContext *context)
{
    g_autoptr(GArray) streaks = trend_streaks_find(context, STREAK_UNEXPECTED_PASS);
    for (guint i = 0, count; i < streaks->len; i += count) {
        count = streaks_of_test(streaks, i);
        add_test(context, &g_array_index(streaks, Streak, i), count);
    }
}
