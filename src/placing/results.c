#include "placing/results.h"

#include "base/text.h"
#include "placing/copies.h"
#include "placing/words.h"

/* One set of results, with what tells how it stands to the others. */
typedef struct {
    const SetRow *set;
    const Claim *claim;
    int tier;
    guint64 name; /* equal for junit.xml and junit-rerun.xml */
    gboolean is_named_as_try;
    gboolean holds_only_failures; /* each of its tests failed in an earlier account */
} Account;

/* How a later account's result stands to an earlier one of the same test. */
typedef enum {
    ANOTHER_TEST, /* it has the same name, and counts too */
    RETRY,
    RETELLING, /* the same execution in another form */
    UPDATE,    /* a page that was generated again, beside the old one */
    OUTDATED,  /* a later version of its file has answered it */
} Relation;

typedef struct {
    gboolean ended_well; /* the job's log or its service says that it succeeded */
    GArray *entries;
    GPtrArray *told_by;    /* Account, for each entry */
    GHashTable *positions; /* a test, to its entry's index plus one; a failed one if there is any */
    TestCounts named, unnamed;
    gint64 mended;  /* failures that a retry made good */
    GArray *totals; /* gint64: of each account that was added */
    gboolean incomplete;
    guint changes;
} SetTally;

enum { TIER_OWN_FORMAT, TIER_JUNIT, TIER_CONSOLE, TIER_TOTALS };

/* A report beats console output, and a runner's own format beats JUnit, which loses detail. */
static int tier_of(const SetRow *set)
{
    if (g_strcmp0(set->format, FORMAT_TOTALS) == 0)
        return TIER_TOTALS;
    return set->from_console                      ? TIER_CONSOLE
           : g_strcmp0(set->format, "junit") == 0 ? TIER_JUNIT
                                                  : TIER_OWN_FORMAT;
}

static int compare_tiers(const Account *a, const Account *b)
{
    int order = ORDER(a->tier, b->tier);
    return order || a->tier == TIER_CONSOLE ? order : g_strcmp0(a->set->format, b->set->format);
}

