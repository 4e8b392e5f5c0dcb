#include "store/assemble.h"

#include "archive/merge.h"
#include "archive/place_jobs.h"
#include "base/hash.h"
#include "store/cells.h"
#include "store/holding.h"
#include "store/job_results.h"
#include "store/pack.h"
#include "store/prune.h"
#include "store/records.h"

typedef struct {
    Store *store;
    const Settings *settings;
    GStringChunk *text;
    GHashTable *stored;    /* the lineage of each stored run, to its fingerprint */
    GHashTable *workflows; /* the ids of those whose runs changed */
    double pruned_before;
} Assembly;

static void add_key(GHashTable *set, gint64 key)
{
    if (!g_hash_table_contains(set, &key))
        g_hash_table_add(set, g_memdup2(&key, sizeof key));
}

static void read_tests(const Claim *claim, GArray *tests, gpointer data)
{
    const Assembly *assembly = data;
    g_autoptr(GArray) sets = records_read_sets(assembly->store, claim, assembly->text);
    for (guint i = 0; i < sets->len; i++)
        pack_read_list(assembly->store, g_array_index(sets, SetRow, i).list_id, tests);
}

static void delete_run(Assembly *assembly, gint64 lineage)
{
    Store *store = assembly->store;
    sqlite3_stmt *runs =
        sql_query(store, "SELECT id, workflow_id FROM run WHERE lineage = ?", "i", lineage);
    while (sql_next(store, runs)) {
        gint64 id = sqlite3_column_int64(runs, 0);
        add_key(assembly->workflows, sqlite3_column_int64(runs, 1));
        sql_run(store,
                "DELETE FROM part WHERE owner_id IN (SELECT id FROM job WHERE run_id = ?1 UNION "
                "SELECT ?1)",
                "i", id);
        sql_run(store, "DELETE FROM job WHERE run_id = ?", "i", id);
    }
    sql_run(store, "DELETE FROM run WHERE lineage = ?", "i", lineage);
}

static void delete_unused_joined_sets(Store *store)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    sqlite3_stmt *sets =
        sql_query(store,
                  "SELECT id FROM result_set WHERE record_id IS NULL AND id NOT IN "
                  "(SELECT set_id FROM job WHERE set_id NOT NULL)",
                  "");
    while (sql_next(store, sets))
        g_array_append_vals(ids, &(gint64){sqlite3_column_int64(sets, 0)}, 1);
    for (guint i = 0; i < ids->len; i++)
        pack_delete(store, g_array_index(ids, gint64, i));
}

static void add_part(Store *store, gint64 owner, guint rank, const Claim *claim, Holds uses)
{
    if (uses & ~HOLDS_RESULTS)
        sql_run(store, "INSERT INTO part VALUES (?, ?, ?, ?)", "idid", owner, (int)rank, claim->id,
                (int)uses);
}

static JobRow assemble_job(Assembly *assembly, gint64 run_id, const PlacedJob *job)
{
    g_autofree Holds *uses = g_new(Holds, job->claims->len);
    merge_choose_details(job, uses);
    SetRow set = job_results_assemble(assembly->store, job, uses, assembly->text);
    guint64 key = job->service_id
                      ? hash_text((guint64)run_id, job->service_id)
                      : hash_number(hash_text((guint64)run_id, job->name), job->ordinal);
    JobRow row = {hash_to_id(key), run_id, 0, set.id,
                  merge_job(job, (TestSummary){set.id != 0, set.incomplete, set.counts})};
    for (guint i = 0; i < job->claims->len; i++)
        row.vouched |= ((const Claim *)job->claims->pdata[i])->record.status_stated;
    if (set.incomplete || row.facts.status == STATUS_TIMED_OUT)
        row.trouble = "It was cut short.";
    for (guint i = 0; i < job->claims->len; i++)
        add_part(assembly->store, row.id, i, job->claims->pdata[i], uses[i]);
    return row;
}

static gboolean shows_a_run(const Attempt *attempt)
{
    for (guint i = 0; i < attempt->claims->len; i++)
        if (claim_is_evidence(attempt->claims->pdata[i]))
            return TRUE;
    return FALSE;
}

/* Returns when the attempt started. */
static double write_attempt(Assembly *assembly, const PlacedRun *run, const Attempt *attempt,
                            const Roster *roster, gint64 fingerprint)
{
    Store *store = assembly->store;
    RunRow row = {hash_to_id(hash_number((guint64)run->id, attempt->number)), run->id, fingerprint,
                  .batch = run->batch};
    g_autofree JobRow *jobs = g_new0(JobRow, roster->jobs->len + 1);
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(JobFacts));
    for (guint i = 0; i < roster->jobs->len; i++) {
        const PlacedJob *job = roster->jobs->pdata[i];
        if (job->claims->len) {
            jobs[i] = assemble_job(assembly, row.id, job);
            g_array_append_val(facts, jobs[i].facts);
        }
    }
    row.facts = merge_run(run, attempt, facts);
    row.facts.project = row.facts.project ? row.facts.project : assembly->settings->project;
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind <= RECORD_JOB && row.stated_status % STATUS_RUNNING == 0 &&
            claim->record.run.status)
            row.stated_status = claim->record.run.status;
        row.jobs_listed |= claim->record.kind == RECORD_JOB && !claim->record.run.jobs_missing;
        if (claim->source->status == SOURCE_ERROR)
            row.gap = "A file could not be read.";
    }
    row.label = row.facts.service_id ? NULL : run->label.text;
    row.workflow_id = hash_to_id(hash_text(hash_text(0, row.facts.project), row.facts.workflow));
    rows_insert(store, &run_rows, &row, NULL, 0, 0);
    add_key(assembly->workflows, row.workflow_id);

    g_autoptr(GPtrArray) stated_axes = cells_find_stated_axes(store, roster, assembly->text);
    for (guint i = 0; i < roster->jobs->len; i++) {
        if (!jobs[i].id)
            continue;
        jobs[i].cell_id = cells_add(store, &row, roster->jobs->pdata[i], stated_axes->pdata[i]);
        rows_insert(store, &job_rows, &jobs[i], NULL, 0, 0);
    }
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind == RECORD_RUN)
            add_part(store, row.id, i, claim, claim->holds & HOLDS_ANNOTATIONS);
    }
    return row.facts.started_at;
}

