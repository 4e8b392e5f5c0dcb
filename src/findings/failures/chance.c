/* Which streaks are breakages. A claim is a block of failures with no pass in it: one streak, or
 * the streaks of a slice that failed as a whole. It stands if the subject's own flake rate would
 * hardly ever produce such a block. The strongest claims are heard first, so that one breakage does
 * not count as flakiness against the next. */
#include "findings/failures/claims.h"
#include "findings/failures/index.h"

/* A claim stands if chance would bring fewer such blocks than this in all the executions. */
#define EXPECTED_LIMIT 0.03

/* The belief about a flake rate before any evidence, as a beta distribution: flakes are rare. */
#define PRIOR_FAILURES 0.5
#define PRIOR_PASSES 5.0

/* Failures that overhang a block are flakes if they are at least this likely. */
#define OVERHANG_LIMIT 0.01

/* A subject that never fails alone has no flake rate, if it began to fail at most this often. */
enum { STEADY_ONSETS = 2 };

/* A block that lasts until now could not have fallen just anywhere. It is given this many places in
 * each cell, so that a flaky test that breaks is soon called broken, and leaves the quarantine. */
enum {
    OPEN_PLACES = 3,
    OPEN_SHARE = 3, /* it must hold one cell in so many */
};

typedef struct {
    Moment good, next;
    guint size, streaks;
} Block;

typedef struct {
    Subject *subject;
    GArray *streaks;
    GPtrArray *members;        /* Streak */
    GHashTable *causes;        /* from a cause, or NULL, to its count among `events` */
    double events, executions; /* over all cells */
} Judge;

/* The chance that `count` given executions all fail, after `failures` in `executions` others. */
static double streaks_chance(guint count, double failures, double executions)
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

static const FailureGroup *event_cause(const Event *event)
{
    return event->failures ? failure_cause(event->failures) : NULL;
}

static guint cause_count(const Judge *judge, const FailureGroup *cause)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(judge->causes, cause));
}

