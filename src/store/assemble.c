#include "store/assemble.h"

#include "base/hash.h"
#include "placing/jobs.h"
#include "placing/placing.h"
#include "placing/plausibility.h"
#include "placing/results.h"
#include "store/cells.h"
#include "store/claims.h"
#include "store/holding.h"
#include "store/pack.h"
#include "store/prune.h"
#include "store/records.h"
#include "store/test_aliases.h"
#include "store/test_names.h"

enum { MOST_REMARKS = 20 };

typedef struct {
    Store *store;
    const Settings *settings;
    const ResultSource *results;
    Cells *cells;
    GArray *remarks;
    GStringChunk *text;    /* of the remarks */
    GStringChunk *scratch; /* of the run that is being written */
    gint64 last_key;
    gboolean has_pruned_runs;
    double pruned_before;
    TestNames *names; /* loaded when first needed */
} Assembly;

/* A run that is to be written. */
typedef struct {
    PlacedRun *run;
    gint64 fingerprint;
    gboolean is_new;
} Rewrite;

static void delete_run(const Assembly *assembly, gint64 lineage)
{
    static const char *const deletions[] = {"DELETE FROM part WHERE owner BETWEEN ? AND ?",
                                            "DELETE FROM job WHERE key BETWEEN ? AND ?",
                                            "DELETE FROM placement WHERE run_key BETWEEN ? AND ?"};
    Store *store = assembly->store;
    sqlite3_stmt *runs = sql_query(
        store, "SELECT key, last_key, workflow_id FROM run WHERE lineage = ?", "i", lineage);
    while (sql_next(store, runs)) {
        for (gsize i = 0; i < G_N_ELEMENTS(deletions); i++)
            sql_run(store, deletions[i], "ii", sqlite3_column_int64(runs, 0),
                    sqlite3_column_int64(runs, 1));
        cells_touch(assembly->cells, sqlite3_column_int64(runs, 2));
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

/* Returns the details that the part brings. */
static Holds add_part(Store *store, gint64 owner, guint rank, const Claim *claim, Holds uses)
{
    if (uses & ~HOLDS_RESULTS)
        sql_run(store, "INSERT INTO part VALUES (?, ?, ?, ?)", "idid", owner, (int)rank, claim->id,
                (int)uses);
    return uses & ~HOLDS_RESULTS;
}

/* A file that describes several jobs has one row, and that names none of them. */
static void add_placement(Store *store, gint64 run_key, gint64 job_key, const Claim *claim)
{
    if (!claim->id && claim->role == ROLE_CLUTTER)
        return;
    const char *layout = claim->run_rule == claim->address->rule ? claim->address->shape : NULL;
    sql_run(store, "INSERT OR IGNORE INTO placement VALUES (?, ?, ?, ?, ?, ?)", "iinnns", run_key,
            claim->source_id, job_key, (gint64)claim->run_rule, (gint64)claim->job_rule, layout);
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

/* The names and suites of the set's failed tests. */
static GHashTable *name_failures(Assembly *assembly, const SetRow *set)
{
    if (!assembly->names)
        assembly->names = test_names_load(assembly->store);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    assembly->results->read(set, entries, assembly->results->data);
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const TestName *test = test_names_at(assembly->names, entry->test);
        if (result_verdict(entry->status) != VERDICT_FAIL || !test->name)
            continue;
        g_hash_table_add(names, (gpointer)test->name);
        if (test->suite)
            g_hash_table_add(names, (gpointer)test->suite);
    }
    return names;
}

static Job assemble_job(Assembly *assembly, gint64 run_id, gint64 run_key, const PlacedJob *placed)
{
    g_autofree Holds *uses = g_new(Holds, placed->claims->len);
    merge_choose_details(placed, uses);
    SetRow set = assemble_results(assembly, placed, uses);
    if (set.counts.failed && merge_has_rival_logs(placed, uses)) {
        g_autoptr(GHashTable) failed = name_failures(assembly, &set);
        merge_prefer_logs_of(placed, failed, uses);
    }
    guint64 hash = placed->service_id
                       ? hash_text((guint64)run_id, placed->service_id)
                       : hash_number(hash_text((guint64)run_id, placed->name), placed->ordinal);
    JobOutcome outcome;
    JobFacts facts = merge_job(placed, set.id ? &set : NULL, &outcome, assembly->scratch);
    Job job = {.id = hash_to_id(hash),
               .facts = facts,
               .status_reason = outcome.reason,
               .vouched = outcome.vouched,
               .only_figures = outcome.only_figures,
               .trouble = outcome.trouble,
               .key = ++assembly->last_key,
               .result_set = set.id};
    for (guint i = 0; i < placed->claims->len; i++) {
        const Claim *claim = placed->claims->pdata[i];
        job.holds |= add_part(assembly->store, job.key, i, claim, uses[i]);
        if (claim->record.kind != RECORD_JOB)
            add_placement(assembly->store, run_key, job.key, claim);
    }
    return job;
}

static RunRow assemble_attempt(const Assembly *assembly, gint64 id, const PlacedRun *run,
                               const Attempt *attempt, const GArray *jobs)
{
    MergedRun merged = merge_run(run, attempt, jobs, assembly->scratch);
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
    gint64 key = ++assembly->last_key;
    g_autofree Job *jobs = g_new(Job, roster->jobs->len + 1);
    g_autoptr(GArray) facts = g_array_sized_new(FALSE, FALSE, sizeof(JobFacts), roster->jobs->len);
    for (guint i = 0; i < roster->jobs->len; i++) {
        const PlacedJob *job = roster->jobs->pdata[i];
        if (job->claims->len) {
            jobs[i] = assemble_job(assembly, id, key, job);
            g_array_append_val(facts, jobs[i].facts);
        }
    }
    RunRow row = assemble_attempt(assembly, id, run, attempt, facts);
    row.key = key;
    row.last_key = assembly->last_key;
    row.fingerprint = fingerprint;
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind == RECORD_RUN)
            row.holds |= add_part(store, key, i, claim, claim->holds & HOLDS_ANNOTATIONS);
        if (!i || claim->source != ((const Claim *)attempt->claims->pdata[i - 1])->source)
            add_placement(store, key, 0, claim);
    }
    rows_insert(store, &run_rows, &row, NULL, 0, 0);

    g_autofree gint64 *cells = g_new(gint64, roster->jobs->len + 1);
    cells_find(assembly->cells, &row, roster, cells);
    for (guint i = 0; i < roster->jobs->len; i++)
        if (cells[i])
            rows_insert(store, &job_rows, &(JobRow){jobs[i], key, cells[i]}, NULL, 0, 0);
    return row.clues.dated_by_contents ? NAN : row.facts.started_at;
}

