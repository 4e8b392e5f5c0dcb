#include "findings/trends/tracks.h"

#include "findings/trends/quantile.h"
#include "store/history.h"

enum { RECENT_RUNS = 5 };

/* Services give times in whole seconds. A queue is noisy by nature, and a short one harms nobody.
 */
ChangeRules timing_rules(TimingKind kind)
{
    static const ChangeRules rules[] = {
        [TIMING_JOB] = {.ratio = 1.15, .amount = 10, .grain = 1, .min_runs = TIMING_MIN_RUNS},
        [TIMING_STEP] = {.ratio = 1.15, .amount = 10, .grain = 1, .min_runs = TIMING_MIN_RUNS},
        [TIMING_TEST] = {.ratio = 1.25, .amount = 0.25, .grain = 1e-3, .min_runs = TIMING_MIN_RUNS},
        [TIMING_QUEUE] = {.ratio = 1.5, .amount = 60, .grain = 1, .min_runs = TIMING_MIN_RUNS},
    };
    return rules[kind];
}

static guint track_length(const Track *track)
{
    return track->lane->turns->len - track->first_turn;
}

Track track_new(const Lane *lane, guint first_turn)
{
    Track track = {lane, first_turn};
    guint length = track_length(&track);
    track.milliseconds = g_new(guint32, length);
    for (guint i = 0; i < length; i++)
        track.milliseconds[i] = DURATION_UNKNOWN;
    return track;
}

void track_clear(gpointer data)
{
    Track *track = data;
    g_free(track->milliseconds);
    g_clear_pointer(&track->changes, g_array_unref);
}

void track_add(Track *track, guint turn, double seconds)
{
    guint32 *slot = &track->milliseconds[turn - track->first_turn];
    if (seconds >= 0)
        *slot = (guint32)fmin(round(seconds * 1000) + (*slot == DURATION_UNKNOWN ? 0 : *slot),
                              DURATION_UNKNOWN - 1.0);
}

double *track_seconds(const Track *track, guint *count)
{
    guint length = track_length(track), known = 0;
    double *seconds = g_new(double, length + 1);
    for (guint i = 0; i < length; i++)
        if (track->milliseconds[i] != DURATION_UNKNOWN)
            seconds[known++] = track->milliseconds[i] / 1000.0;
    *count = known;
    return seconds;
}

guint track_turn_of_sample(const Track *track, guint sample)
{
    guint i = 0;
    while (track->milliseconds[i] == DURATION_UNKNOWN || sample-- > 0)
        i++;
    return track->first_turn + i;
}

Moment track_moment_of_sample(const Track *track, guint sample)
{
    return lane_moment(track->lane, track_turn_of_sample(track, sample));
}

guint track_samples_before(const Track *track, Moment moment)
{
    guint count = 0;
    for (guint i = 0;
         i < track_length(track) && lane_moment(track->lane, track->first_turn + i) < moment; i++)
        count += track->milliseconds[i] != DURATION_UNKNOWN;
    return count;
}

Durations track_summarise(const Track *track)
{
    guint count;
    g_autofree double *seconds = track_seconds(track, &count);
    if (!count)
        return DURATIONS_UNKNOWN;
    guint recent = MIN(count, RECENT_RUNS), points = MIN(count, SKETCH_POINTS);
    Durations durations = {count, .latest = seconds[count - 1],
                           .recent = median_of_copy(seconds + count - recent, recent)};
    for (gsize i = 0; i < points; i++) {
        gsize start = i * count / points, end = (i + 1) * count / points;
        durations.sketch[i] = (float)quantile(seconds + start, (guint)(end - start), 0.5);
    }
    durations.median = quantile(seconds, count, 0.5);
    durations.p90 = quantile(seconds, count, 0.9);
    return durations;
}

void track_find_changes(Track *track, TimingKind kind)
{
    if (!track->lane->is_history)
        return;
    guint count;
    g_autofree double *seconds = track_seconds(track, &count);
    track->changes = changes_find(seconds, count, timing_rules(kind));
}
