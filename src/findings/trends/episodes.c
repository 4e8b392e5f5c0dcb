#include "findings/trends/episodes.h"

#include "base/hash.h"
#include "findings/trends/quantile.h"

/* Among many cells, one may show a change by chance, so one alone must be surer. */
static const double LONE_SCORE = 7;
/* A cell that shows nothing by itself is asked again at the very runs where the others changed. */
static const double WITNESS_SCORE = 3;
enum { WITNESS_MIN_RUNS = 3, WITNESS_MAX_RUNS = 20 };
/* A cell where a test was always too short to follow cannot have shared a change beyond this. */
static const double UNMISSABLE_SECONDS = 1;
enum { MOST_LEEWAY = 2 * TIMING_MIN_RUNS };

/* A change in one track. */
typedef struct {
    const Track *track;
    const Change *change;
    Moment at, until;
    gboolean is_taken;
} TrackChange;

/* The sightings that are one event. */
typedef struct {
    const TrendContext *context;
    const Track *tracks;
    guint track_count;
    const Change **changes; /* by track; NULL where it showed none */
    guint change_count;
    Moment at, until;
    ChangeRules rules;
    TimingChange timing;
} Episode;

static double whole_milliseconds(double seconds)
{
    return round(seconds * 1000) / 1000;
}

/* Two drifts are one if they overlap. The noisier two shifts, the more runs may lie between them
 * although they are one, and noise may also blur a shift into a short ramp. */
static gboolean is_same_event(const TrackChange *leader, const TrackChange *other,
                              ChangeRules rules)
{
    const Change *a = leader->change, *b = other->change;
    double rise_a = timing_rise(a->before, a->after, rules),
           rise_b = timing_rise(b->before, b->after, rules);
    if (rise_a * rise_b < 0)
        return FALSE;
    if (a->shape == CHANGE_RAMP)
        return b->shape == CHANGE_RAMP && other->at <= leader->until && leader->at <= other->until;
    double blur = MAX(a->noise, b->noise) / MIN(fabs(rise_a), fabs(rise_b));
    double leeway = b->shape == CHANGE_RAMP ? MOST_LEEWAY : MIN(1 + 80 * blur * blur, MOST_LEEWAY);
    double at = track_samples_before(other->track, leader->at);
    return MAX(fabs(at - b->at), fabs(at - b->until)) <= leeway;
}

static Moment lower_median(GArray *moments)
{
    guint middle = (moments->len - 1) / 2;
    return (Moment)round(quantile_of(moments, (double)middle / MAX(moments->len - 1, 1)));
}

/* Takes the sightings that agree with the leader. The episode is placed where most of those with
 * the leader's shape are. */
static void gather(Episode *episode, GArray *sightings, guint leader_index)
{
    const TrackChange *leader = &g_array_index(sightings, TrackChange, leader_index);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = leader_index; i < sightings->len; i++) {
        TrackChange *other = &g_array_index(sightings, TrackChange, i);
        const Change **slot = &episode->changes[other->track - episode->tracks];
        if (other->is_taken || *slot || !is_same_event(leader, other, episode->rules))
            continue;
        other->is_taken = TRUE;
        *slot = other->change;
        episode->change_count++;
        if (other->change->shape == leader->change->shape) {
            g_array_append_vals(starts, &(double){other->at}, 1);
            g_array_append_vals(ends, &(double){other->until}, 1);
        }
    }
    episode->at = lower_median(starts);
    episode->until = lower_median(ends);
    episode->timing.is_drift = leader->change->shape == CHANGE_RAMP;
}

static const Job *job_of_sample(const Episode *episode, const Track *track, guint sample)
{
    guint turn = track_turn_of_sample(track, sample);
    if (episode->timing.kind == TIMING_TEST)
        return lane_result(track->lane, turn, episode->timing.test).job;
    Turn jobs = lane_turn(track->lane, turn);
    return jobs.jobs[jobs.count - 1];
}

