#include "store/assemble.h"

#include "base/hash.h"
#include "model/aliases.h"
#include "placing/jobs.h"
#include "placing/placing.h"
#include "placing/plausibility.h"
#include "placing/results.h"
#include "store/cells.h"
#include "store/claims.h"
#include "store/holding.h"
#include "store/pack.h"
#include "store/prune.h"
#include "store/test_names.h"

enum { MOST_REMARKS = 20 };

typedef struct {
    Store *store;
    const Settings *settings;
    GStringChunk *text;
    GHashTable *stored;    /* the lineage of each stored run, to its fingerprint */
    GHashTable *workflows; /* the ids of those whose runs changed */
    double pruned_before;
    const ResultSource *results;
    GArray *remarks;
} Assembly;

static void add_key(GHashTable *set, gint64 key)
{
    if (!g_hash_table_contains(set, &key))
        g_hash_table_add(set, g_memdup2(&key, sizeof key));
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
        sql_run(store, "DELETE FROM placement WHERE run_id = ?", "i", id);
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

/* A file that describes several jobs has one row, and that names none of them. */
static void add_placement(Store *store, gint64 run_id, gint64 job_id, const Claim *claim)
{
    if (!claim->id && claim->role == ROLE_CLUTTER)
        return;
    const char *layout = claim->run_rule == claim->address->rule ? claim->address->shape : NULL;
    sql_run(store, "INSERT OR IGNORE INTO placement VALUES (?, ?, ?, ?, ?, ?)", "iinnns", run_id,
            claim->source_id, claim->record.kind == RECORD_JOB ? 0 : job_id,
            (gint64)claim->run_rule, (gint64)claim->job_rule, layout);
}

static SetRow assemble_results(const Assembly *assembly, const PlacedJob *job, const Holds *uses)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    SetRow set = results_join(job, uses, assembly->results, entries);
    if (set.format && !set.id) {
        const Entry *all = (const Entry *)(void *)entries->data;
        set.list_id = pack_write_list(assembly->store, all, entries->len);
        pack_write(assembly->store, &set, all, entries->len);
    }
    return set;
}

static JobRow assemble_job(Assembly *assembly, gint64 run_id, const PlacedJob *job)
{
    g_autofree Holds *uses = g_new(Holds, job->claims->len);
    merge_choose_details(job, uses);
    SetRow set = assemble_results(assembly, job, uses);
    guint64 key = job->service_id
                      ? hash_text((guint64)run_id, job->service_id)
                      : hash_number(hash_text((guint64)run_id, job->name), job->ordinal);
    JobOutcome outcome;
    JobRow row = {hash_to_id(key), run_id, 0, set.id,
                  merge_job(job, set.id ? &set : NULL, &outcome, assembly->text)};
    row.status_reason = outcome.reason;
    row.trouble = outcome.trouble;
    row.vouched = outcome.vouched;
    row.only_figures = outcome.only_figures;
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        add_part(assembly->store, row.id, i, claim, uses[i]);
        if (claim->record.kind != RECORD_JOB)
            add_placement(assembly->store, run_id, row.id, claim);
    }
    return row;
}

static RunRow assemble_attempt(const Assembly *assembly, gint64 id, const PlacedRun *run,
                               const Attempt *attempt, const GArray *jobs)
{
    MergedRun merged = merge_run(run, attempt, jobs, assembly->text);
    RunFacts *facts = &merged.facts;
    facts->project = facts->project ? facts->project : assembly->settings->project;
    facts->first_project = run->project ? run->project : facts->project;
    return (RunRow){
        .id = id,
        .lineage = run->id,
        .workflow_id = hash_to_id(hash_text(hash_text(0, facts->first_project), facts->workflow)),
        .batch = run->batch,
        .label = facts->service_id ? NULL : run->label.text,
        .gap = merged.gap,
        .stated_status = facts->status,
        .jobs_listed = attempt_lists_jobs(attempt),
        .facts = *facts,
        .clues = merged.clues,
    };
}

/* Returns when the attempt started, unless only a report's clock says so. */
static double write_attempt(Assembly *assembly, const PlacedRun *run, const Attempt *attempt,
                            const Roster *roster, gint64 fingerprint)
{
    Store *store = assembly->store;
    gint64 id = hash_to_id(hash_number((guint64)run->id, attempt->number));
    g_autofree JobRow *jobs = g_new0(JobRow, roster->jobs->len + 1);
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(JobFacts));
    for (guint i = 0; i < roster->jobs->len; i++) {
        const PlacedJob *job = roster->jobs->pdata[i];
        if (job->claims->len) {
            jobs[i] = assemble_job(assembly, id, job);
            g_array_append_val(facts, jobs[i].facts);
        }
    }
    RunRow row = assemble_attempt(assembly, id, run, attempt, facts);
    row.fingerprint = fingerprint;
    rows_insert(store, &run_rows, &row, NULL, 0, 0);
    add_key(assembly->workflows, row.workflow_id);

    g_autoptr(GPtrArray) stated_axes = cells_find_stated_axes(store, roster, assembly->text);
    for (guint i = 0; i < roster->jobs->len; i++) {
        if (!jobs[i].id)
            continue;
        PlacedJob renamed = *(const PlacedJob *)roster->jobs->pdata[i];
        renamed.name = alias_of(assembly->settings, renamed.name);
        jobs[i].cell_id = cells_add(store, &row, &renamed, stated_axes->pdata[i]);
        rows_insert(store, &job_rows, &jobs[i], NULL, 0, 0);
    }
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind == RECORD_RUN)
            add_part(store, id, i, claim, claim->holds & HOLDS_ANNOTATIONS);
        if (!i || claim->source != ((const Claim *)attempt->claims->pdata[i - 1])->source)
            add_placement(store, id, 0, claim);
    }
    return row.clues.dated_by_contents ? NAN : row.facts.started_at;
}

