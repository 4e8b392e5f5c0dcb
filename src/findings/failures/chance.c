/* Which streaks are breakages. A claim is a block of failures with no pass in it: one streak, or
 * the streaks of a slice that failed as a whole. It stands if the subject's own flake rate would
 * hardly ever produce such a block. The strongest claims are heard first, so that one breakage does
 * not count as flakiness against the next. */
#include "findings/failures/index.h"
#include "findings/failures/streaks.h"

/* A claim stands if chance would bring fewer such blocks than this in all the executions. */
#define EXPECTED_LIMIT 0.03

/* The belief about a flake rate before any evidence, as a beta distribution: flakes are rare. */
#define PRIOR_FAILURES 0.5
#define PRIOR_PASSES 5.0

/* Failures that overhang a block are flakes if they are at least this likely. */
#define OVERHANG_LIMIT 0.01

/* A subject that never fails alone has no flake rate, if it began to fail at most this often. */
enum { STEADY_ONSETS = 2 };

typedef struct {
    guint begin, end; /* in Judge.members */
    guint size;       /* failures in its block */
} Claim;

typedef struct {
    Moment good, next;
    guint size, streaks;
} Block;

typedef struct {
    const Findings *findings;
    Subject *subject;
    GArray *streaks;
    Slices *slices;
    GArray *claims;
    GPtrArray *members;        /* Streak */
    double events, executions; /* over all cells */
} Judge;

double streaks_chance(guint count, double failures, double executions)
{
    double chance = 1;
    for (guint i = 0; i < count && chance > DBL_EPSILON; i++)
        chance *=
            (failures + PRIOR_FAILURES + i) / (executions + PRIOR_FAILURES + PRIOR_PASSES + i);
    return chance;
}

static Streak *streak_at(const Judge *judge, guint index)
{
    return &g_array_index(judge->streaks, Streak, index);
}

/* The part of a streak that lies within the block. */
static Streak clip(const Judge *judge, Streak streak, const Block *block)
{
    const Subject *subject = judge->subject;
    while (streak.begin < streak.end && subject_event(subject, streak.begin)->moment <= block->good)
        streak.begin++;
    while (streak.end > streak.begin &&
           subject_event(subject, streak.end - 1)->moment >= block->next)
        streak.end--;
    return streak;
}

/* The block of the claim's streaks that no stronger claim took. */
static Block find_block(const Judge *judge, const Claim *claim)
{
    Block block = {MOMENT_NEVER, MOMENT_NOT_YET};
    for (guint i = claim->begin; i < claim->end; i++) {
        const Streak *streak = judge->members->pdata[i];
        if (!streak->broken) {
            block.good = MAX(block.good, streak->good);
            block.next = MIN(block.next, streak->next);
            block.streaks++;
        }
    }
    for (guint i = claim->begin; i < claim->end; i++) {
        Streak part = clip(judge, *(const Streak *)judge->members->pdata[i], &block);
        block.size += part.broken ? 0 : part.end - part.begin;
    }
    return block;
}

static void add_claim(Judge *judge, guint begin)
{
    Claim claim = {begin, judge->members->len};
    claim.size = find_block(judge, &claim).size;
    for (guint i = claim.begin; i < claim.end; i++)
        ((Streak *)judge->members->pdata[i])->suspect = true;
    g_array_append_val(judge->claims, claim);
}

/* A streak's failure in one run. */
typedef struct {
    Moment moment;
    Streak *streak;
    const Series *series;
    guint slice;
} Sighting;

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Sighting *)a)->moment, ((const Sighting *)b)->moment);
}

static void tell_run(const Judge *judge, const Sighting *sightings, guint count)
{
    Moment moment = sightings->moment;
    slices_reset(judge->slices);
    for (guint i = 0; i < count; i++)
        slices_tell(judge->slices, sightings[i].series, VERDICT_FAIL);
    for (guint i = 0; i < judge->subject->cells->len; i++) {
        const Series *series = subject_cell(judge->subject, i)->series;
        if (series->workflow == sightings->series->workflow &&
            timeline_find_pass(judge->findings, series, judge->subject->test, moment - 1,
                               moment + 1, EARLIEST) != MOMENT_NEVER)
            slices_tell(judge->slices, series, VERDICT_PASS);
    }
}