static gint64 fingerprint_of(const Assembly *assembly, const PlacedRun *run)
{
    guint64 hash = (guint64)assembly->settings->fingerprint;
    for (guint i = 0; i < run->attempts->len; i++) {
        const Attempt *attempt = run->attempts->pdata[i];
        for (guint j = 0; j < attempt->claims->len; j++) {
            const Claim *claim = attempt->claims->pdata[j];
            gint64 parts[] = {attempt->number, claim->id, claim->source->place, claim->source->seen,
                              claim->depth};
            hash = XXH3_64bits_withSeed(parts, sizeof parts, hash);
        }
    }
    return (gint64)hash;
}

static void assemble_run(Assembly *assembly, const PlacedRun *run)
{
    Store *store = assembly->store;
    gint64 fingerprint = fingerprint_of(assembly, run);
    const gint64 *stored = g_hash_table_lookup(assembly->stored, &run->id);
    gboolean unchanged = stored && *stored == fingerprint;
    if (stored && !unchanged)
        delete_run(assembly, run->id);
    g_hash_table_remove(assembly->stored, &run->id);
    if (unchanged)
        return;

    if (!prune_has_dropped(store, run)) {
        g_autoptr(GPtrArray) rosters = place_jobs(run, &(TestSource){read_tests, assembly});
        double last_start = NAN;
        for (guint i = 0; i < run->attempts->len; i++)
            if (shows_a_run(run->attempts->pdata[i]))
                last_start = fmax(last_start, write_attempt(assembly, run, run->attempts->pdata[i],
                                                            rosters->pdata[i], fingerprint));
        if (!(last_start < assembly->pruned_before))
            return;
        prune_mark(store, run->id);
        delete_run(assembly, run->id);
    }
    prune_drop_claims(store, run);
}

static int compare_to_source(const void *id, const void *source)
{
    return ORDER(*(const gint64 *)id, ((const Source *)source)->id);
}

/* An unreadable file gets a stand-in, so that its job and run are not taken for successes. */
static GArray *read_claims(Assembly *assembly, const GArray *sources, AddressBook *book)
{
    GArray *claims =
        rows_select(assembly->store, &claim_rows, "record ORDER BY id", 0, assembly->text);
    for (guint i = 0; i < sources->len; i++) {
        Claim stand_in = {.source_id = g_array_index(sources, Source, i).id};
        record_init(&stand_in.record, RECORD_ATTACHMENT, AUTHORITY_REPORT);
        if (g_array_index(sources, Source, i).status == SOURCE_ERROR)
            g_array_append_val(claims, stand_in);
    }
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = &g_array_index(claims, Claim, i);
        claim->source = sources->len ? bsearch(&claim->source_id, sources->data, sources->len,
                                               sizeof(Source), compare_to_source)
                                     : NULL;
        if (!claim->source || !claim->source->path) {
            sql_fail_damaged(assembly->store, "a record has no source");
            return g_array_set_size(claims, 0);
        }
        claim->address = i && claim[-1].source == claim->source
                             ? claim[-1].address
                             : address_book_find(book, claim->source);
    }
    return claims;
}

gboolean store_assemble(Store *store, const Settings *settings, GError **error)
{
    g_autoptr(AddressBook) book = address_book_new(settings, error);
    g_autoptr(AxisFinder) finder = book ? axis_finder_new(settings, error) : NULL;
    if (!finder)
        return FALSE;
    g_autoptr(GStringChunk) text = g_string_chunk_new(256 * 1024);
    g_autoptr(GHashTable) stored = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) workflows =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Assembly assembly = {store, settings, text, stored, workflows, store_pruned_before(store)};
    sqlite3_stmt *query = sql_query(store, "SELECT lineage, fingerprint FROM run", "");
    while (sql_next(store, query)) {
        gint64 *pair =
            g_memdup2((gint64[]){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)},
                      2 * sizeof(gint64));
        g_hash_table_replace(stored, &pair[0], &pair[1]);
    }

    g_autoptr(GArray) sources = rows_select(store, &source_rows, "source ORDER BY id", 0, text);
    g_autoptr(GArray) claims = read_claims(&assembly, sources, book);
    g_autoptr(GPtrArray) runs = place_runs(claims);
    for (guint i = 0; i < runs->len; i++)
        assemble_run(&assembly, runs->pdata[i]);
    /* What is left has lost its records to other runs. */
    GHashTableIter iterator;
    gpointer lineage = NULL;
    for (g_hash_table_iter_init(&iterator, stored);
         g_hash_table_iter_next(&iterator, &lineage, NULL);)
        delete_run(&assembly, *(const gint64 *)lineage);
    delete_unused_joined_sets(store);
    cells_update(store, finder, workflows);
    return store_check(store, error);
}
