#include "archive/place_runs.h"

#include "base/hash.h"

/* Nightly jobs of one commit start within this many seconds of the first. */
enum { NIGHT_LENGTH = 18 * 3600 };

/* Maps a 64-bit key to a value. */
typedef struct {
    gint64 key;
    gpointer value;
    gboolean ambiguous; /* it was given several runs */
} Slot;

typedef struct {
    GPtrArray *runs;
    GHashTable *slots;
    PlacedRun **run_of; /* by claim */
    Attempt **attempt_of;
    GArray *claims;
} Placer;

static Slot *find_slot(const Placer *placer, guint64 key)
{
    return g_hash_table_lookup(placer->slots, &key);
}

static Slot *make_slot(Placer *placer, guint64 key, gpointer value)
{
    Slot *slot = find_slot(placer, key);
    if (!slot) {
        slot = g_new(Slot, 1);
        *slot = (Slot){(gint64)key, value, FALSE};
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

static void attempt_free(gpointer data)
{
    Attempt *attempt = data;
    g_ptr_array_unref(attempt->claims);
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
    Slot *exact = make_slot(placer, hash_text(key, run->project), run);
    Slot *any = make_slot(placer, key, run);
    exact->ambiguous |= exact->value != run;
    any->ambiguous |= any->value != run;
}

static PlacedRun *find_run(const Placer *placer, guint64 key, const char *project)
{
    const Slot *slot = find_slot(placer, hash_text(key, project));
    if (!slot && !project)
        slot = find_slot(placer, key);
    return slot && !slot->ambiguous ? slot->value : NULL;
}

static PlacedRun *make_run(Placer *placer, guint64 key, const char *project)
{
    PlacedRun *run = find_run(placer, key, project);
    gint64 id = hash_to_id(hash_text(key, project));
    Slot *made = run ? NULL : make_slot(placer, (guint64)id, NULL);
    if (made && !made->value) {
        made->value = run = g_new(PlacedRun, 1);
        *run = (PlacedRun){
            id, project, {.date = NAN}, 0, g_ptr_array_new_with_free_func(attempt_free)};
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
static Attempt *guess_attempt(PlacedRun *run, const Record *record)
{
    enum { CLOCK_SLACK = 60 };
    double moment = isnan(record->job.started_at) ? record->run.started_at : record->job.started_at;
    for (guint i = run->attempts->len; i-- > 0;) {
        Attempt *attempt = run->attempts->pdata[i];
        if (i == 0 || !(attempt->started_at > moment + CLOCK_SLACK))
            return attempt;
    }
    return make_attempt(run, 1);
}

static const char *project_of(const Claim *claim)
{
    return claim->address->given_project ? claim->address->given_project
                                         : claim->record.run.project;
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

static void assign(Placer *placer, guint index, PlacedRun *run, gint64 attempt_number)
{
    const Record *record = &claim_at(placer, index)->record;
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
    assign(placer, index, run, 0);
    claim->describes = TRUE;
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
    else if (claim->record.kind == RECORD_RUN && !isnan(said->started_at) &&
             (is_unlabelled_run || said->workflow))
        key = hash_number(label_key(workflow_of(claim), "start"), (gint64)said->started_at);
    else
        return;
    assign(placer, index, make_run(placer, key, project_of(claim)), 0);
    claim->describes = TRUE;
}

/* Those that name their project go first, so that the others can find them. */
static void place_each(Placer *placer, void (*place)(Placer *, guint))
{
    for (int with_project = TRUE; with_project >= FALSE; with_project--)
        for (guint i = 0; i < placer->claims->len; i++)
            if (is_free(placer, i) && (project_of(claim_at(placer, i)) != NULL) == with_project)
                place(placer, i);
}

static guint64 mail_key(const Claim *claim)
{
    const RunFacts *said = &claim->record.run;
    const char *workflow = claim->address->given.workflow;
    return hash_text(label_key(workflow ? workflow : said->workflow, "night"), said->commit);
}

static int compare_mails(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Claim *a = *(const Claim *const *)a_pointer;
    const Claim *b = *(const Claim *const *)b_pointer;
    int order = ORDER(mail_key(a), mail_key(b));
    order = order ? order : ORDER(a->record.job.started_at, b->record.job.started_at);
    return order ? order : claim_compare(a_pointer, b_pointer);
}

/* A night is no calendar day: it may span midnight. It also ends where a configuration runs again.
 */
static void place_mails(Placer *placer)
{
    g_autoptr(GPtrArray) mails = g_ptr_array_new();
    for (guint i = 0; i < placer->claims->len; i++) {
        const Record *record = &claim_at(placer, i)->record;
        if (is_free(placer, i) && record->kind == RECORD_MAIL && !isnan(record->job.started_at))
            g_ptr_array_add(mails, claim_at(placer, i));
    }
    g_ptr_array_sort(mails, compare_mails);
    g_autoptr(GHashTable) started = g_hash_table_new(g_str_hash, g_str_equal);
    const Claim *first = NULL;
    for (guint i = 0; i < mails->len; i++) {
        Claim *mail = mails->pdata[i];
        JobFacts *job = &mail->record.job;
        const char *name = job->name ? job->name : "";
        const double *earlier = g_hash_table_lookup(started, name);
        if (!first || mail_key(first) != mail_key(mail) ||
            (earlier && *earlier != job->started_at) ||
            job->started_at - first->record.job.started_at > NIGHT_LENGTH) {
            first = mail;
            g_hash_table_remove_all(started);
        }
        g_hash_table_insert(started, (char *)name, &job->started_at);
        guint64 key = hash_number(mail_key(first), (gint64)first->record.job.started_at);
        assign(placer, (guint)(mail - claim_at(placer, 0)), make_run(placer, key, NULL), 1);
        mail->describes = TRUE;
    }
}

/* Loose files share a folder only if they really lay in one. */
static guint64 folder_key(const Claim *claim, guint depth)
{
    const char *path = claim->source->path;
    gsize length = 0;
    for (guint i = 0; i < depth; i++)
        length += strcspn(path + length, "/") + 1;
    return XXH3_64bits_withSeed(path, length, depth ? 0 : (guint64)claim->source->origin);
}

static guint64 batch_key(guint64 folder, const Claim *claim)
{
    return hash_number(folder, claim->source->seen);
}

/* A folder's slot holds the index, plus one, of the description of its latest attempt. */
static Slot *describe(Placer *placer, guint64 key, guint index)
{
    Slot *slot = make_slot(placer, key, GUINT_TO_POINTER(index + 1));
    guint other = GPOINTER_TO_UINT(slot->value) - 1;
    slot->ambiguous |= placer->run_of[other] != placer->run_of[index];
    if (placer->attempt_of[index]->number > placer->attempt_of[other]->number)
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
            placer->attempt_of[i] = guess_attempt(placer->run_of[i], &claim->record);
        if (claim->record.kind == RECORD_MAIL)
            continue;
        guint64 folder = folder_key(claim, claim->address->part_count - 1);
        describe(placer, folder, i);
        describe(placer, batch_key(folder, claim), i);
        const Slot *place = describe(placer, (guint64)claim->source->place, i);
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
        const Slot *slot = find_slot(placer, folder);
        if (slot && slot->ambiguous && find_slot(placer, hash_text(folder, "overwritten")))
            slot = find_slot(placer, batch_key(folder, claim));
        if (slot && !slot->ambiguous) {
            claim->depth = depth;
            return (gint)GPOINTER_TO_UINT(slot->value) - 1;
        }
    }
    return -1;
}

/* A label may be a service's id for the run, or its number. */
static void place_by_label(Placer *placer, guint index, const RunLabel *label, const char *workflow)
{
    const char *project = claim_at(placer, index)->address->given_project;
    PlacedRun *run = find_run(placer, service_key(label->text), project);
    /* A short id in a path is more likely a build's number that happens to be equal. */
    if (!run || (label->number < 100000 && !claim_at(placer, index)->address->given.run))
        run = make_run(placer, label_key(workflow, label->text), project);
    run->label = *label;
    run->label.attempt = 0;
    assign(placer, index, run, label->attempt);
}

static void place_by_path(Placer *placer, guint index)
{
    Claim *claim = claim_at(placer, index);
    const Address *address = claim->address;
    const char *workflow = address->given.workflow;
    claim->depth = address->depth;
    gint description = address->given.run ? -1 : find_description(placer, claim);
    if (placer->run_of[index])
        return;
    if (address->given.run) {
        place_by_label(placer, index, &address->given_label, workflow);
    } else if (description >= 0) {
        assign(placer, index, placer->run_of[description], placer->attempt_of[description]->number);
    } else if (address->label.text) {
        place_by_label(placer, index, &address->label, workflow ? workflow : address->workflow);
    } else {
        guint64 key = hash_number(label_key(workflow, "batch"), claim->source->batch);
        PlacedRun *run = make_run(placer, key, address->given_project);
        /* A file that went back to an earlier content makes that run the newest again. */
        run->batch = MAX(run->batch, claim->source->seen);
        assign(placer, index, run, 1);
    }
}

/* Where nothing in a path names the run, a folder that was the whole INPUT stands for it. */
static void drop_common_root(GPtrArray *claims)
{
    const char *root = NULL;
    for (int dropping = FALSE; dropping <= TRUE; dropping++) {
        for (guint i = 0; i < claims->len; i++) {
            Claim *claim = claims->pdata[i];
            if (claim->depth || claim->describes || !claim->source->origin)
                continue;
            root = root ? root : claim->address->parts[0];
            if (!g_str_equal(root, claim->address->parts[0]))
                return;
            claim->depth = dropping && claim->address->part_count > 1;
        }
    }
}

GPtrArray *place_runs(GArray *claims)
{
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree PlacedRun **run_of = g_new0(PlacedRun *, claims->len + 1);
    g_autofree Attempt **attempt_of = g_new0(Attempt *, claims->len + 1);
    Placer placer = {g_ptr_array_new_with_free_func(placed_run_free), slots, run_of, attempt_of,
                     claims};
    place_each(&placer, place_by_service_id);
    place_each(&placer, place_by_number);
    place_mails(&placer);
    describe_folders(&placer);
    for (guint i = 0; i < claims->len; i++)
        place_by_path(&placer, i);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claim_at(&placer, i);
        Attempt *attempt = attempt_of[i] ? attempt_of[i] : guess_attempt(run_of[i], &claim->record);
        g_ptr_array_add(attempt->claims, claim);
    }
    for (guint i = 0; i < placer.runs->len; i++) {
        const PlacedRun *run = placer.runs->pdata[i];
        for (guint j = 0; j < run->attempts->len; j++) {
            const Attempt *attempt = run->attempts->pdata[j];
            g_ptr_array_sort(attempt->claims, claim_compare);
            drop_common_root(attempt->claims);
        }
    }
    return placer.runs;
}