/* The cells of a shift share its place, which they know better together than each alone. */
static CellShift cell_shift_of(const Episode *episode, const Track *track, const Change *change)
{
    guint last = track_samples_before(track, MOMENT_NOT_YET) - 1;
    guint at = change->at, until = change->until;
    if (!episode->timing.is_drift)
        at = until = CLAMP(track_samples_before(track, episode->at), 1, last);
    gboolean goes_on = episode->timing.is_drift && until + TIMING_MIN_RUNS > last;
    return (CellShift){.cell = track->lane->cell,
                       .is_current = track->lane->is_current,
                       .last_before = job_of_sample(episode, track, at - 1),
                       .first_after = job_of_sample(episode, track, at),
                       .settled = goes_on ? NULL : job_of_sample(episode, track, until),
                       .before = whole_milliseconds(change->before),
                       .after = whole_milliseconds(change->after)};
}

/* Sums the levels and counts of the cells that showed the change. */
static void describe(Episode *episode)
{
    TimingChange *timing = &episode->timing;
    double before = 0, after = 0, grain = episode->rules.grain;
    for (guint i = 0; i < episode->track_count; i++) {
        const Change *change = episode->changes[i];
        const Track *track = &episode->tracks[i];
        if (!change)
            continue;
        before += log(change->before + grain) / episode->change_count;
        after += log(change->after + grain) / episode->change_count;
        timing->count_before += change->count_before;
        timing->count_after += change->count_after;
        timing->is_current |=
            track->lane->is_current &&
            change == &g_array_index(track->changes, Change, track->changes->len - 1);
    }
    timing->before = whole_milliseconds(fmax(exp(before) - grain, 0));
    timing->after = whole_milliseconds(fmax(exp(after) - grain, 0));
}

/* Compares a track's durations before the episode with those after it. Returns FALSE if it has too
 * few. Its own other changes bound the comparison. */
static gboolean ask_witness(const Episode *episode, const Track *track, Change *answer)
{
    guint count, at = track_samples_before(track, episode->at);
    g_autofree double *seconds = track_seconds(track, &count);
    guint until = track_samples_before(track, episode->until);
    guint resume = MAX(at, MIN(until, count - MIN(count, TIMING_MIN_RUNS)));
    guint start = at - MIN(at, WITNESS_MAX_RUNS), end = MIN(count, resume + WITNESS_MAX_RUNS);
    if (episode->timing.is_drift && at < TIMING_MIN_RUNS) /* it began with the window */
        at = MIN(resume, TIMING_MIN_RUNS);
    for (guint i = 0; track->changes && i < track->changes->len; i++) {
        const Change *own = &g_array_index(track->changes, Change, i);
        if (own->until < at)
            start = MAX(start, own->until);
        else if (own->at > resume)
            end = MIN(end, own->at);
        else
            return FALSE;
    }
    if (!track->lane->is_history || MIN(at - start, end - resume) < WITNESS_MIN_RUNS)
        return FALSE;
    memmove(seconds + at, seconds + resume, (end - resume) * sizeof *seconds);
    *answer = change_measure(seconds, start, at, at + end - resume, episode->rules);
    answer->until = CLAMP(until, at, count - 1);
    return TRUE;
}

static void add_cell(Episode *episode, const Track *track, const Change *change,
                     ReachBuilder *reach)
{
    CellShift shift = cell_shift_of(episode, track, change);
    g_array_append_val(episode->timing.cells, shift);
    reach_hit(reach, track->lane, shift.first_after);
}

static void add_witness(Episode *episode, const Track *track, ReachBuilder *reach)
{
    Change answer;
    if (!ask_witness(episode, track, &answer))
        return;
    double share = timing_rise(answer.before, answer.after, episode->rules) /
                   timing_rise(episode->timing.before, episode->timing.after, episode->rules);
    if (share >= 0.5 && answer.score >= WITNESS_SCORE)
        add_cell(episode, track, &answer, reach);
    else if (share < 0.5 && answer.score < WITNESS_SCORE)
        reach_miss(reach, track->lane);
}

