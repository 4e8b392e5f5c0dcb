#include "placing/copies.h"

#include "base/hash.h"

/* A run that may be a copy, or have one. */
typedef struct {
    PlacedRun *run;
    GPtrArray *claims; /* those that speak */
    guint workflow_size;
    gint64 arrival;
} PossibleCopy;

static void candidate_free(gpointer data)
{
    g_ptr_array_unref(((PossibleCopy *)data)->claims);
    g_free(data);
}

static gboolean is_named(const PlacedRun *run)
{
    return run->label.text && !run->label.is_reused &&
           ((const Claim *)run_attempt(run, 0)->claims->pdata[0])->run_rule != RULE_BESIDE_RUNS;
}

/* The original has a name of its own and the most files. Of a folder that was moved, it is the new
 * place, where the next runs will be. */
static int compare_originality(const PossibleCopy *a, const PossibleCopy *b)
{
    const int orders[] = {
        ORDER(is_named(a->run), is_named(b->run)),
        ORDER(a->run->label.text != NULL, b->run->label.text != NULL),
        ORDER(a->claims->len, b->claims->len),
        ORDER(a->run->label.number != 0, b->run->label.number != 0),
        ORDER(a->workflow_size, b->workflow_size),
        ORDER(a->arrival, b->arrival),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return ORDER(a->run->id, b->run->id);
}

/* Runs 7 and 8 may share reports from a cache, and are still two runs. But one run may go by both
 * its number and its date, or have the same name in two places. */
static gboolean may_be_one(const PlacedRun *a, const PlacedRun *b)
{
    return a->workflow == b->workflow ? !a->label.number != !b->label.number
                                      : g_str_equal(a->label.text, b->label.text);
}

static gboolean is_copy(const PossibleCopy *copy, const PossibleCopy *original)
{
    if (compare_originality(original, copy) <= 0 ||
        (is_named(copy->run) && !may_be_one(copy->run, original->run)))
        return FALSE;
    g_autoptr(GHashTable) contents = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < original->claims->len; i++)
        g_hash_table_add(contents,
                         (gpointer) & ((Claim *)original->claims->pdata[i])->source->content);
    for (guint i = 0; i < copy->claims->len; i++)
        if (!g_hash_table_contains(contents, &((Claim *)copy->claims->pdata[i])->source->content))
            return FALSE;
    return TRUE;
}

/* Only the tree and the command can give one run two names. */
static gboolean is_identified(const Claim *claim)
{
    const PlaceOptions *given = &claim->address->given;
    return claim->record.run.service_id || claim->record.run.workflow ||
           claim->run_rule == RULE_NIGHT || given->run || given->branch || given->commit ||
           given->job || given->workflow;
}

static PossibleCopy *candidate_new(PlacedRun *run)
{
    const GPtrArray *claims = run_attempt(run, 0)->claims;
    PossibleCopy *candidate = g_new(PossibleCopy, 1);
    *candidate = (PossibleCopy){run, g_ptr_array_new()};
    for (guint i = 0; run->attempts->len == 1 && i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        if (is_identified(claim)) {
            g_ptr_array_set_size(candidate->claims, 0);
            break;
        }
        if (claim_speaks(claim))
            g_ptr_array_add(candidate->claims, claim);
        candidate->arrival = MAX(candidate->arrival, claim->batch);
    }
    return candidate;
}

/* Equal files that state no time are no copies: a quiet project writes them every night. */
static gboolean is_unique(const Claim *claim)
{
    return !isnan(claim_start(claim));
}

static gboolean has_original(const PossibleCopy *candidate, GHashTable *by_content)
{
    for (guint i = 0; i < candidate->claims->len; i++) {
        const Claim *claim = candidate->claims->pdata[i];
        const GPtrArray *others = g_hash_table_lookup(by_content, &claim->source->content);
        for (guint j = 0; others && j < others->len; j++)
            if (is_copy(candidate, others->pdata[j]))
                return TRUE;
        if (others)
            break;
    }
    return FALSE;
}

