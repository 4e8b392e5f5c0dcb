#include "placing/runs.h"

#include "base/hash.h"
#include "placing/default_branch.h"
#include "placing/mail.h"

/* Maps a 64-bit key to a value. */
typedef struct {
    gint64 key;
    gpointer value;
    gboolean ambiguous; /* it was given several runs */
} KeyedValue;

typedef struct {
    GPtrArray *runs;
    GHashTable *slots;
    PlacedRun **run_of; /* by claim */
    Attempt **attempt_of;
    GArray *claims;
    const Settings *settings;
} Placer;

static KeyedValue *find_slot(const Placer *placer, guint64 key)
{
    return g_hash_table_lookup(placer->slots, &key);
}

static KeyedValue *make_slot(Placer *placer, guint64 key, gpointer value)
{
    KeyedValue *slot = find_slot(placer, key);
    if (!slot) {
        slot = g_new(KeyedValue, 1);
        *slot = (KeyedValue){(gint64)key, value, FALSE};
        g_hash_table_add(placer->slots, slot);
    }
    return slot;
}

static guint64 service_key(const char *service_id)
{
    return hash_text(hash_text(0, "service"), service_id);
}

static guint64 label_key(const char *workflow, const char *label)
{
    return hash_text(hash_text(hash_text(0, "label"), workflow), label);
}

static guint64 number_key(const char *workflow, gint64 number)
{
    char label[24];
    g_snprintf(label, sizeof label, "%" G_GINT64_FORMAT, number);
    return label_key(workflow, label);
}

void attempt_free(gpointer attempt)
{
    g_ptr_array_unref(((Attempt *)attempt)->claims);
    g_free(attempt);
}

static void placed_run_free(gpointer data)
{
    PlacedRun *run = data;
    g_ptr_array_unref(run->attempts);
    g_free(run);
}

/* A run answers to a key within its project and, if no other project has that key, without one. */
static void name_run(Placer *placer, guint64 key, PlacedRun *run)
{
    KeyedValue *exact = make_slot(placer, hash_text(key, run->project), run);
    KeyedValue *any = make_slot(placer, key, run);
    exact->ambiguous |= exact->value != run;
    any->ambiguous |= any->value != run;
}

static PlacedRun *find_run(const Placer *placer, guint64 key, const char *project)
{
    const KeyedValue *slot = find_slot(placer, hash_text(key, project));
    if (!slot && !project)
        slot = find_slot(placer, key);
    return slot && !slot->ambiguous ? slot->value : NULL;
}

static PlacedRun *make_run(Placer *placer, guint64 key, const char *project)
{
    PlacedRun *run = find_run(placer, key, project);
    gint64 id = hash_to_id(hash_text(key, project));
    KeyedValue *made = run ? NULL : make_slot(placer, (guint64)id, NULL);
    if (made && !made->value) {
        made->value = run = g_new(PlacedRun, 1);
        *run = (PlacedRun){id, project, .label = NO_LABEL,
                           .attempts = g_ptr_array_new_with_free_func(attempt_free)};
        g_ptr_array_add(placer->runs, run);
        name_run(placer, key, run);
    }
    return made ? made->value : run;
}

static Attempt *make_attempt(PlacedRun *run, gint64 number)
{
    guint at = 0;
    while (at < run->attempts->len && ((Attempt *)run->attempts->pdata[at])->number < number)
        at++;
    if (at == run->attempts->len || ((Attempt *)run->attempts->pdata[at])->number != number) {
        Attempt *attempt = g_new(Attempt, 1);
        *attempt = (Attempt){number, NAN, g_ptr_array_new()};
        g_ptr_array_insert(run->attempts, (gint)at, attempt);
    }
    return run->attempts->pdata[at];
}

/* For a claim that names none: the last attempt that had started by its time. */
static Attempt *guess_attempt(PlacedRun *run, const Claim *claim)
{
    enum { CLOCK_SLACK = 60 };
    double moment = claim_start(claim);
    for (guint i = run->attempts->len; i-- > 0;) {
        Attempt *attempt = run->attempts->pdata[i];
        if (i == 0 || !(attempt->started_at > moment + CLOCK_SLACK))
            return attempt;
    }
    return make_attempt(run, 1);
}

