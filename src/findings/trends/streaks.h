/* Finds the tests that have had one kind of result in a lane up to now. */
#pragma once

#include "findings/trends/context.h"

typedef enum { STREAK_SKIPPED, STREAK_UNEXPECTED_PASS } StreakKind;

typedef struct {
    guint32 test;
    const Lane *lane;
    TurnResult latest;
    const Job *first;
    guint first_turn;
    guint length;      /* in turns that name the test */
    const Job *before; /* the last job with another result; NULL if there never was one */
} Streak;

/* Returns Streak, by test and then by lane, over the project's lanes on the default branch. */
GArray *trend_streaks_find(const TrendContext *context, StreakKind kind);

/* How many streaks from `start` on are of one test. */
guint streaks_of_test(const GArray *streaks, guint start);

/* Adds the current lanes, other than those of these streaks of one test, in which the test has a
 * result. Returns their number. */
guint streaks_add_misses(const TrendContext *context, const Streak *streaks, guint count,
                         ReachBuilder *reach);