static void count_event(Judge *judge, const Event *event, int amount)
{
    const FailureGroup *cause = event_cause(event);
    g_hash_table_insert(judge->causes, (gpointer)cause,
                        GUINT_TO_POINTER(cause_count(judge, cause) + amount));
    judge->events += amount;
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
            count_event(judge, event, -1);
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

/* Whether the block has one cause, and each of the subject's other failures names another. */
static gboolean has_own_cause(const Judge *judge, const Claim *claim, const Block *block)
{
    const FailureGroup *cause = NULL;
    for (guint i = claim->begin; i < claim->end; i++) {
        Streak part = clip(judge, *(const Streak *)judge->members->pdata[i], block);
        for (guint j = part.begin; !part.broken && j < part.end; j++) {
            const FailureGroup *own = event_cause(subject_event(judge->subject, j));
            if (!own || (cause && own != cause))
                return FALSE;
            cause = own;
        }
    }
    return cause_count(judge, cause) <= block->size && !cause_count(judge, NULL);
}

static gboolean beats_chance(const Judge *judge, const Claim *claim, const Block *block)
{
    Rate rate = find_background(judge, claim, block);
    if (has_own_cause(judge, claim, block))
        rate.failures = 0;
    double places = judge->executions;
    guint cells = judge->subject->cells->len;
    if (block->next == MOMENT_NOT_YET && block->streaks * OPEN_SHARE >= cells)
        places = MIN(places, OPEN_PLACES * cells);
    return places / block->streaks * streaks_chance(block->size, rate.failures, rate.executions) <
           EXPECTED_LIMIT;
}

/* In one cell, only its message tells a flake from the breakage that it came just before. */
static gboolean starts_with_flake(const Judge *judge, const Streak *streak)
{
    if (streak->broken || streak->end - streak->begin < 3)
        return FALSE;
    const Event *first = subject_event(judge->subject, streak->begin);
    const FailureGroup *cause = event_cause(first);
    for (guint i = 1; i < streak->end - streak->begin; i++)
        if (!event_cause(first + i) || event_cause(first + i) == cause)
            return FALSE;
    return cause && cause_count(judge, cause) > 2 &&
           event_cause(first + 1) == event_cause(first + 2);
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
    Streak *first = judge->members->pdata[claim->begin];
    guint trimmed = claim->end - claim->begin == 1 && starts_with_flake(judge, first);
    first->begin += trimmed;
    Block block = find_block(judge, claim);
    if (block.size < 2 || !beats_chance(judge, claim, &block)) {
        first->begin -= trimmed;
        return;
    }
    block = widen(judge, claim, &block);
    for (guint i = claim->begin; i < claim->end; i++) {
        Streak *streak = judge->members->pdata[i];
        if (!streak->broken) {
            *streak = clip(judge, *streak, &block);
            mark_broken(judge, streak);
        }
    }
}

/* Whether its lane passed in two runs or more since it last failed. */
static gboolean stands_apart(const Judge *judge, guint index)
{
    if (!index)
        return TRUE;
    const Streak *streak = streak_at(judge, index), *previous = streak - 1;
    return subject_event(judge->subject, previous->begin)->lane !=
               subject_event(judge->subject, streak->begin)->lane ||
           previous->next < streak->good;
}

static gboolean add_onset(GHashTable *onsets, const Streak *streak)
{
    return g_hash_table_add(onsets, GINT_TO_POINTER(streak->first));
}

static gboolean has_onset(GHashTable *onsets, const Streak *streak)
{
    return g_hash_table_contains(onsets, GINT_TO_POINTER(streak->first));
}

/* Whether all that is left began with a breakage, or at a few moments with a suspect streak. Puts
 * all those moments into `onsets`. */
static gboolean is_steady(const Judge *judge, GHashTable *onsets)
{
    guint left = 0, added = 0;
    for (guint i = 0; i < judge->streaks->len; i++)
        if (streak_at(judge, i)->broken)
            add_onset(onsets, streak_at(judge, i));
    for (guint i = 0; i < judge->streaks->len; i++)
        added += streak_at(judge, i)->suspect && add_onset(onsets, streak_at(judge, i));
    for (guint i = 0; i < judge->streaks->len; i++) {
        const Streak *streak = streak_at(judge, i);
        if (streak->broken)
            continue;
        /* A lone failure in the latest run may yet turn out either way. */
        gboolean is_lone = !has_onset(onsets, streak);
        if (streak->excused || !stands_apart(judge, i) ||
            (is_lone && streak->next != MOMENT_NOT_YET))
            return FALSE;
        added += is_lone;
        left += streak->end - streak->begin;
    }
    return added <= STEADY_ONSETS && left >= judge->events;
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
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GArray) claims = claims_find(findings, subject, streaks, slices, members);
    if (!claims->len)
        return;
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    Judge judge = {subject, streaks, members, causes};
    for (guint i = 0; i < subject->cells->len; i++)
        judge.executions += subject_cell(subject, i)->executions;
    for (guint i = 0; i < subject->events->len; i++)
        if (subject_event(subject, i)->job->run->in_window)
            count_event(&judge, subject_event(subject, i), 1);
    for (Claim *claim = (void *)claims->data, *end = claim + claims->len; claim < end; claim++)
        claim->size = find_block(&judge, claim).size;
    g_array_sort(claims, compare_claims);
    for (guint i = 0; i < claims->len; i++)
        hear(&judge, &g_array_index(claims, Claim, i));

    g_autoptr(GHashTable) onsets = g_hash_table_new(NULL, NULL);
    if (judge.events > 0 && is_steady(&judge, onsets))
        for (guint i = 0; i < streaks->len; i++)
            if (!streak_at(&judge, i)->broken && has_onset(onsets, streak_at(&judge, i)))
                mark_broken(&judge, streak_at(&judge, i));
}