static void add_untracked_lanes(const Episode *episode, ReachBuilder *reach)
{
    const GPtrArray *lanes = episode->context->lanes;
    for (guint i = 0, next = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        if (next < episode->track_count && episode->tracks[next].lane == lane)
            next++;
        else if (lane->is_current &&
                 turn_result_ran(lane_latest_result(lane, episode->timing.test)))
            reach_miss(reach, lane);
    }
}

static void find_cells(Episode *episode)
{
    TimingChange *timing = &episode->timing;
    ReachBuilder reach = reach_begin();
    timing->cells = g_array_new(FALSE, FALSE, sizeof(CellShift));
    for (guint i = 0; i < episode->track_count; i++) {
        if (episode->changes[i])
            add_cell(episode, &episode->tracks[i], episode->changes[i], &reach);
        else
            add_witness(episode, &episode->tracks[i], &reach);
    }
    if (timing->kind == TIMING_TEST && MAX(timing->before, timing->after) >= UNMISSABLE_SECONDS)
        add_untracked_lanes(episode, &reach);
    timing->reach = reach_end(&reach);
}

/* The cell that ran first from the episode's start on. */
static const CellShift *first_cell(const Episode *episode)
{
    const GArray *cells = episode->timing.cells;
    const CellShift *first = &g_array_index(cells, CellShift, 0);
    for (guint i = 1; i < cells->len; i++) {
        const CellShift *cell = &g_array_index(cells, CellShift, i);
        Moment own = run_moment(cell->first_after->run), best = run_moment(first->first_after->run);
        if (own >= episode->at && (best < episode->at || own < best))
            first = cell;
    }
    return first;
}

static gint64 make_id(const TimingChange *timing)
{
    const char *name = timing->kind == TIMING_JOB ? NULL : timing->name;
    guint64 hash = hash_text(hash_text(timing->kind, timing->suite), name);
    return hash_to_id(
        hash_number(hash_number(hash, timing->after > timing->before), timing->first_after->id));
}

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return ORDER(((const TrackChange *)b)->change->score, ((const TrackChange *)a)->change->score);
}

/* The surest first; NULL if there is none. */
static GArray *list_sightings(const Track *tracks, guint count)
{
    GArray *sightings = NULL;
    for (const Track *track = tracks; track < tracks + count; track++)
        for (guint i = 0; track->changes && i < track->changes->len; i++) {
            const Change *change = &g_array_index(track->changes, Change, i);
            TrackChange sighting = {track, change, track_moment_of_sample(track, change->at),
                                    track_moment_of_sample(track, change->until)};
            sightings = sightings ? sightings : g_array_new(FALSE, FALSE, sizeof(TrackChange));
            g_array_append_val(sightings, sighting);
        }
    if (sightings)
        g_array_sort(sightings, compare_sightings);
    return sightings;
}

void episodes_add_changes(const TrendContext *context, const TimingChange *subject,
                          const Track *tracks, guint count)
{
    g_autoptr(GArray) sightings = list_sightings(tracks, count);
    for (guint i = 0; sightings && i < sightings->len; i++) {
        const TrackChange *leader = &g_array_index(sightings, TrackChange, i);
        if (leader->is_taken)
            continue;
        g_autofree const Change **changes = g_new0(const Change *, count);
        Episode episode = {
            context,           tracks, count, changes, .rules = timing_rules(subject->kind),
            .timing = *subject};
        gather(&episode, sightings, i);
        if (count > 1 && episode.change_count == 1 && leader->change->score < LONE_SCORE)
            continue;
        describe(&episode);
        find_cells(&episode);
        TimingChange *timing = &episode.timing;
        const CellShift *first = first_cell(&episode);
        timing->last_before = first->last_before;
        timing->first_after = first->first_after;
        timing->settled = first->settled;
        timing->project = context->project;
        timing->id = make_id(timing);
        g_array_append_val(context->trends->changes, *timing);
    }
}
