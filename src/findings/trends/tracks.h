/* The durations of one job, step, test or queue along a lane of the timeline. */
#pragma once

#include "findings/changes/detector.h"
#include "findings/trends/context.h"

enum { TIMING_MIN_RUNS = 5 }; /* that must keep to a level */

typedef struct {
    const Lane *lane;
    guint first_turn;
    guint32 *milliseconds; /* for each turn from that one on; may be DURATION_UNKNOWN */
    GArray *changes;       /* Change, whose places count samples; NULL for none */
} Track;

/* How large a change must be to matter. */
ChangeRules timing_rules(TimingKind kind);

/* The logarithm of the ratio of two levels. */
static inline double timing_rise(double before, double after, ChangeRules rules)
{
    return log((after + rules.grain) / (before + rules.grain));
}

/* Every duration starts as unknown. */
Track track_new(const Lane *lane, guint first_turn);
void track_clear(gpointer data);

/* Adds to the duration of a turn. Unknown seconds add nothing. */
void track_add(Track *track, guint turn, double seconds);

/* The known durations, which are the track's samples, in seconds. The caller frees them. */
double *track_seconds(const Track *track, guint *count);

guint track_turn_of_sample(const Track *track, guint sample);
Moment track_moment_of_sample(const Track *track, guint sample);
guint track_samples_before(const Track *track, Moment moment);

Durations track_summarise(const Track *track);
void track_find_changes(Track *track, TimingKind kind);
