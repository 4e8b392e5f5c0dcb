#include "findings/trends/tracks.h"

#include "base/hash.h"
#include "findings/trends/quantile.h"
#include "store/history.h"

/* Among many cells, one may show a shift by chance, so one alone must be surer. */
static const double LONE_SCORE = 7;
/* A cell that shows nothing by itself is asked again at the very run where the others shifted. */
static const double WITNESS_SCORE = 3;
enum { WITNESS_MIN_RUNS = 3, WITNESS_MAX_RUNS = 20 };
/* A cell where a test was always too short to follow cannot have shared a shift beyond this. */
static const double UNMISSABLE_SECONDS = 1;

static guint track_length(const Track *track)
{
    return track->lane->turns->len - track->first_turn;
}

Track track_new(const Lane *lane, guint first_turn)
{
    Track track = {lane, first_turn};
    track.milliseconds = g_new(guint32, track_length(&track));
    for (guint i = 0; i < track_length(&track); i++)
        track.milliseconds[i] = DURATION_UNKNOWN;
    return track;
}

void track_clear(gpointer data)
{
    Track *track = data;
    g_free(track->milliseconds);
    g_clear_pointer(&track->shifts, g_array_unref);
}

void track_seconds(const Track *track, GArray *seconds)
{
    for (guint i = 0; i < track_length(track); i++) {
        double value = track->milliseconds[i] / 1000.0;
        if (track->milliseconds[i] != DURATION_UNKNOWN)
            g_array_append_val(seconds, value);
    }
}

static double *track_logs(const Track *track, guint *count)
{
    double *logs = g_new(double, track_length(track));
    *count = 0;
    for (guint i = 0; i < track_length(track); i++)
        if (track->milliseconds[i] != DURATION_UNKNOWN)
            logs[(*count)++] = shift_log(track->milliseconds[i]);
    return logs;
}

void track_find_shifts(Track *track, ShiftSize size)
{
    guint count;
    g_autofree double *logs = track_logs(track, &count);
    track->shifts = track->lane->is_history ? shifts_find(logs, count, size) : NULL;
}

static guint turn_of_sample(const Track *track, guint sample)
{
    guint i = 0;
    while (track->milliseconds[i] == DURATION_UNKNOWN || sample-- > 0)
        i++;
    return track->first_turn + i;
}

guint track_shift_turn(const Track *track, const Shift *shift)
{
    return turn_of_sample(track, shift->at);
}

static guint samples_before(const Track *track, guint run_order)
{
    guint count = 0;
    for (guint i = 0; i < track_length(track) &&
                      (guint)lane_moment(track->lane, track->first_turn + i) < run_order;
         i++)
        count += track->milliseconds[i] != DURATION_UNKNOWN;
    return count;
}

typedef struct {
    const Track *track;
    const Shift *shift;
    guint run_order;
    gboolean is_taken;
} Sighting;

typedef struct {
    const TrendContext *context;
    const Track *tracks;
    guint track_count;
    const Shift **shifts; /* by track; NULL where it showed none */
    guint shift_count;
    guint run_order;
    TimingChange change;
} Episode;

static const Job *job_of_sample(const Episode *episode, const Track *track, guint sample)
{
    guint turn = turn_of_sample(track, sample);
    if (episode->change.kind == TIMING_TEST)
        return lane_result(track->lane, turn, episode->change.test).job;
    Turn jobs = lane_turn(track->lane, turn);
    return jobs.jobs[jobs.count - 1];
}

static double rise(const Shift *shift)
{
    return shift->after - shift->before;
}

/* The noisier two shifts, the more runs may lie between them although they are one. */
static double leeway(const Shift *a, const Shift *b)
{
    double blur = MAX(a->noise, b->noise) / MIN(fabs(rise(a)), fabs(rise(b)));
    return MIN(1 + 80 * blur * blur, 2 * SHIFT_MIN_RUNS);
}

/* Takes the sightings that agree with the leader. The episode is placed where most of them are. */
static void gather(Episode *episode, GArray *sightings, guint leader_index)
{
    const Sighting *leader = &g_array_index(sightings, Sighting, leader_index);
    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = leader_index; i < sightings->len; i++) {
        Sighting *other = &g_array_index(sightings, Sighting, i);
        const Shift **slot = &episode->shifts[other->track - episode->tracks];
        if (other->is_taken || *slot || rise(other->shift) * rise(leader->shift) < 0)
            continue;
        double distance =
            (double)samples_before(other->track, leader->run_order) - other->shift->at;
        if (fabs(distance) > leeway(other->shift, leader->shift))
            continue;
        other->is_taken = TRUE;
        *slot = other->shift;
        double order = other->run_order;
        g_array_append_val(orders, order);
    }
    episode->shift_count = orders->len;
    guint middle = (orders->len - 1) / 2;
    episode->run_order =
        (guint)round(quantile_of(orders, (double)middle / MAX(orders->len - 1, 1)));
}

