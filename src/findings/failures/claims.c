#include "findings/failures/claims.h"

#include "findings/failures/index.h"

enum { LOOK_BACK = 64 }; /* sightings */

typedef struct {
    const Findings *findings;
    const Subject *subject;
    Slices *slices;
    GArray *claims;
    GPtrArray *members;
} Claimer;

/* A streak's failure in one run. */
typedef struct {
    Moment moment;
    Streak *streak;
    const Series *series;
    guint slice;
} Sighting;

static void add_claim(Claimer *claimer, guint begin)
{
    Claim claim = {begin, claimer->members->len};
    for (guint i = claim.begin; i < claim.end; i++)
        ((Streak *)claimer->members->pdata[i])->suspect = true;
    g_array_append_val(claimer->claims, claim);
}

static void tell_slices(const Claimer *claimer, const Sighting *sightings, guint count)
{
    Moment newest = sightings->moment, oldest = sightings[count - 1].moment;
    slices_reset(claimer->slices);
    for (guint i = 0; i < count; i++)
        slices_tell(claimer->slices, sightings[i].series, VERDICT_FAIL);
    for (guint i = 0; i < claimer->subject->cells->len; i++) {
        const Series *series = subject_cell(claimer->subject, i)->series;
        if (series->workflow == sightings->series->workflow &&
            timeline_find_pass(claimer->findings, series, claimer->subject->test, oldest - 1,
                               newest + 1, EARLIEST) != MOMENT_NEVER)
            slices_tell(claimer->slices, series, VERDICT_PASS);
    }
}

/* The sightings are newest first. A slice is claimed where a streak begins in the newest run. */
static void claim_slices(Claimer *claimer, Sighting *sightings, guint count)
{
    gboolean is_told = FALSE;
    for (guint i = 0; count > 1 && i < count; i++) {
        if (sightings[i].streak->first != sightings->moment)
            continue;
        if (!is_told)
            tell_slices(claimer, sightings, count);
        is_told = TRUE;
        guint slice = slices_find_whole(claimer->slices, sightings[i].series);
        if (!slice || slice == sightings[i].slice)
            continue;
        guint begin = claimer->members->len;
        for (guint j = 0; j < count; j++) {
            if (slices_contain(claimer->slices, slice, sightings[j].series)) {
                g_ptr_array_add(claimer->members, sightings[j].streak);
                sightings[j].slice = slice;
            }
        }
        add_claim(claimer, begin);
    }
}

static gboolean has_streak(const GArray *sightings, const Streak *streak)
{
    for (guint i = 0; i < sightings->len; i++)
        if (g_array_index(sightings, Sighting, i).streak == streak)
            return TRUE;
    return FALSE;
}

/* Where the first failure cancels the other jobs, or tests move among jobs, a slice fails one cell
 * at a time. So a run's sightings are joined by earlier ones that no pass has answered. */
static void claim_across_runs(Claimer *claimer, const Sighting *all, guint begin, guint end)
{
    Moment good = MOMENT_NEVER;
    for (guint i = begin; i < end; i++)
        good = MAX(good, all[i].streak->good);
    if (!begin || all[begin - 1].moment <= good)
        return;
    g_autoptr(GArray) joined = g_array_new(FALSE, FALSE, sizeof(Sighting));
    g_array_append_vals(joined, all + begin, end - begin);
    for (guint i = begin; i-- > 0 && begin - i <= LOOK_BACK && all[i].moment > good;) {
        if (all[i].series->workflow == all[begin].series->workflow &&
            all[i].streak->next > all[begin].moment && !has_streak(joined, all[i].streak)) {
            g_array_append_val(joined, all[i]);
            good = MAX(good, all[i].streak->good);
        }
    }
    for (guint i = 0; i < joined->len; i++)
        g_array_index(joined, Sighting, i).slice = 0;
    if (joined->len > end - begin)
        claim_slices(claimer, (void *)joined->data, joined->len);
}

static void add_sightings(GArray *sightings, const Subject *subject, Streak *streak)
{
    for (guint i = streak->begin; i < streak->end; i++) {
        const Event *event = subject_event(subject, i);
        Sighting sighting = {event->moment, streak, event->job->series};
        if (i == streak->begin || event[-1].moment != event->moment)
            g_array_append_val(sightings, sighting);
    }
}

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Sighting *)a)->moment, ((const Sighting *)b)->moment);
}

GArray *claims_find(const Findings *findings, const Subject *subject, GArray *streaks,
                    Slices *slices, GPtrArray *members)
{
    Claimer claimer = {findings, subject, slices, g_array_new(FALSE, FALSE, sizeof(Claim)),
                       members};
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    for (guint i = 0; i < streaks->len; i++) {
        Streak *streak = &g_array_index(streaks, Streak, i);
        if (streak->excused)
            continue;
        add_sightings(sightings, subject, streak);
        if (streak->end - streak->begin > 1) {
            g_ptr_array_add(members, streak);
            add_claim(&claimer, members->len - 1);
        }
    }
    g_array_sort(sightings, compare_sightings);
    Sighting *all = (void *)sightings->data;
    for (guint begin = 0, end = 0; begin < sightings->len; begin = end) {
        gboolean has_onset = FALSE;
        for (; end < sightings->len && all[end].moment == all[begin].moment; end++)
            has_onset |= all[end].streak->first == all[end].moment;
        if (has_onset) {
            claim_slices(&claimer, all + begin, end - begin);
            claim_across_runs(&claimer, all, begin, end);
        }
    }
    return claimer.claims;
}