static const char *project_of(const Claim *claim)
{
    const RunFacts *said = &claim->record.run;
    return claim->address->given_project ? claim->address->given_project
           : said->first_project         ? said->first_project
                                         : said->project;
}

static const char *workflow_of(const Claim *claim)
{
    const Address *address = claim->address;
    return address->given.workflow      ? address->given.workflow
           : claim->record.run.workflow ? claim->record.run.workflow
                                        : address->workflow;
}

static Claim *claim_at(const Placer *placer, guint index)
{
    return &g_array_index(placer->claims, Claim, index);
}

static void assign(Placer *placer, guint index, Rule rule, PlacedRun *run, gint64 attempt_number)
{
    const Record *record = &claim_at(placer, index)->record;
    claim_at(placer, index)->run_rule = rule;
    placer->run_of[index] = run;
    attempt_number = attempt_number > 0 ? attempt_number : record->run.attempt;
    if (attempt_number <= 0)
        return;
    Attempt *attempt = placer->attempt_of[index] = make_attempt(run, attempt_number);
    attempt->started_at = fmin(attempt->started_at, record->run.started_at);
}

static gboolean is_free(const Placer *placer, guint index)
{
    return !placer->run_of[index] && !claim_at(placer, index)->address->given.run;
}

static void place_by_service_id(Placer *placer, guint index)
{
    Claim *claim = claim_at(placer, index);
    const RunFacts *said = &claim->record.run;
    if (!said->service_id)
        return;
    PlacedRun *run = make_run(placer, service_key(said->service_id), project_of(claim));
    if (said->number && said->workflow)
        name_run(placer, number_key(said->workflow, said->number), run);
    assign(placer, index, RULE_RUN_ID, run, 0);
}

/* Pages and Jenkins know a run by its number. A description of a run with neither a number nor a
 * telling path is still a run of its own. */
static void place_by_number(Placer *placer, guint index)
{
    Claim *claim = claim_at(placer, index);
    const RunFacts *said = &claim->record.run;
    gboolean is_unlabelled_run = claim->record.kind == RECORD_RUN && !claim->address->label.text;
    guint64 key = 0;
    if (said->number && (said->workflow || is_unlabelled_run))
        key = number_key(workflow_of(claim), said->number);
    else if ((claim->record.kind == RECORD_RUN || claim_is_imported(claim)) &&
             !isnan(said->started_at) && (is_unlabelled_run || said->workflow))
        key = hash_number(label_key(workflow_of(claim), "start"), (gint64)said->started_at);
    else
        return;
    assign(placer, index, RULE_RUN_NUMBER, make_run(placer, key, project_of(claim)), 0);
}

/* Those that name their project go first, so that the others can find them. */
static void place_each(Placer *placer, void (*place)(Placer *, guint))
{
    for (int with_project = TRUE; with_project >= FALSE; with_project--)
        for (guint i = 0; i < placer->claims->len; i++)
            if (is_free(placer, i) && (project_of(claim_at(placer, i)) != NULL) == with_project)
                place(placer, i);
}

static void place_mails(Placer *placer)
{
    g_autoptr(GPtrArray) mails = g_ptr_array_new();
    for (guint i = 0; i < placer->claims->len; i++) {
        const Record *record = &claim_at(placer, i)->record;
        if (is_free(placer, i) && record->kind == RECORD_MAIL && !isnan(record->job.started_at))
            g_ptr_array_add(mails, claim_at(placer, i));
    }
    g_autofree guint64 *nights = g_new(guint64, mails->len + 1);
    mail_find_nights(mails, nights);
    for (guint i = 0; i < mails->len; i++)
        assign(placer, (guint)((Claim *)mails->pdata[i] - claim_at(placer, 0)), RULE_NIGHT,
               make_run(placer, nights[i], NULL), 1);
}

/* Loose files share a folder only if they really lay in one. */
static guint64 folder_key(const Claim *claim, guint depth)
{
    guint64 key = depth ? 0 : hash_number((guint64)claim->source->origin, claim->source->history);
    for (guint i = 0; i < depth; i++)
        key = hash_text(key, claim->address->parts[i]);
    return key;
}

static guint64 batch_key(guint64 folder, const Claim *claim)
{
    return hash_number(folder, claim_last_batch(claim));
}

/* Files are the work of jobs, so they go with the latest attempt whose jobs are listed. A run.json
 * beside that list may be of a later one. */
