/* The ledger of tests that ran before and are skipped now. */
#include "base/dates.h"
#include "base/hash.h"
#include "findings/trends/pulls.h"
#include "findings/trends/spells.h"
#include "store/history.h"

enum {
    PAST_RUNS = 20, /* of each cell, before the test was disabled */
    /* A failure may make a runner skip what depends on it, so such skips must last to count. */
    FALLOUT_TESTS = 5,
    FALLOUT_RUNS = 3,
};
static const double DOUBT = 0.05; /* that a test is still as flaky after its clean runs */

/* GoogleTest disables a test by renaming it. */
static const char RENAME_MARK[] = "DISABLED_";

typedef struct {
    const TrendContext *context;
    GHashTable *tests_by_name; /* filled when first needed */
    GHashTable *first_skips;   /* for a job, how many spells it began */
} Ledger;

/* What a test did in one lane before its spell of skips. */
typedef struct {
    const Job *last_ran;
    guint failures, executions;
    guint pauses, longest_pause; /* of earlier skips in a row */
} Past;

static gpointer name_key(const char *suite, const char *name)
{
    return GSIZE_TO_POINTER(hash_text(hash_text(0, suite), name));
}

static guint32 find_former_name(Ledger *ledger, guint32 index)
{
    const GArray *tests = ledger->context->history->tests;
    const Test *test = &g_array_index(tests, Test, index);
    if (!strstr(test->name, RENAME_MARK) && !(test->suite && strstr(test->suite, RENAME_MARK)))
        return NO_TEST;
    for (guint i = g_hash_table_size(ledger->tests_by_name) ? tests->len : 0; i < tests->len; i++) {
        const Test *other = &g_array_index(tests, Test, i);
        g_hash_table_insert(ledger->tests_by_name, name_key(other->suite, other->name),
                            GUINT_TO_POINTER(i + 1));
    }
    g_autoptr(GString) suite = g_string_new(test->suite);
    g_autoptr(GString) name = g_string_new(test->name);
    g_string_replace(suite, RENAME_MARK, "", 0);
    g_string_replace(name, RENAME_MARK, "", 0);
    return GPOINTER_TO_UINT(
               g_hash_table_lookup(ledger->tests_by_name, name_key(suite->str, name->str))) -
           1;
}

static Past read_past(const Spell *spell, guint32 former)
{
    Past past = {0};
    guint32 test = spell->before ? spell->test : former;
    guint pause = 0;
    for (guint turn = test == NO_TEST ? 0 : spell->first_turn;
         turn-- > 0 && past.executions < PAST_RUNS;) {
        TurnResult result = lane_result(spell->lane, turn, test);
        if (!turn_result_ran(result)) {
            pause += result.job && past.last_ran;
            continue;
        }
        past.last_ran = past.last_ran ? past.last_ran : result.job;
        past.executions++;
        past.failures += result.outcome && (result.outcome->retries ||
                                            result_verdict(result.outcome->status) == VERDICT_FAIL);
        past.pauses += pause > 0;
        past.longest_pause = MAX(past.longest_pause, pause);
        pause = 0;
    }
    return past;
}

/* A test that is skipped now and then, as on some weekdays, must stay skipped for much longer. */
static gboolean shows_disabling(const Ledger *ledger, const Spell *spell, const Past *past)
{
    gboolean may_be_fallout =
        spell->length < FALLOUT_RUNS && spell->first->tests.failed &&
        GPOINTER_TO_UINT(g_hash_table_lookup(ledger->first_skips, spell->first)) >= FALLOUT_TESTS;
    gboolean may_be_pause = past->pauses > 1 && spell->length <= 2 * past->longest_pause;
    return past->last_ran && !may_be_pause && !may_be_fallout;
}

static guint clean_runs_needed(guint failures, guint executions)
{
    if (!failures || failures == executions)
        return failures > 0;
    return (guint)ceil(log(DOUBT) / log(1 - (double)failures / executions));
}

static void add_evidence(DisabledTest *entry, const Spell *spell, const Past *past)
{
    entry->failures_before += past->failures;
    entry->executions_before += past->executions;
    if (!entry->first_skipped || spell->first->run->index < entry->first_skipped->run->index) {
        entry->first_skipped = spell->first;
        entry->last_ran = past->last_ran;
        entry->runs_skipped = spell->length;
    }
}

/* A cell that was added after the test was disabled never ran it, and yet has it disabled. */
static gboolean inherits(const Spell *spell, const DisabledTest *entry)
{
    return spell->lane->is_current && !spell->before &&
           (guint)lane_moment(spell->lane, 0) > entry->first_skipped->run->index &&
           g_str_equal(spell->lane->cell->family, entry->first_skipped->series->family);
}

static void finish(const TrendContext *context, DisabledTest *entry)
{
    entry->age_days =
        (context->project->now - entry->first_skipped->run->facts.started_at) / SECONDS_PER_DAY;
    entry->clean_runs_needed = clean_runs_needed(entry->failures_before, entry->executions_before);
    entry->pull_request = pulls_find_disabling(context->history, entry);
    g_array_append_val(context->trends->disabled, *entry);
}

/* Cells that have left the matrix speak only where those that replaced them never ran the test. */
static void add_test(Ledger *ledger, const Spell *spells, guint count)
{
    const TrendContext *context = ledger->context;
    DisabledTest current = {context->project, spells->test, find_former_name(ledger, spells->test)};
    DisabledTest retired = current;
    g_autofree gboolean *is_hit = g_new0(gboolean, count);
    for (guint i = 0; i < count; i++) {
        Past past = read_past(&spells[i], current.former_test);
        if (!shows_disabling(ledger, &spells[i], &past))
            continue;
        is_hit[i] = spells[i].lane->is_current;
        add_evidence(is_hit[i] ? &current : &retired, &spells[i], &past);
    }
    DisabledTest *entry = current.first_skipped ? &current : &retired;
    if (!entry->first_skipped)
        return;

    ReachBuilder reach = reach_begin();
    for (guint i = 0; i < count; i++) {
        if (!is_hit[i] && !inherits(&spells[i], entry))
            continue;
        const Outcome *outcome = spells[i].latest.outcome;
        reach_hit(&reach, spells[i].lane, spells[i].latest.job);
        entry->expected_failure |= outcome->status == RESULT_XFAIL;
        entry->reason =
            entry->reason ? entry->reason : history_message(context->history, outcome->message);
    }
    guint misses = spells_add_misses(context, spells, count, &reach);
    gboolean is_disabled = reach.series->len && (entry == &current || !misses);
    entry->reach = reach_end(&reach);
    if (is_disabled)
        finish(context, entry);
    else
        g_ptr_array_unref(entry->reach.series);
}

void trends_add_disabled(const TrendContext *context)
{
    g_autoptr(GArray) spells = spells_find(context, SPELL_SKIPPED);
    g_autoptr(GHashTable) tests_by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first_skips = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < spells->len; i++) {
        const Spell *spell = &g_array_index(spells, Spell, i);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(first_skips, spell->first));
        if (spell->before)
            g_hash_table_insert(first_skips, (gpointer)spell->first, GUINT_TO_POINTER(count + 1));
    }
    Ledger ledger = {context, tests_by_name, first_skips};
    for (guint i = 0, count; i < spells->len; i += count) {
        count = spells_of_test(spells, i);
        add_test(&ledger, &g_array_index(spells, Spell, i), count);
    }
}