static void refuse_pruned(Assembly *assembly, const PlacedRun *run, gboolean is_news)
{
    const Claim *offered = prune_drop_claims(assembly->store, run);
    /* An imported history is one file with many runs. */
    if (offered && is_news && assembly->remarks->len < MOST_REMARKS &&
        (!claim_is_imported(offered) || !assembly->remarks->len))
        remark_add(assembly->remarks, assembly->text, TRUE, NULL, NULL,
                   g_strdup_printf("%s belongs to a run that was pruned, and was left out with the "
                                   "rest of that run.",
                                   offered->source->path));
}

static void assemble_run(Assembly *assembly, const PlacedRun *run)
{
    Store *store = assembly->store;
    gint64 fingerprint = placing_fingerprint(run, assembly->settings);
    const gint64 *stored = g_hash_table_lookup(assembly->stored, &run->id);
    gboolean is_new = !stored, unchanged = stored && *stored == fingerprint;
    if (stored && !unchanged)
        delete_run(assembly, run->id);
    g_hash_table_remove(assembly->stored, &run->id);
    if (unchanged)
        return;

    if (!prune_has_dropped(store, run)) {
        g_autoptr(GPtrArray) rosters = jobs_place(run, assembly->results);
        double last_start = NAN;
        for (guint i = 0; i < run->attempts->len; i++)
            last_start = fmax(last_start, write_attempt(assembly, run, run_attempt(run, i),
                                                        rosters->pdata[i], fingerprint));
        if (!(last_start < assembly->pruned_before))
            return;
        prune_mark(store, run->id);
        delete_run(assembly, run->id);
    }
    refuse_pruned(assembly, run, is_new);
}

/* What belongs to no run has the run id 0. */
static void write_account(const Assembly *assembly, const GArray *claims)
{
    Store *store = assembly->store;
    sql_script(store, "DELETE FROM remark; DELETE FROM placement WHERE run_id = 0");
    for (Rule rule = RULE_NONE + 1; rule < RULE_COUNT; rule++)
        sql_run(store, "INSERT OR IGNORE INTO placing_rule VALUES (?, ?, ?)", "dss", (int)rule,
                rule_name(rule), rule_meaning(rule));
    for (guint i = 0; i < assembly->remarks->len; i++)
        rows_insert(store, &remark_rows, &g_array_index(assembly->remarks, Remark, i), NULL, 0, 0);
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);
        if (claim->id && (claim->run_rule == RULE_COPY || claim->run_rule == RULE_CLUTTER))
            add_placement(store, 0, 0, claim);
    }
}

static void write_test_aliases(Store *store, const Settings *settings, GStringChunk *text)
{
    sql_script(store, "DELETE FROM test_alias");
    g_autoptr(TestNames) names = *settings->aliases ? test_names_load(store) : NULL;
    for (guint32 id = 1; names && id < names->tests->len; id++) {
        TestName test = *test_names_at(names, id);
        if (test.name && alias_test(settings, &test.suite, &test.name, text))
            sql_run(store, "INSERT INTO test_alias VALUES (?, ?, ?)", "iss", (gint64)id, test.suite,
                    test.name);
    }
}

gboolean store_assemble(Store *store, const Settings *settings, GError **error)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(256 * 1024);
    g_autoptr(Claims) loaded = claims_load(store, text);
    g_autoptr(Placing) placing = placing_new(loaded->claims, settings, &loaded->results, error);
    g_autoptr(AxisFinder) finder = placing ? axis_finder_new(settings, error) : NULL;
    if (!finder)
        return FALSE;
    g_autoptr(GHashTable) stored = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) workflows =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Assembly assembly = {store,
                         settings,
                         text,
                         stored,
                         workflows,
                         store_pruned_before(store),
                         &loaded->results,
                         placing->remarks};
    sqlite3_stmt *query = sql_query(store, "SELECT lineage, fingerprint FROM run", "");
    while (sql_next(store, query)) {
        gint64 *pair =
            g_memdup2((gint64[]){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)},
                      2 * sizeof(gint64));
        g_hash_table_replace(stored, &pair[0], &pair[1]);
    }
    for (guint i = 0; i < placing->runs->len; i++)
        assemble_run(&assembly, placing->runs->pdata[i]);
    write_account(&assembly, loaded->claims);
    write_test_aliases(store, settings, text);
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