/* Sums the levels and counts of the cells that showed the shift, and finds the first to show it. */
static void describe(Episode *episode)
{
    TimingChange *change = &episode->change;
    double before = 0, after = 0;
    for (guint i = 0; i < episode->track_count; i++) {
        const Shift *shift = episode->shifts[i];
        const Track *track = &episode->tracks[i];
        if (!shift)
            continue;
        before += shift->before / episode->shift_count;
        after += shift->after / episode->shift_count;
        change->count_before += shift->count_before;
        change->count_after += shift->count_after;
        change->is_current |= track->lane->is_current &&
                              shift == &g_array_index(track->shifts, Shift, track->shifts->len - 1);
        guint at =
            CLAMP(samples_before(track, episode->run_order), 1, shift->at + shift->count_after - 1);
        const Job *job = job_of_sample(episode, track, at);
        if (job->run->index >= episode->run_order &&
            (!change->first_after || job->run->index < change->first_after->run->index)) {
            change->first_after = job;
            change->last_before = job_of_sample(episode, track, at - 1);
        }
    }
    change->before = shift_seconds(before);
    change->after = shift_seconds(after);
}

static void ask_witness(const Episode *episode, const Track *track, ReachBuilder *reach)
{
    guint count, at = samples_before(track, episode->run_order);
    g_autofree double *logs = track_logs(track, &count);
    guint start = at - MIN(at, WITNESS_MAX_RUNS), end = MIN(count, at + WITNESS_MAX_RUNS);
    for (guint i = 0; track->shifts && i < track->shifts->len; i++) {
        guint own = g_array_index(track->shifts, Shift, i).at;
        start = own < at ? MAX(start, own) : start;
        end = own > at ? MIN(end, own) : end;
    }
    if (!track->lane->is_history || MIN(at - start, end - at) < WITNESS_MIN_RUNS)
        return;
    Shift shift = shift_measure(logs, start, at, end);
    double share =
        rise(&shift) / log((episode->change.after + 1e-3) / (episode->change.before + 1e-3));
    if (share >= 0.5 && shift.score >= WITNESS_SCORE)
        reach_hit(reach, track->lane, job_of_sample(episode, track, at));
    else if (share < 0.5 && shift.score < WITNESS_SCORE)
        reach_miss(reach, track->lane);
}

/* The tracks are in the order of their lanes. */
static void add_untracked_lanes(const Episode *episode, ReachBuilder *reach)
{
    const GPtrArray *lanes = episode->context->lanes;
    for (guint i = 0, next = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        if (next < episode->track_count && episode->tracks[next].lane == lane)
            next++;
        else if (lane->is_current &&
                 turn_result_ran(lane_latest_result(lane, episode->change.test)))
            reach_miss(reach, lane);
    }
}

static Reach find_reach(const Episode *episode)
{
    const TimingChange *change = &episode->change;
    ReachBuilder reach = reach_begin();
    for (guint i = 0; i < episode->track_count; i++) {
        const Track *track = &episode->tracks[i];
        if (episode->shifts[i])
            reach_hit(&reach, track->lane, job_of_sample(episode, track, episode->shifts[i]->at));
        else
            ask_witness(episode, track, &reach);
    }
    if (change->kind == TIMING_TEST && MAX(change->before, change->after) >= UNMISSABLE_SECONDS)
        add_untracked_lanes(episode, &reach);
    return reach_end(&reach);
}

static gint64 make_id(const TimingChange *change)
{
    const char *name = change->kind == TIMING_JOB ? NULL : change->name;
    guint64 hash = hash_text(hash_text(change->kind, change->suite), name);
    return hash_to_id(
        hash_number(hash_number(hash, change->after > change->before), change->first_after->id));
}

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Sighting *)b)->shift->score, ((const Sighting *)a)->shift->score);
}

/* The surest first; NULL if there is none. */
static GArray *list_sightings(const Track *tracks, guint count)
{
    GArray *sightings = NULL;
    for (const Track *track = tracks; track < tracks + count; track++)
        for (guint i = 0; track->shifts && i < track->shifts->len; i++) {
            const Shift *shift = &g_array_index(track->shifts, Shift, i);
            Sighting sighting = {track, shift,
                                 (guint)lane_moment(track->lane, track_shift_turn(track, shift))};
            sightings = sightings ? sightings : g_array_new(FALSE, FALSE, sizeof(Sighting));
            g_array_append_val(sightings, sighting);
        }
    if (sightings)
        g_array_sort(sightings, compare_sightings);
    return sightings;
}

void tracks_add_changes(const TrendContext *context, const TimingChange *subject,
                        const Track *tracks, guint count)
{
    g_autoptr(GArray) sightings = list_sightings(tracks, count);
    for (guint i = 0; sightings && i < sightings->len; i++) {
        const Sighting *leader = &g_array_index(sightings, Sighting, i);
        if (leader->is_taken)
            continue;
        g_autofree const Shift **shifts = g_new0(const Shift *, count);
        Episode episode = {context, tracks, count, shifts, .change = *subject};
        gather(&episode, sightings, i);
        if (count > 1 && episode.shift_count == 1 && leader->shift->score < LONE_SCORE)
            continue;
        TimingChange *change = &episode.change;
        describe(&episode);
        change->project = context->project;
        change->step_change = -1;
        change->reach = find_reach(&episode);
        change->id = make_id(change);
        g_array_append_val(context->trends->changes, *change);
    }
}
