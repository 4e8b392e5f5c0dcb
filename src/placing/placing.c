#include "placing/placing.h"

#include "base/hash.h"
#include "model/renames.h"
#include "model/workflow_titles.h"
#include "placing/copies.h"
#include "placing/plausibility.h"
#include "placing/repeats.h"
#include "placing/roles.h"
#include "placing/run_groups.h"
#include "placing/siblings.h"

enum { MOST_DOUBTS = 10 };

/* Siblings are no puzzle where an option or a service has said which run they belong to. */
static gboolean is_one_command(Node *node)
{
    const GPtrArray *claims = node_contents(node)->claims;
    return claims->len && ((const Claim *)claims->pdata[0])->run_rule == RULE_ONE_COMMAND;
}

static void remark_on_doubts(Placing *placing, const GArray *doubts)
{
    for (guint i = 0; i < doubts->len && placing->remarks->len < MOST_DOUBTS; i++) {
        const Doubt *doubt = &g_array_index(doubts, Doubt, i);
        if (!is_one_command(doubt->first))
            continue;
        g_autofree char *layout = run_groups_layout(doubt->first);
        remark_add(
            placing->remarks, placing->book->text, doubt->is_likely, "layout", layout,
            g_strdup_printf("\"%s\" and \"%s\" hold the same tests, and are read as jobs of one "
                            "run since nothing shows that they are runs.",
                            doubt->first->name, doubt->last->name));
    }
}

static void remark_on_layout(Placing *placing, const GArray *claims)
{
    const Claim *example = NULL;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);
        if (claim->address->layout_depth)
            return;
        if (claim_speaks(claim) &&
            (!example || strcmp(claim->source->path, example->source->path) < 0))
            example = claim;
    }
    if (example)
        remark_add(placing->remarks, placing->book->text, TRUE, "layout", example->address->shape,
                   g_strdup_printf("The layout \"%s\" fits no file, such as %s, and is not used.",
                                   placing->book->settings->layout, example->source->path));
}

static void find_addresses(GArray *claims, AddressBook *book)
{
    g_autoptr(GHashTable) by_source = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = &g_array_index(claims, Claim, i);
        claim->address = g_hash_table_lookup(by_source, claim->source);
        if (!claim->address)
            claim->address = address_book_find(book, claim->source);
        g_hash_table_insert(by_source, (gpointer)claim->source, claim->address);
    }
}

static void settle_workflows(GArray *claims, GStringChunk *text)
{
    g_autofree RunFacts **facts = g_new(RunFacts *, claims->len + 1);
    for (guint i = 0; i < claims->len; i++)
        facts[i] = &g_array_index(claims, Claim, i).record.run;
    workflow_titles_settle(facts, claims->len, text);
    renames_settle(facts, claims->len);
}

Placing *placing_new(GArray *claims, const Settings *settings, const ResultSource *results,
                     GError **error)
{
    AddressBook *book = address_book_new(settings, error);
    if (!book)
        return NULL;
    find_addresses(claims, book);
    settle_workflows(claims, book->text);
    g_autoptr(Tree) tree = tree_new(claims, book, results);
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    siblings_find_runs(tree, doubts);
    run_groups_address(tree);

    Placing *placing = g_new(Placing, 1);
    *placing =
        (Placing){runs_place(claims, settings), g_array_new(FALSE, FALSE, sizeof(Remark)), book};
    copies_drop_runs(placing->runs);
    roles_assign(placing->runs);
    repeats_find(placing->runs, results);
    if (settings->layout)
        remark_on_layout(placing, claims);
    remark_on_doubts(placing, doubts);
    return placing;
}

void placing_free(Placing *placing)
{
    g_ptr_array_unref(placing->runs);
    g_array_unref(placing->remarks);
    address_book_free(placing->book);
    g_free(placing);
}

static guint64 hash_claim(guint64 hash, const Claim *claim)
{
    const Source *source = claim->source;
    gint64 numbers[] = {claim->id,    claim->source_id,      source->place,
                        source->seen, claim->batch,          claim->run_rule,
                        claim->role,  claim->usually_passes, claim->job_levels};
    hash = XXH3_64bits_withSeed(numbers, sizeof numbers, hash);
    hash = hash_text(hash_text(hash, claim->record.run.project), claim->record.run.workflow);
    if (claim->record.kind == RECORD_JOB && claim->record.job.service_id)
        return hash;
    const Address *address = claim->address;
    const char *texts[] = {address->workflow, address->branch, address->run_name, address->shape};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        hash = hash_text(hash, texts[i]);
    for (const char *const *part = claim->parts; *part; part++)
        hash = hash_text(hash, *part);
    return hash;
}

gint64 placing_fingerprint(const PlacedRun *run, const Settings *settings)
{
    guint64 hash = hash_text(hash_text((guint64)settings->fingerprint, run->label.sequence),
                             run->label.commit);
    for (guint i = 0; i < run->attempts->len; i++) {
        const Attempt *attempt = run_attempt(run, i);
        hash = hash_number(hash, attempt->number);
        for (guint j = 0; j < attempt->claims->len; j++)
            hash = hash_claim(hash, attempt->claims->pdata[j]);
    }
    return (gint64)hash;
}