/* Tries are in the order of their times. Without times, the one with no failure was the last. */
static int compare_accounts(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Account *a = a_pointer, *b = b_pointer;
    double first = claim_start(a->claim), second = claim_start(b->claim);
    const int orders[] = {
        compare_tiers(a, b),
        ORDER(b->claim->is_newest_version, a->claim->is_newest_version),
        a->claim->is_newest_version ? 0 : ORDER(b->claim->source->seen, a->claim->source->seen),
        ORDER(isnan(first), isnan(second)),
        a->tier == TIER_CONSOLE ? 0 : ORDER(first, second),
        ORDER(test_counts_total(b->set->counts), test_counts_total(a->set->counts)),
        ORDER(b->set->counts.failed, a->set->counts.failed),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static Relation relate(const SetTally *tally, const Account *earlier, const Account *later)
{
    if (claim_overwrites(earlier->claim, later->claim))
        return OUTDATED;
    if (compare_tiers(earlier, later))
        return RETELLING;
    if (earlier->claim == later->claim)
        return tally->ended_well && earlier == later ? RETRY : ANOTHER_TEST;
    gboolean is_namesake = earlier->name == later->name;
    double first = claim_start(earlier->claim), second = claim_start(later->claim);
    if (claim_is_generated(later->claim) && second > first)
        return UPDATE;
    /* Allure writes a file for each try of each test. */
    gboolean is_allure = g_strcmp0(later->set->format, "allure") == 0 && second > first;
    if (later->holds_only_failures || is_allure ||
        (is_namesake && (earlier->is_named_as_try || later->is_named_as_try)))
        return RETRY;
    gboolean is_twin = earlier->set->list_id == later->set->list_id && isnan(first) &&
                       isnan(second) &&
                       earlier->claim->source->origin == later->claim->source->origin;
    if (is_namesake && (first == second || is_twin))
        return RETELLING;
    if (first == second && first != floor(first))
        return RETELLING;
    if (later->tier == TIER_CONSOLE && (earlier->claim->record.kind == RECORD_PLAIN_LOG ||
                                        later->claim->record.kind == RECORD_PLAIN_LOG))
        return RETELLING;
    return tally->ended_well && is_namesake ? RETRY : ANOTHER_TEST;
}

static gboolean fails(const Entry *entry)
{
    return result_verdict(entry->status) == VERDICT_FAIL;
}

static Entry *find_entry(const SetTally *tally, guint32 test)
{
    guint position =
        GPOINTER_TO_UINT(g_hash_table_lookup(tally->positions, GUINT_TO_POINTER(test)));
    return position ? &g_array_index(tally->entries, Entry, position - 1) : NULL;
}

static void append(SetTally *tally, const Entry *entry, const Account *account)
{
    const Entry *known = find_entry(tally, entry->test);
    if (!known || !fails(known))
        g_hash_table_insert(tally->positions, GUINT_TO_POINTER(entry->test),
                            GUINT_TO_POINTER(tally->entries->len + 1));
    g_array_append_val(tally->entries, *entry);
    g_ptr_array_add(tally->told_by, (gpointer)account);
    test_counts_add(&tally->named, entry->status, 1);
}

static void replace(SetTally *tally, Entry *known, Entry entry)
{
    test_counts_add(&tally->named, known->status, -1);
    test_counts_add(&tally->named, entry.status, 1);
    *known = entry;
    tally->changes++;
}

/* Returns whether the entry is one that an earlier account had. */
static gboolean add_entry(SetTally *tally, const Entry *entry, const Account *account)
{
    Entry *known = find_entry(tally, entry->test);
    const Account *teller =
        known ? tally->told_by->pdata[known - &g_array_index(tally->entries, Entry, 0)] : NULL;
    Relation relation = known ? relate(tally, teller, account) : ANOTHER_TEST;
    Verdict verdict = result_verdict(entry->status);
    gboolean is_lesser_try =
        relation == RETRY && teller != account && !fails(known) && !fails(entry);
    if (relation == RETRY && fails(known) && verdict != VERDICT_SKIP) {
        Entry retried = *entry;
        retried.retries = (guint16)MIN(known->retries + entry->retries + 1, G_MAXUINT16);
        retried.message = verdict == VERDICT_PASS ? known->message : entry->message;
        tally->mended += verdict == VERDICT_PASS;
        replace(tally, known, retried);
    } else if (relation == ANOTHER_TEST || (relation == RETRY && !is_lesser_try)) {
        append(tally, entry, account);
        return FALSE;
    } else if (relation == UPDATE ||
               (fails(entry) && !fails(known) &&
                (relation == OUTDATED ? result_verdict(known->status) == VERDICT_SKIP
                                      : !known->retries && !tally->ended_well))) {
        replace(tally, known, *entry);
    }
    return TRUE;
}

static TestCounts all_counts(const SetTally *tally)
{
    TestCounts counts = tally->named;
    test_counts_sum(&counts, tally->unnamed);
    return counts;
}

/* Whether a set tells again, perhaps under other names or none, what better sets have told. One
 * with more failures than they have is never taken for that. */
static gboolean is_retelling(const SetTally *tally, const SetRow *set, TestCounts told,
                             gboolean shares)
{
    gint64 total = test_counts_total(set->counts);
    if (set->counts.failed > told.failed + tally->mended || !test_counts_total(told))
        return FALSE;
    gboolean same_total =
        total == test_counts_total(told) || total == test_counts_total(told) + tally->mended;
    for (guint i = 0; i < tally->totals->len; i++)
        same_total |= total == g_array_index(tally->totals, gint64, i);
    gboolean names_no_pass = set->counts.passed == set->unnamed.passed;
    return same_total || ((shares || names_no_pass) && total <= test_counts_total(told));
}

/* A console that counts 200 passes, beside a report of the one class that failed, adds the rest. */
static void add_unnamed(SetTally *tally, const SetRow *set, gboolean overlaps)
{
    TestCounts more = set->unnamed, told = all_counts(tally);
    if (overlaps)
        more = (TestCounts){CLAMP(set->counts.passed - told.passed, 0, more.passed),
                            CLAMP(set->counts.failed - told.failed - tally->mended, 0, more.failed),
                            CLAMP(set->counts.skipped - told.skipped, 0, more.skipped)};
    test_counts_sum(&tally->unnamed, more);
}

/* `told` is what the better tiers came to. */
static void add_account(SetTally *tally, Account *account, TestCounts told,
                        const ResultSource *source)
{
    const SetRow *set = account->set;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    source->read(set, entries, source->data);
    guint shared = 0, failed_before = 0, new_failures = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const Entry *known = find_entry(tally, entry->test);
        shared += known != NULL;
        failed_before += known && fails(known);
        new_failures += known && fails(entry) && !fails(known) && !known->retries;
    }
    if ((!new_failures || tally->ended_well) && is_retelling(tally, set, told, shared > 0))
        return;
    account->holds_only_failures =
        entries->len && failed_before == test_counts_total(set->counts) &&
        entries->len < tally->entries->len && !name_has_platform(claim_file_name(account->claim));
    TestCounts before = all_counts(tally);
    gboolean overlaps =
        account->tier == TIER_TOTALS ||
        (set->unnamed.passed && set->counts.passed <= told.passed) ||
        (test_counts_total(told) && test_counts_total(set->counts) == test_counts_total(told));
    for (guint i = 0; i < entries->len; i++)
        overlaps |= add_entry(tally, &g_array_index(entries, Entry, i), account);
    add_unnamed(tally, set, overlaps);
    if (test_counts_total(all_counts(tally)) > test_counts_total(before) || !overlaps) {
        tally->incomplete |= set->incomplete && account->claim->is_newest_version;
        tally->changes++;
    }
}

static gboolean has_ended_well(const PlacedJob *job)
{
    gboolean succeeded = FALSE;
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        if (claim->role == ROLE_EVIDENCE && claim->record.job.status > STATUS_SUCCESS &&
            claim->record.job.status != STATUS_RUNNING)
            return FALSE;
        succeeded |= claim->record.job.status == STATUS_SUCCESS;
    }
    return succeeded;
}