static void claim_slices_of_run(Judge *judge, Sighting *sightings, guint count)
{
    gboolean is_told = FALSE;
    for (guint i = 0; count > 1 && i < count; i++) {
        if (sightings[i].streak->first != sightings[i].moment)
            continue;
        if (!is_told)
            tell_run(judge, sightings, count);
        is_told = TRUE;
        guint slice = slices_find_whole(judge->slices, sightings[i].series);
        if (!slice || slice == sightings[i].slice)
            continue;
        guint begin = judge->members->len;
        for (guint j = 0; j < count; j++) {
            if (slices_contain(judge->slices, slice, sightings[j].series)) {
                g_ptr_array_add(judge->members, sightings[j].streak);
                sightings[j].slice = slice;
            }
        }
        add_claim(judge, begin);
    }
}

static void find_claims(Judge *judge)
{
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    for (guint i = 0; i < judge->streaks->len; i++) {
        Streak *streak = streak_at(judge, i);
        if (streak->excused)
            continue;
        for (guint j = streak->begin; j < streak->end; j++) {
            const Event *event = subject_event(judge->subject, j);
            Sighting sighting = {event->moment, streak, event->job->series};
            if (j == streak->begin || event[-1].moment != event->moment)
                g_array_append_val(sightings, sighting);
        }
        if (streak->end - streak->begin > 1) {
            g_ptr_array_add(judge->members, streak);
            add_claim(judge, judge->members->len - 1);
        }
    }
    g_array_sort(sightings, compare_sightings);
    Sighting *all = (void *)sightings->data;
    for (guint begin = 0, end = 0; begin < sightings->len; begin = end) {
        while (end < sightings->len && all[end].moment == all[begin].moment)
            end++;
        claim_slices_of_run(judge, all + begin, end - begin);
    }
}

static void mark_broken(Judge *judge, Streak *streak)
{
    streak->broken = true;
    streak->first = subject_event(judge->subject, streak->begin)->moment;
    streak->last = subject_event(judge->subject, streak->end - 1)->moment;
    for (guint i = streak->begin; i < streak->end; i++) {
        Event *event = subject_event(judge->subject, i);
        event->broken = true;
        if (event->job->run->in_window) {
            SubjectCell *cell = subject_cell(judge->subject, event->cell);
            cell->events--;
            cell->executions--;
            judge->events--;
            judge->executions--;
        }
    }
}

typedef struct {
    double failures, executions;
} Rate;

/* How the subject fails outside the block: in the claim's own cells, or all over if that is more.
 */
static Rate find_background(const Judge *judge, const Claim *claim, const Block *block)
{
    Rate own = {0}, all = {judge->events, judge->executions};
    for (guint i = claim->begin; i < claim->end; i++) {
        Streak part = clip(judge, *(const Streak *)judge->members->pdata[i], block);
        if (part.broken)
            continue;
        const SubjectCell *cell =
            subject_cell(judge->subject, subject_event(judge->subject, part.end - 1)->cell);
        double counted = 0;
        for (guint j = part.begin; j < part.end; j++)
            counted += subject_event(judge->subject, j)->job->run->in_window ? 1 : 0;
        own.failures += MAX(cell->events - counted, 0);
        own.executions += MAX(cell->executions - counted, 0);
        all.failures -= counted;
        all.executions -= counted;
    }
    return own.failures * all.executions > all.failures * own.executions ? own : all;
}

static gboolean are_flakes(guint count, const Block *block, Rate rate)
{
    double ways = count > 1 ? block->streaks * (block->streaks + 1) / 2.0 : block->streaks;
    return rate.failures > 0 &&
           ways * streaks_chance(count, rate.failures, rate.executions) >= OVERHANG_LIMIT;
}