/* A copy of the attempt that also has the jobs that follow the first of each list. Their claims
 * lie in a new array, which is added to `lists`. */
static Attempt complete_attempt(const Assembly *assembly, const Attempt *attempt, GPtrArray *lists)
{
    GArray *followers = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_ptr_array_add(lists, followers);
    Attempt whole = *attempt;
    whole.claims = g_ptr_array_copy(attempt->claims, NULL, NULL);
    for (guint i = 0; i < attempt->claims->len; i++)
        records_read_followers(assembly->store, attempt->claims->pdata[i], followers,
                               assembly->scratch);
    for (guint i = 0; i < followers->len; i++)
        g_ptr_array_add(whole.claims, &g_array_index(followers, Claim, i));
    if (followers->len)
        g_ptr_array_sort(whole.claims, claim_compare);
    return whole;
}

/* Returns when its last attempt started, as write_attempt does. */
static double write_run(Assembly *assembly, const Rewrite *rewrite)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);
    PlacedRun run = *rewrite->run;
    for (guint i = 0; i < run.attempts->len; i++) {
        Attempt whole = complete_attempt(assembly, run_attempt(&run, i), lists);
        g_ptr_array_add(attempts, g_memdup2(&whole, sizeof whole));
    }
    run.attempts = attempts;
    g_autoptr(GPtrArray) rosters = jobs_place(&run, assembly->results);
    double last_start = NAN;
    for (guint i = 0; i < attempts->len; i++)
        last_start = fmax(last_start, write_attempt(assembly, &run, attempts->pdata[i],
                                                    rosters->pdata[i], rewrite->fingerprint));
    g_string_chunk_clear(assembly->scratch);
    return last_start;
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

static void apply_rewrite(Assembly *assembly, const Rewrite *rewrite)
{
    Store *store = assembly->store;
    if (!assembly->has_pruned_runs || !prune_has_dropped(store, rewrite->run)) {
        if (!(write_run(assembly, rewrite) < assembly->pruned_before))
            return;
        prune_mark(store, rewrite->run->id);
        delete_run(assembly, rewrite->run->id);
    }
    refuse_pruned(assembly, rewrite->run, rewrite->is_new);
}