static gboolean describes_better(const Placer *placer, guint index, guint other)
{
    int order = ORDER(claim_at(placer, index)->record.kind != RECORD_RUN,
                      claim_at(placer, other)->record.kind != RECORD_RUN);
    return order ? order > 0
                 : placer->attempt_of[index]->number > placer->attempt_of[other]->number;
}

/* A folder's slot holds the index, plus one, of its best description. */
static KeyedValue *describe(Placer *placer, guint64 key, guint index)
{
    KeyedValue *slot = make_slot(placer, key, GUINT_TO_POINTER(index + 1));
    guint other = GPOINTER_TO_UINT(slot->value) - 1;
    slot->ambiguous |= placer->run_of[other] != placer->run_of[index];
    if (describes_better(placer, index, other))
        slot->value = GUINT_TO_POINTER(index + 1);
    return slot;
}

static void describe_folders(Placer *placer)
{
    for (guint i = 0; i < placer->claims->len; i++) {
        const Claim *claim = claim_at(placer, i);
        if (!placer->run_of[i])
            continue;
        if (!placer->attempt_of[i])
            placer->attempt_of[i] = guess_attempt(placer->run_of[i], claim);
        if (claim->run_rule == RULE_NIGHT || claim_is_imported(claim))
            continue;
        guint64 folder = folder_key(claim, claim->address->part_count - 1);
        describe(placer, folder, i);
        describe(placer, batch_key(folder, claim), i);
        const KeyedValue *place = describe(placer, (guint64)claim->source->place, i);
        const Claim *other = claim_at(placer, GPOINTER_TO_UINT(place->value) - 1);
        if (place->ambiguous && other->source != claim->source)
            make_slot(placer, hash_text(folder, "overwritten"), NULL);
    }
}

/* The index of the description in the nearest folder that describes exactly one run, or -1. Where
 * a folder is overwritten each night, that is the description that came with the claim. */
static gint find_description(const Placer *placer, Claim *claim)
{
    for (guint depth = claim->address->part_count; depth-- > 0;) {
        /* One stray description does not make a whole archive of labelled runs its own. */
        if (depth == 0 && !isnan(claim->address->label.date))
            break;
        guint64 folder = folder_key(claim, depth);
        const KeyedValue *slot = find_slot(placer, folder);
        if (slot && slot->ambiguous && find_slot(placer, hash_text(folder, "overwritten")))
            slot = find_slot(placer, batch_key(folder, claim));
        if (slot && !slot->ambiguous) {
            claim->parts = claim->address->parts + depth;
            return (gint)GPOINTER_TO_UINT(slot->value) - 1;
        }
    }
    return -1;
}

static const RunLabel *label_of(const Claim *claim)
{
    return claim->address->given.run ? &claim->address->given_label : &claim->address->label;
}

static guint64 claim_label_key(const Claim *claim)
{
    const Address *address = claim->address;
    gboolean is_given = address->given.workflow || address->given.run;
    guint64 key =
        label_key(is_given ? address->given.workflow : address->workflow, label_of(claim)->text);
    key = address->pull_request ? hash_number(key, address->pull_request) : key;
    key = address->branch ? hash_text(key, address->branch) : key;
    return label_of(claim)->is_reused ? hash_number(key, claim->batch) : key;
}

static guint64 branch_key(const Claim *claim)
{
    return hash_text(hash_text(claim_label_key(claim), "branch"), claim->address->given_project);
}

/* Two branches never share a run. The label alone stands for the branch that is likeliest to be the
 * default, and for files that name none. */
static void note_branch(Placer *placer, guint index)
{
    const Claim *claim = claim_at(placer, index);
    const char *branch = claim->address->given.branch;
    KeyedValue *slot = branch ? make_slot(placer, branch_key(claim), (char *)branch) : NULL;
    if (slot && default_branch_compare(branch, slot->value, placer->settings) < 0)
        slot->value = (char *)branch;
}

