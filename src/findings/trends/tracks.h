/* Joins the shifts of one job, step or test in several cells into timing changes. */
#pragma once

#include "findings/trends/context.h"
#include "findings/trends/shifts.h"

/* One subject's durations in one lane. */
typedef struct {
    const Lane *lane;
    guint first_turn;
    guint32 *milliseconds; /* for each turn from that one on; may be DURATION_UNKNOWN */
    GArray *shifts;        /* Shift, whose `at` counts known durations only; NULL for none */
} Track;

/* Every duration starts as unknown. */
Track track_new(const Lane *lane, guint first_turn);
void track_clear(gpointer data);

/* Appends the known durations to a GArray of double, in seconds. */
void track_seconds(const Track *track, GArray *seconds);

void track_find_shifts(Track *track, ShiftSize size);

/* The turn of the lane at which a shift of the track took effect. */
guint track_shift_turn(const Track *track, const Shift *shift);

/* Adds a change for each shift that some of `tracks` share. `subject` gives their kind, suite, name
 * and test. */
void tracks_add_changes(const TrendContext *context, const TimingChange *subject,
                        const Track *tracks, guint count);
