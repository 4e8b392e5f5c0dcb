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
#include "placing/standalone.h"

enum { MOST_DOUBTS = 10 };

/* Siblings are no puzzle where an option or a service has said which run they belong to. */
static gboolean is_one_command(TreeNode *node)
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

static guint64 hash_names(const char *kind, const char *first, const char *second)
{
    return hash_text(hash_text(hash_text(0, kind), first), second);
}

/* Returns whether each project and workflow has had one name only, in which case nothing is
 * renamed. */
static gboolean note_names(RunFacts *const *facts, guint count, Precedents *precedents)
{
    gboolean are_single = TRUE;
    for (guint i = 0; i < count; i++) {
        const RunFacts *run = facts[i];
        if (run->project_id)
            are_single &=
                precedents_set(precedents, hash_number(hash_text(0, "project"), run->project_id),
                               hash_text(0, run->project));
        if (run->workflow_file && run->workflow)
            are_single &=
                precedents_set(precedents, hash_names("workflow", run->project, run->workflow_file),
                               hash_text(0, run->workflow));
    }
    return are_single;
}

/* All that decides what a run's project and workflow are renamed to. */
static guint64 hash_stated_names(const RunFacts *run)
{
    return hash_number(
        hash_text(hash_names("stated", run->project, run->workflow), run->workflow_file),
        g_strcmp0(run->workflow, run->title) == 0);
}

/* Gives renamed projects and workflows their present names. Returns whether there may be any. */
static gboolean settle_names(const PlacingInput *input, GStringChunk *text)
{
    guint own = input->claims->len, count = own + array_length(input->other_runs);
    g_autofree RunFacts **facts = g_new(RunFacts *, count + 1);
    for (guint i = 0; i < count; i++)
        facts[i] = i < own ? &g_array_index(input->claims, Claim, i).record.run
                           : &g_array_index(input->other_runs, RunFacts, i - own);
    if (!input->other_runs && note_names(facts, count, input->precedents))
        return FALSE;
    g_autofree guint64 *stated = g_new(guint64, count + 1);
    for (guint i = 0; i < count; i++)
        stated[i] = hash_stated_names(facts[i]);
    workflow_titles_settle(facts, count, text);
    renames_settle(facts, count);
    for (guint i = 0; i < count; i++)
        if (facts[i]->workflow_file || facts[i]->project_id)
            precedents_set(
                input->precedents, stated[i],
                hash_names(facts[i]->first_project, facts[i]->project, facts[i]->workflow));
    return TRUE;
}

/* Returns whether they hold all the claims. The tree is kept from naming their jobs, since it may
 * hold only a few of the runs. */
static gboolean find_standalone_runs(const GPtrArray *runs, guint claim_count)
{
    for (guint i = 0; i < runs->len; i++) {
        const PlacedRun *run = runs->pdata[i];
        for (guint j = 0, count = run_stands_alone(run) ? run->attempts->len : 0; j < count; j++) {
            const GPtrArray *claims = run_attempt(run, j)->claims;
            for (guint k = 0; k < claims->len; k++)
                ((Claim *)claims->pdata[k])->address->run_name = NULL;
            claim_count -= claims->len;
        }
    }
    return claim_count == 0;
}

Placing *placing_new(const PlacingInput *input, const Settings *settings, GError **error)
{
    AddressBook *book = address_book_new(settings, error);
    if (!book)
        return NULL;
    GArray *claims = input->claims;
    find_addresses(claims, book);
    gboolean has_renames = settle_names(input, book->text);
    g_autoptr(Tree) tree = tree_new(claims, book, input->results);
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    siblings_find_runs(tree, doubts);
    run_groups_address(tree);

    Placing *placing = g_new(Placing, 1);
    *placing = (Placing){runs_place(claims, settings), g_array_new(FALSE, FALSE, sizeof(Remark)),
                         book, .has_renames = has_renames};
    copies_drop_runs(placing->runs);
    roles_assign(placing->runs, input->precedents);
    repeats_find(placing->runs, input->results);
    placing->all_stand_alone =
        find_standalone_runs(placing->runs, claims->len) && !settings->layout;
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