static void name_accounts(GArray *accounts)
{
    for (guint i = 0; i < accounts->len; i++) {
        Account *account = &g_array_index(accounts, Account, i);
        for (const char *const *part = account->claim->parts; *part; part++) {
            account->name = name_hash_telling(account->name, *part);
            account->is_named_as_try |= name_has(*part, WORD_RETRY);
        }
    }
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Entry *)a)->test, ((const Entry *)b)->test);
}

SetRow results_join(const PlacedJob *job, const Holds *uses, const ResultSource *source,
                    GArray *entries)
{
    g_autoptr(GArray) accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        for (guint j = 0; uses[i] & HOLDS_RESULTS && j < claim->set_count; j++) {
            Account account = {&claim->sets[j], claim, tier_of(&claim->sets[j])};
            g_array_append_val(accounts, account);
        }
    }
    if (!accounts->len)
        return (SetRow){0};
    Account *all = &g_array_index(accounts, Account, 0);
    gboolean ended_well = has_ended_well(job);
    if (accounts->len == 1 && !(ended_well && all->set->counts.failed))
        return *all->set;

    name_accounts(accounts);
    g_array_sort(accounts, compare_accounts);
    g_autoptr(GPtrArray) told_by = g_ptr_array_new();
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(gint64));
    SetTally tally = {ended_well, entries, told_by, positions, .totals = totals};
    TestCounts told = {0};
    for (guint i = 0, tier_start = 0; i < accounts->len; i++) {
        if (i && compare_tiers(&all[i - 1], &all[i])) {
            for (; tier_start < i; tier_start++)
                g_array_append_vals(totals,
                                    &(gint64){test_counts_total(all[tier_start].set->counts)}, 1);
            told = all_counts(&tally);
        }
        add_account(&tally, &all[i], told, source);
    }
    if (tally.changes == 1)
        return *all->set;
    g_array_sort(entries, compare_entries);
    return (SetRow){.counts = all_counts(&tally),
                    .unnamed = tally.unnamed,
                    .incomplete = tally.incomplete,
                    .format = "joined"};
}