/* `stored` has the fingerprint of each stored run by its lineage. Those that stay are taken out. */
static GArray *find_rewrites(const GPtrArray *runs, const Settings *settings, GHashTable *stored)
{
    GArray *rewrites = g_array_new(FALSE, FALSE, sizeof(Rewrite));
    for (guint i = 0; i < runs->len; i++) {
        PlacedRun *run = runs->pdata[i];
        gpointer lineage = GSIZE_TO_POINTER(run->id), before = NULL;
        Rewrite rewrite = {run, placing_fingerprint(run, settings),
                           !g_hash_table_lookup_extended(stored, lineage, NULL, &before)};
        if (rewrite.is_new || before != GSIZE_TO_POINTER(rewrite.fingerprint))
            g_array_append_val(rewrites, rewrite);
        else
            g_hash_table_remove(stored, lineage);
    }
    return rewrites;
}

static void update_runs(Assembly *assembly, const GPtrArray *runs, gboolean is_whole)
{
    Store *store = assembly->store;
    g_autoptr(GHashTable) outdated = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *query = sql_query(store,
                                    is_whole ? "SELECT lineage, fingerprint FROM run"
                                             : "SELECT lineage, fingerprint FROM recent_run",
                                    "");
    while (sql_next(store, query))
        g_hash_table_insert(outdated, sql_column_key(query, 0), sql_column_key(query, 1));
    gint64 stored = sql_integer(store, "SELECT count(*) FROM run", "");
    g_autoptr(GArray) rewrites = find_rewrites(runs, assembly->settings, outdated);
    /* Ids come in no order, so indexing many at the end is several times as fast as one by one. */
    g_autofree char *index = rewrites->len > stored / 4 ? sql_drop_index(store, "job_by_id") : NULL;

    GHashTableIter iterator;
    gpointer lineage = NULL;
    for (g_hash_table_iter_init(&iterator, outdated);
         g_hash_table_iter_next(&iterator, &lineage, NULL);)
        delete_run(assembly, (gint64)GPOINTER_TO_SIZE(lineage));
    assembly->last_key = sql_integer(store, "SELECT last_key FROM run ORDER BY key DESC", "");
    for (guint i = 0; i < rewrites->len; i++)
        apply_rewrite(assembly, &g_array_index(rewrites, Rewrite, i));
    if (index)
        sql_script(store, index);
    if (!stored || g_hash_table_size(outdated) || !isnan(assembly->pruned_before))
        delete_unused_joined_sets(store);
}

/* What belongs to no run has the run key 0. */
static void write_account(const Assembly *assembly, const GArray *claims)
{
    Store *store = assembly->store;
    sql_script(store, "DELETE FROM remark; DELETE FROM placement WHERE run_key = 0");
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

/* Places only the recent claims where that is sure to give what placing all would. */
static Placing *place(Store *store, const Settings *settings, Claims **loaded, GError **error)
{
    *loaded = claims_load_recent(store, settings);
    Placing *placing = *loaded ? placing_new(&(*loaded)->input, settings, NULL) : NULL;
    if (placing && placing->all_stand_alone && !(*loaded)->precedents.has_changed)
        return placing;
    g_clear_pointer(&placing, placing_free);
    g_clear_pointer(loaded, claims_free);
    *loaded = claims_load_all(store);
    return placing_new(&(*loaded)->input, settings, error);
}

gboolean store_assemble(Store *store, const Settings *settings, GError **error)
{
    g_autoptr(Claims) loaded = NULL;
    g_autoptr(Placing) placing = place(store, settings, &loaded, error);
    g_autoptr(Cells) cells = placing ? cells_open(store, settings, error) : NULL;
    if (!cells)
        return FALSE;
    g_autoptr(GStringChunk) scratch = g_string_chunk_new(4096);
    Assembly assembly = {store,
                         settings,
                         &loaded->results,
                         cells,
                         placing->remarks,
                         loaded->text,
                         scratch,
                         .has_pruned_runs = sql_integer(store, "SELECT 1 FROM pruned_run", "") != 0,
                         .pruned_before = store_pruned_before(store)};
    claims_note_placing(loaded, placing, settings);
    update_runs(&assembly, placing->runs, loaded->is_whole);
    g_clear_pointer(&assembly.names, test_names_free);
    write_account(&assembly, loaded->input.claims);
    test_aliases_update(store, settings, &loaded->results);
    cells_update(cells);
    return store_check(store, error);
}
