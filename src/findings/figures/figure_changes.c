#include "findings/figures/figure_changes.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/figures/tracks.h"
#include "findings/trends/reach.h"

enum {
    SLACK = 2,    /* runs by which two cells may disagree about the place of one step */
    COMPARED = 20 /* values on each side, in a cell where no change was found */
};

/* One change in one cell. */
typedef struct {
    const FigureTrack *track;
    const Change *change;
    FigureChange *joined;
} CellChange;

static Moment moment_at(const FigureTrack *track, gint index)
{
    return run_moment(figure_track_job(track, CLAMP(index, 0, (gint)track->jobs->len - 1))->run);
}

static gboolean rises(const Change *change)
{
    return change->after > change->before;
}

static gboolean is_same_event(const CellChange *a, const CellChange *b)
{
    return a->change->shape == b->change->shape && rises(a->change) == rises(b->change) &&
           moment_at(a->track, (gint)a->change->at - SLACK) <=
               moment_at(b->track, (gint)b->change->until) &&
           moment_at(b->track, (gint)b->change->at) <=
               moment_at(a->track, (gint)a->change->until + SLACK);
}

/* Where the cell has too few values around the change, it counts neither way. A noisy cell may show
 * the change too faintly to find it alone. */
static void compare_cell(ReachBuilder *reach, const FigureTrack *track, const CellChange *lead)
{
    enum { FEWEST = 3, FAINT_SCORE = 3 };
    guint at = 0, count = track->values->len;
    while (at < count &&
           moment_at(track, (gint)at) < moment_at(lead->track, (gint)lead->change->at))
        at++;
    if (at < FEWEST || at + FEWEST > count)
        return;
    Change own = change_measure(figure_track_values(track), at - MIN(at, COMPARED), at,
                                MIN(at + COMPARED, count), FIGURE_RULES);
    if (lead->change->shape == CHANGE_STEP && rises(&own) == rises(lead->change) &&
        own.score >= FAINT_SCORE &&
        2 * figure_distance(own.before, own.after) >=
            figure_distance(lead->change->before, lead->change->after))
        reach_hit(reach, track->lane, figure_track_job(track, at));
    else
        reach_miss(reach, track->lane);
}

static FigureChange *join(const Figure *figure, GArray *sightings, CellChange *lead)
{
    const FigureTrack *track = lead->track;
    const Change *change = lead->change;
    const Job *first = figure_track_job(track, change->at);
    FigureChange *joined = g_new(FigureChange, 1);
    *joined = (FigureChange){
        .id = hash_to_id(hash_number((guint64)figure->id, first->id)),
        .figure = figure,
        .track = track,
        .is_drift = change->shape == CHANGE_RAMP,
        .before = change->before,
        .after = change->after,
        .last_before = figure_track_job(track, change->at - 1),
        .first_after = first,
        .reached = figure_track_job(track, change->until),
        .is_current = change == &g_array_index(track->changes, Change, track->changes->len - 1),
    };
    ReachBuilder reach = reach_begin();
    for (guint i = 0; i < figure->tracks->len; i++) {
        const FigureTrack *cell = figure->tracks->pdata[i];
        CellChange *own = cell == track ? lead : NULL;
        for (guint k = 0; !own && k < sightings->len; k++) {
            CellChange *other = &g_array_index(sightings, CellChange, k);
            own =
                other->track == cell && !other->joined && is_same_event(lead, other) ? other : NULL;
        }
        if (own) {
            own->joined = joined;
            reach_hit(&reach, cell->lane, figure_track_job(cell, own->change->at));
        } else {
            compare_cell(&reach, cell, lead);
        }
    }
    joined->reach = reach_end(&reach);
    return joined;
}

void figure_change_free(gpointer change)
{
    g_ptr_array_unref(((FigureChange *)change)->reach.series);
    g_free(change);
}

static int compare_surest_first(gconstpointer a, gconstpointer b)
{
    return ORDER(((const CellChange *)b)->change->score, ((const CellChange *)a)->change->score);
}

static int compare_oldest_first(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const FigureChange *const *)a)->first_after->index,
                 (*(const FigureChange *const *)b)->first_after->index);
}

/* The whole way of one cell since the window began. A regression that was partly mended is still
 * one, and one that was reverted is none. */
static Change find_net_change(const FigureTrack *track, const Change **largest)
{
    Change net = {0};
    guint count = track->changes && track->is_current ? track->changes->len : 0, first = 0;
    const Change *changes = count ? (const Change *)(void *)track->changes->data : NULL;
    while (first < count && !figure_track_job(track, changes[first].until)->run->in_window)
        first++;
    *largest = NULL;
    if (first == count)
        return net;
    net.before = changes[first].before;
    net.after = changes[count - 1].after;
    double farthest = 0, widest = 0;
    for (const Change *change = changes + first; change < changes + count; change++) {
        double distance = figure_distance(change->before, change->after);
        widest = fmax(widest, distance);
        if (rises(change) == rises(&net) && distance > farthest) {
            farthest = distance;
            *largest = change;
        }
    }
    double noise = fmax(changes[first].noise, changes[count - 1].noise);
    if (count - first > 1 &&
        (figure_distance(net.before, net.after) < fmax(2 * noise, widest / 20) ||
         !change_matters(net.before, net.after, FIGURE_RULES)))
        *largest = NULL;
    return net;
}

/* A loss outranks any gain, and a gain any cell that has not moved. */
static void judge(Figure *figure, const GArray *sightings)
{
    double best = -1;
    for (guint i = 0; i < figure->tracks->len; i++) {
        const FigureTrack *track = figure->tracks->pdata[i];
        const Change *largest;
        Change net = find_net_change(track, &largest);
        gboolean is_worse =
            figure_tendency(&figure->label, net.before, net.after) == TENDENCY_WORSE;
        double rank =
            largest ? 2 + 3 * is_worse + figure_distance(net.before, net.after) : track->is_current;
        if (rank <= best)
            continue;
        best = rank;
        figure->shown = track;
        figure->before = net.before;
        figure->after = net.after;
        for (guint k = 0; largest && k < sightings->len; k++)
            if (g_array_index(sightings, CellChange, k).change == largest)
                figure->cause = g_array_index(sightings, CellChange, k).joined;
    }
}

void figure_find_changes(Figure *figure)
{
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(CellChange));
    for (guint i = 0; i < figure->tracks->len; i++) {
        const FigureTrack *track = figure->tracks->pdata[i];
        for (guint k = 0; track->changes && k < track->changes->len; k++)
            g_array_append_vals(sightings,
                                &(CellChange){track, &g_array_index(track->changes, Change, k)}, 1);
    }
    g_array_sort(sightings, compare_surest_first);
    for (guint i = 0; i < sightings->len; i++) {
        CellChange *lead = &g_array_index(sightings, CellChange, i);
        if (!lead->joined)
            g_ptr_array_add(figure->changes, join(figure, sightings, lead));
    }
    g_ptr_array_sort(figure->changes, compare_oldest_first);
    judge(figure, sightings);
}