void copies_drop_runs(GPtrArray *runs)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(candidate_free);
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) by_content =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        PossibleCopy *candidate = candidate_new(runs->pdata[i]);
        g_ptr_array_add(candidates, candidate);
        guint64 *workflow = &candidate->run->workflow;
        guint size = GPOINTER_TO_UINT(g_hash_table_lookup(sizes, workflow));
        g_hash_table_insert(sizes, workflow, GUINT_TO_POINTER(size + 1));
        for (guint j = 0; j < candidate->claims->len; j++) {
            const Claim *claim = candidate->claims->pdata[j];
            gpointer content = (gpointer)&claim->source->content;
            if (is_unique(claim) && !g_hash_table_contains(by_content, content))
                g_hash_table_insert(by_content, content, g_ptr_array_new());
            if (is_unique(claim))
                g_ptr_array_add(g_hash_table_lookup(by_content, content), candidate);
        }
    }
    for (guint i = 0; i < runs->len; i++) {
        PossibleCopy *candidate = candidates->pdata[i];
        candidate->workflow_size =
            GPOINTER_TO_UINT(g_hash_table_lookup(sizes, &candidate->run->workflow));
    }
    g_autofree gboolean *copied = g_new(gboolean, runs->len + 1);
    for (guint i = 0; i < runs->len; i++)
        copied[i] = has_original(candidates->pdata[i], by_content);
    for (guint i = runs->len; i-- > 0;) {
        const GPtrArray *claims = run_attempt(runs->pdata[i], 0)->claims;
        for (guint j = 0; copied[i] && j < claims->len; j++)
            ((Claim *)claims->pdata[j])->run_rule = RULE_COPY;
        if (copied[i])
            g_ptr_array_remove_index_fast(runs, i);
    }
}

static guint64 version_key(const Claim *claim)
{
    const Source *source = claim->source;
    guint64 key = hash_number(hash_number((guint64)source->place, source->origin), source->history);
    return hash_text(hash_text(key, claim->record.job.service_id), claim->record.job.name);
}

gboolean claim_overwrites(const Claim *newer, const Claim *older)
{
    return newer->source->seen > older->source->seen &&
           source_same_file(newer->source, older->source);
}

static void add_answers(GHashTable *answers, const Claim *claim, const ResultSource *results)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < claim->set_count; i++)
        results->read(&claim->sets[i], entries, results->data);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (result_verdict(entry->status) != VERDICT_SKIP)
            g_hash_table_add(answers, GUINT_TO_POINTER(entry->test));
    }
}

/* Whether later versions of its file answer all that the claim said: a failure leaves only by a
 * pass. A service's records merge instead, as a finished one may come before a running one. */
static gboolean is_overwritten(Claim *claim, const GSList *versions, const ResultSource *results)
{
    claim->is_newest_version = TRUE;
    if (!versions->next ||
        (claim->record.authority == AUTHORITY_API && claim->record.kind != RECORD_ATTACHMENT))
        return FALSE;
    g_autoptr(GHashTable) answers = g_hash_table_new(NULL, NULL);
    gboolean has_newer = FALSE, newer_speaks = FALSE;
    for (; versions; versions = versions->next) {
        if (!claim_overwrites(versions->data, claim))
            continue;
        has_newer = TRUE;
        newer_speaks |= claim_speaks(versions->data);
        add_answers(answers, versions->data, results);
    }
    claim->is_newest_version = !has_newer;
    guint answered = g_hash_table_size(answers);
    add_answers(answers, claim, results);
    return has_newer && g_hash_table_size(answers) == answered &&
           (newer_speaks || !claim_speaks(claim));
}

static guint64 copy_key(const Claim *claim)
{
    guint64 key = hash_text((guint64)claim->source->content, claim->address->given.job);
    for (const char *const *part = claim->parts; *part; part++)
        key = hash_text(key, *part);
    return key;
}

GPtrArray *copies_drop_claims(const GPtrArray *claims, const ResultSource *results)
{
    struct Keys {
        guint64 version, copy;
        GSList link;
    };
    g_autofree struct Keys *keys = g_new(struct Keys, claims->len + 1);
    g_autoptr(GHashTable) versions = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        keys[i] = (struct Keys){version_key(claim), copy_key(claim), {claim, NULL}};
        keys[i].link.next = g_hash_table_lookup(versions, &keys[i].version);
        g_hash_table_insert(versions, &keys[i].version, &keys[i].link);
    }
    g_autoptr(GHashTable) originals = g_hash_table_new(g_int64_hash, g_int64_equal);
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        const Claim *original = g_hash_table_lookup(originals, &keys[i].copy);
        if (original && (original->source != claim->source || original->batch != claim->batch)) {
            claim->job_rule = RULE_COPY;
        } else if (is_overwritten(claim, g_hash_table_lookup(versions, &keys[i].version),
                                  results)) {
            claim->job_rule = RULE_OVERWRITTEN;
        } else {
            g_hash_table_insert(originals, &keys[i].copy, claim);
            g_ptr_array_add(kept, claim);
        }
    }
    return kept;
}
