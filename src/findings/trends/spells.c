#include "findings/trends/spells.h"

typedef struct {
    const Lane *lane;
    SpellKind kind;
    GArray *spells;
    GArray *open;    /* guint: the spells whose start is not found yet */
    guint *spell_of; /* by test: one more than the index of its spell in this lane */
} Sweep;

static gboolean is_of_kind(const Outcome *outcome, SpellKind kind)
{
    if (!outcome)
        return FALSE;
    if (kind == SPELL_SKIPPED)
        return result_verdict(outcome->status) == VERDICT_SKIP;
    return outcome->status == RESULT_XPASS || outcome->status == RESULT_XPASS_FAILED;
}

static gboolean is_repeated(const TestList *list, guint position)
{
    return (position > 0 && list->tests[position - 1] == list->tests[position]) ||
           (position + 1 < list->count && list->tests[position + 1] == list->tests[position]);
}

static void extend(Spell *spell, const Job *job, guint turn)
{
    spell->length += spell->first_turn != turn;
    spell->first_turn = turn;
    spell->first = job;
}

static void open_spell(Sweep *sweep, guint32 test)
{
    TurnResult latest = lane_latest_result(sweep->lane, test);
    if (!is_of_kind(latest.outcome, sweep->kind))
        return;
    Spell spell = {test, sweep->lane, latest, .first_turn = G_MAXUINT};
    g_array_append_val(sweep->open, sweep->spells->len);
    g_array_append_val(sweep->spells, spell);
    sweep->spell_of[test] = sweep->spells->len;
}

/* Most spells go on, and one pass over a job's outcomes shows that without any search. */
static void sweep_job(Sweep *sweep, const Job *job, guint turn, guint first_spell)
{
    const JobResults *results = timeline_results(sweep->lane->timeline, job);
    gboolean is_recent = sweep->lane->turns->len - turn <= LANE_RECENT_TURNS;
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (!is_of_kind(outcome, sweep->kind))
            continue;
        if (is_recent && sweep->spell_of[outcome->test] <= first_spell)
            open_spell(sweep, outcome->test);
        guint number = sweep->spell_of[outcome->test];
        if (number <= first_spell || sweep->lane->skips_others ||
            is_repeated(results->list, outcome->position))
            continue;
        Spell *spell = &g_array_index(sweep->spells, Spell, number - 1);
        if (!spell->before)
            extend(spell, job, turn);
    }
}

static void sweep_turn(Sweep *sweep, guint turn, guint first_spell)
{
    Turn jobs = lane_turn(sweep->lane, turn);
    for (guint j = jobs.count; j-- > 0;)
        sweep_job(sweep, jobs.jobs[j], turn, first_spell);
    for (guint i = sweep->open->len; i-- > 0;) {
        Spell *spell = &g_array_index(sweep->spells, Spell, g_array_index(sweep->open, guint, i));
        if (spell->first_turn == turn)
            continue;
        TurnResult result = lane_result(sweep->lane, turn, spell->test);
        if (is_of_kind(result.outcome, sweep->kind)) {
            extend(spell, result.job, turn);
        } else if (result.job || (sweep->kind == SPELL_UNEXPECTED_PASS &&
                                  lane_turn_is_whole(sweep->lane, turn, turn))) {
            /* A nightly mail names an expected failure only when it passes. */
            spell->before = result.job ? result.job : jobs.jobs[0];
            g_array_remove_index_fast(sweep->open, i);
        }
    }
}

static int compare_spells(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Spell *)a)->test, ((const Spell *)b)->test);
}

GArray *spells_find(const TrendContext *context, SpellKind kind)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint *spell_of = g_new0(guint, context->history->tests->len);
    Sweep sweep = {NULL, kind, g_array_new(FALSE, FALSE, sizeof(Spell)), open, spell_of};
    for (guint i = 0; i < context->lanes->len; i++) {
        sweep.lane = context->lanes->pdata[i];
        g_array_set_size(open, 0);
        guint first_spell = sweep.spells->len,
              turns = sweep.lane->is_history ? sweep.lane->turns->len : 0;
        for (guint turn = turns; turn-- > 0 && (open->len || turns - turn <= LANE_RECENT_TURNS);)
            sweep_turn(&sweep, turn, first_spell);
    }
    g_array_sort(sweep.spells, compare_spells);
    return sweep.spells;
}

guint spells_of_test(const GArray *spells, guint start)
{
    const Spell *all = (const Spell *)spells->data;
    guint end = start;
    while (end < spells->len && all[end].test == all[start].test)
        end++;
    return end - start;
}

guint spells_add_misses(const TrendContext *context, const Spell *spells, guint count,
                        ReachBuilder *reach)
{
    guint misses = 0;
    for (guint i = 0, next = 0; i < context->lanes->len; i++) {
        const Lane *lane = context->lanes->pdata[i];
        if (next < count && spells[next].lane == lane) {
            next++;
        } else if (lane->is_current && lane_latest_result(lane, spells->test).job) {
            reach_miss(reach, lane);
            misses++;
        }
    }
    return misses;
}