/* The block, less its bound on each side where too many failures overhang it to be flakes. */
static Block widen(const Judge *judge, const Claim *claim, const Block *block)
{
    Block wide = {MOMENT_NEVER, MOMENT_NOT_YET};
    guint before = 0, after = 0;
    for (guint i = claim->begin; i < claim->end; i++) {
        const Streak *streak = judge->members->pdata[i];
        Streak part = clip(judge, *streak, block);
        before += streak->broken ? 0 : part.begin - streak->begin;
        after += streak->broken ? 0 : streak->end - part.end;
    }
    Rate rate = find_background(judge, claim, &wide);
    wide.good = are_flakes(before, block, rate) ? block->good : wide.good;
    wide.next = are_flakes(after, block, rate) ? block->next : wide.next;
    return wide;
}

static gboolean may_be_one(const Streak *a, const Streak *b)
{
    return a->good < b->first && b->good < a->first && a->next > b->last && b->next > a->last;
}

/* A cell that missed a run is part of the breakage that the rest of its slice showed. */
static void join_broken(Judge *judge, const Claim *claim)
{
    const Streak *broken = NULL;
    for (guint i = claim->begin; i < claim->end; i++) {
        const Streak *streak = judge->members->pdata[i];
        if (streak->broken && (!broken || streak->first > broken->first))
            broken = streak;
    }
    for (guint i = claim->begin; broken && i < claim->end; i++) {
        Streak *streak = judge->members->pdata[i];
        if (!streak->broken && may_be_one(streak, broken))
            mark_broken(judge, streak);
    }
}

static void hear(Judge *judge, const Claim *claim)
{
    join_broken(judge, claim);
    Block block = find_block(judge, claim);
    if (block.size < 2)
        return;
    Rate rate = find_background(judge, claim, &block);
    double places = judge->executions / block.streaks;
    if (places * streaks_chance(block.size, rate.failures, rate.executions) >= EXPECTED_LIMIT)
        return;
    block = widen(judge, claim, &block);
    for (guint i = claim->begin; i < claim->end; i++) {
        Streak *streak = judge->members->pdata[i];
        if (!streak->broken) {
            *streak = clip(judge, *streak, &block);
            mark_broken(judge, streak);
        }
    }
}

/* Whether all that is left began with a breakage, or at a few moments with a suspect streak. */
static gboolean is_steady(const Judge *judge)
{
    guint left = 0;
    g_autoptr(GHashTable) onsets = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judge->streaks->len; i++)
        if (streak_at(judge, i)->broken)
            g_hash_table_add(onsets, GINT_TO_POINTER(streak_at(judge, i)->first));
    guint limit = g_hash_table_size(onsets) + STEADY_ONSETS;
    for (guint i = 0; i < judge->streaks->len; i++)
        if (streak_at(judge, i)->suspect)
            g_hash_table_add(onsets, GINT_TO_POINTER(streak_at(judge, i)->first));
    for (guint i = 0; i < judge->streaks->len; i++) {
        const Streak *streak = streak_at(judge, i);
        if (streak->broken)
            continue;
        if (streak->excused || !g_hash_table_contains(onsets, GINT_TO_POINTER(streak->first)))
            return FALSE;
        left += streak->end - streak->begin;
    }
    return g_hash_table_size(onsets) <= limit && left >= judge->events;
}

static int compare_claims(gconstpointer a, gconstpointer b)
{
    const Claim *left = a, *right = b;
    if (left->size != right->size)
        return ORDER(right->size, left->size);
    return ORDER(right->end - right->begin, left->end - left->begin);
}

void streaks_judge(const Findings *findings, Subject *subject, GArray *streaks, Slices *slices)
{
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Judge judge = {findings, subject, streaks, slices, claims, members};
    for (guint i = 0; i < subject->cells->len; i++) {
        judge.events += subject_cell(subject, i)->events;
        judge.executions += subject_cell(subject, i)->executions;
    }
    find_claims(&judge);
    g_array_sort(claims, compare_claims);
    for (guint i = 0; i < claims->len; i++)
        hear(&judge, &g_array_index(claims, Claim, i));
    if (claims->len && judge.events > 0 && is_steady(&judge))
        for (guint i = 0; i < streaks->len; i++)
            if (!streak_at(&judge, i)->broken)
                mark_broken(&judge, streak_at(&judge, i));
}