/* A label may be a service's id for the run, or its number. */
static void place_by_label(Placer *placer, guint index)
{
    enum { SHORTEST_ID = 6 };
    const Claim *claim = claim_at(placer, index);
    const Address *address = claim->address;
    const RunLabel *label = label_of(claim);
    PlacedRun *run = find_run(placer, service_key(label->text), address->given_project);
    /* A short id in a path is more likely a build's number that happens to be equal. */
    if (!run || (strlen(label->text) < SHORTEST_ID && !address->given.run)) {
        guint64 key = claim_label_key(claim);
        const char *branch = address->given.branch;
        if (branch && !g_str_equal(branch, find_slot(placer, branch_key(claim))->value))
            key = hash_text(key, branch);
        run = make_run(placer, key, address->given_project);
    }
    run->label = *label;
    run->label.attempt = 0;
    assign(placer, index, address->given.run ? RULE_GIVEN_RUN : address->rule, run, label->attempt);
}

static void place_by_command(Placer *placer, guint index)
{
    const Claim *claim = claim_at(placer, index);
    const PlaceOptions *given = &claim->address->given;
    guint64 key = hash_number(label_key(given->workflow, "batch"), claim->batch);
    /* A layout may give the files of one command several commits or branches. */
    if (claim->address->layout_depth && (given->commit || given->branch))
        key = hash_text(
            hash_text(given->commit ? label_key(given->workflow, "commit") : key, given->commit),
            given->branch);
    assign(placer, index, RULE_ONE_COMMAND, make_run(placer, key, claim->address->given_project),
           1);
}

static void place_by_path(Placer *placer, guint index)
{
    Claim *claim = claim_at(placer, index);
    claim->parts = claim->address->below;
    gint description = claim->address->given.run ? -1 : find_description(placer, claim);
    if (placer->run_of[index])
        return;
    if (description >= 0)
        assign(placer, index, RULE_DESCRIBED_FOLDER, placer->run_of[description],
               placer->attempt_of[description]->number);
    else if (label_of(claim)->text)
        place_by_label(placer, index);
    else
        place_by_command(placer, index);
    PlacedRun *run = placer->run_of[index];
    if (claim->run_rule == RULE_ONE_COMMAND || (description < 0 && run->label.is_reused))
        run->batch = MAX(run->batch, claim_last_batch(claim));
}

/* Where nothing in a path names the run, a folder that was the whole INPUT stands for it. */
static void drop_common_root(GPtrArray *claims)
{
    const char *root = NULL;
    for (int dropping = FALSE; dropping <= TRUE; dropping++) {
        for (guint i = 0; i < claims->len; i++) {
            Claim *claim = claims->pdata[i];
            if (claim->parts != claim->address->parts || claim_describes_run(claim) ||
                !claim->source->origin)
                continue;
            root = root ? root : *claim->parts;
            if (!g_str_equal(root, *claim->parts))
                return;
            claim->parts += dropping && claim->parts[1];
        }
    }
}

GPtrArray *runs_place(GArray *claims, const Settings *settings)
{
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree PlacedRun **run_of = g_new0(PlacedRun *, claims->len + 1);
    g_autofree Attempt **attempt_of = g_new0(Attempt *, claims->len + 1);
    Placer placer = {g_ptr_array_new_with_free_func(placed_run_free),
                     slots,
                     run_of,
                     attempt_of,
                     claims,
                     settings};
    place_each(&placer, place_by_service_id);
    place_each(&placer, place_by_number);
    place_mails(&placer);
    describe_folders(&placer);
    for (guint i = 0; i < claims->len; i++)
        note_branch(&placer, i);
    for (guint i = 0; i < claims->len; i++)
        place_by_path(&placer, i);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claim_at(&placer, i);
        Attempt *attempt = attempt_of[i] ? attempt_of[i] : guess_attempt(run_of[i], claim);
        g_ptr_array_add(attempt->claims, claim);
    }
    for (guint i = 0; i < placer.runs->len; i++) {
        PlacedRun *run = placer.runs->pdata[i];
        for (guint j = 0; j < run->attempts->len; j++) {
            GPtrArray *own = run_attempt(run, j)->claims;
            g_ptr_array_sort(own, claim_compare);
            drop_common_root(own);
            run->workflow = hash_text(hash_text(0, run->project), workflow_of(own->pdata[0]));
        }
    }
    return placer.runs;
}

gboolean attempt_lists_jobs(const Attempt *attempt)
{
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind == RECORD_JOB && !claim->record.run.jobs_missing &&
            claim->source->status != SOURCE_PARTIAL)
            return TRUE;
    }
    return FALSE;
}
