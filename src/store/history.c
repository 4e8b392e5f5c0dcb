#include "store/history.h"

#include "base/hash.h"
#include "base/text.h"
#include "placing/default_branch.h"
#include "placing/order.h"
#include "store/history_cache.h"
#include "store/rows.h"

typedef struct {
    gint64 id;
    const char *family, *series;
    gint64 ordinal;
    struct LoadedSeries *loaded; /* of its latest job so far */
} CellRow;

typedef struct {
    History *history;
    Store *store;
    GStringChunk *text;
    GHashTable *by_id; /* projects, workflows and series: each id is a hash of its own kind */
} Loader;

static gpointer allocate(Loader *loader, gsize size)
{
    gpointer block = g_malloc0(size);
    g_ptr_array_add(loader->history->cache->blocks, block);
    return block;
}

static Project *find_project(Loader *loader, const char *name, const char *first_name)
{
    gint64 id = hash_to_id(hash_text(hash_text(0, "project"), first_name));
    Project *project = g_hash_table_lookup(loader->by_id, &id);
    if (!project) {
        project = allocate(loader, sizeof(Project));
        *project = (Project){
            .id = id, .name = name, .workflows = g_ptr_array_new(), .runs = g_ptr_array_new()};
        g_hash_table_insert(loader->by_id, &project->id, project);
        g_ptr_array_add(loader->history->projects, project);
    }
    return project;
}

static Workflow *find_workflow(Loader *loader, Project *project, const char *name)
{
    gint64 id = hash_to_id(hash_text((guint64)project->id, name));
    Workflow *workflow = g_hash_table_lookup(loader->by_id, &id);
    if (!workflow) {
        workflow = allocate(loader, sizeof(Workflow));
        *workflow = (Workflow){0, id, name, project, g_ptr_array_new(), g_ptr_array_new()};
        g_hash_table_insert(loader->by_id, &workflow->id, workflow);
        g_ptr_array_add(loader->history->workflows, workflow);
    }
    return workflow;
}

static int compare_projects(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(Project *const *)a)->name, (*(Project *const *)b)->name);
}

static int compare_workflows(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Workflow *a = *(Workflow *const *)a_pointer;
    const Workflow *b = *(Workflow *const *)b_pointer;
    int order = compare_projects(&a->project, &b->project);
    return order ? order : text_compare_naturally(a->name, b->name);
}

static const char *only_project(const Loader *loader)
{
    sqlite3_stmt *query = sql_query(
        loader->store, "SELECT iif(min(project) = max(project), min(project), NULL) FROM run", "");
    const char *only = NULL;
    while (sql_next(loader->store, query))
        only = sql_column_text(query, 0, loader->text);
    return only;
}

/* Pages need something to call a run of files that said nothing of it. */
static const char *label_of(const RunRow *row, GStringChunk *text)
{
    const RunFacts *facts = &row->facts;
    if (row->label || !row->batch || facts->number || facts->commit || !isnan(facts->started_at))
        return row->label;
    g_autofree char *label = g_strdup_printf("import-%" G_GINT64_FORMAT, row->batch);
    return g_string_chunk_insert(text, label);
}

static void load_runs(Loader *loader, const Settings *settings)
{
    History *history = loader->history;
    const char *fallback = only_project(loader);
    gsize count = (gsize)sql_integer(loader->store, "SELECT count(*) FROM run", "");
    OrderedRun *runs = allocate(loader, count * sizeof(OrderedRun));
    RowReader reader = rows_start(loader->store, &run_rows, "run", 0, loader->text);
    RunRow stored;
    for (gsize i = 0; rows_next(&reader, &stored) && i < count; i++) {
        const RunRow *row = &stored;
        const char *name = row->facts.project ? row->facts.project : fallback;
        Project *project =
            find_project(loader, name, row->facts.first_project ? row->facts.first_project : name);
        runs[i] = (OrderedRun){{.holds = row->holds,
                                .id = row->id,
                                .key = row->key,
                                .facts = row->facts,
                                .label = label_of(row, loader->text),
                                .status_reason = row->status_reason,
                                .stated_status = row->stated_status,
                                .jobs_listed = row->jobs_listed,
                                .gap = row->gap,
                                .workflow = find_workflow(loader, project, row->facts.workflow),
                                .jobs = g_ptr_array_new()},
                               row->lineage,
                               row->clues};
        g_ptr_array_add(history->runs, &runs[i]);
    }
    g_ptr_array_sort(history->projects, compare_projects);
    g_ptr_array_sort(history->workflows, compare_workflows);
    for (guint i = 0; i < history->workflows->len; i++) {
        Workflow *workflow = history->workflows->pdata[i];
        workflow->index = i;
        g_ptr_array_add(workflow->project->workflows, workflow);
    }
    order_runs(history->runs);
    for (guint i = 0; i < history->runs->len; i++) {
        Run *run = history->runs->pdata[i];
        run->index = i;
        g_ptr_array_add(run->workflow->runs, run);
        g_ptr_array_add(run->workflow->project->runs, run);
    }
    for (guint i = 0; i < history->projects->len; i++) {
        Project *project = history->projects->pdata[i];
        project->index = i;
        project->url = settings->repository_url;
        for (guint j = 0; j < project->runs->len; j++) {
            const RunFacts *facts = &((const Run *)project->runs->pdata[j])->facts;
            project->url =
                facts->project_url && !facts->from_fork ? facts->project_url : project->url;
            project->is_private |= facts->is_private;
        }
        default_branch_find(project, settings);
        order_find_window(project, settings, (double)g_get_real_time() / G_USEC_PER_SEC);
    }
}

typedef struct LoadedSeries {
    Series series;
    const CellRow *cell; /* of its latest job */
} LoadedSeries;

static int compare_series(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const LoadedSeries *a = *(LoadedSeries *const *)a_pointer;
    const LoadedSeries *b = *(LoadedSeries *const *)b_pointer;
    int order = ORDER(a->series.workflow->index, b->series.workflow->index);
    order = order ? order : text_compare_naturally(a->series.name, b->series.name);
    return order ? order : text_compare_naturally(a->series.key, b->series.key);
}

static LoadedSeries *find_series(Loader *loader, Workflow *workflow, CellRow *cell)
{
    if (cell->loaded && cell->loaded->series.workflow == workflow)
        return cell->loaded;
    gint64 id = hash_to_id(hash_text((guint64)workflow->id, cell->series));
    LoadedSeries *found = g_hash_table_lookup(loader->by_id, &id);
    if (!found) {
        found = allocate(loader, sizeof(LoadedSeries));
        found->series = (Series){
            .id = id, .key = cell->series, .workflow = workflow, .jobs = g_ptr_array_new()};
        g_hash_table_insert(loader->by_id, &found->series.id, found);
        g_ptr_array_add(loader->history->series, found);
    }
    return cell->loaded = found;
}

static void join_series(Loader *loader, Job *job, CellRow *cell)
{
    LoadedSeries *found = find_series(loader, job->run->workflow, cell);
    Series *series = job->series = &found->series;
    const Job *last = series->jobs->len ? series->jobs->pdata[series->jobs->len - 1] : NULL;
    series->ambiguous |= (last && last->run == job->run) || cell->ordinal > 1;
    const GPtrArray *siblings = job->run->jobs;
    const Job *previous = siblings->len ? siblings->pdata[siblings->len - 1] : NULL;
    if (previous && g_str_equal(previous->facts.name, job->facts.name))
        previous->series->ambiguous = TRUE;
    series->name = job->facts.name;
    series->family = cell->family;
    found->cell = cell;
    g_ptr_array_add(series->jobs, job);
}

static void order_series(Loader *loader)
{
    History *history = loader->history;
    g_ptr_array_sort(history->series, compare_series);
    for (guint i = 0; i < history->series->len; i++) {
        LoadedSeries *loaded = history->series->pdata[i];
        GArray *axes =
            rows_select(loader->store, &axis_rows, "cell_axis WHERE cell_id = ? ORDER BY position",
                        loaded->cell->id, loader->text);
        loaded->series.index = i;
        loaded->series.axis_count = axes->len;
        loaded->series.axes = (AxisValue *)(void *)axes->data;
        g_ptr_array_add(history->cache->blocks, g_array_free(axes, FALSE));
        g_ptr_array_add(loaded->series.workflow->series, loaded);
    }
}

static void load_counts(Loader *loader, Job *job)
{
    RowReader reader = rows_start(loader->store, &set_rows, "result_set WHERE id = ?",
                                  job->result_set, loader->text);
    for (SetRow set; rows_next(&reader, &set);) {
        job->has_tests = TRUE;
        job->has_unnamed = set.unnamed.passed > 0;
        job->failures_named = !set.incomplete && !set.unnamed.failed;
        job->tests = set.counts;
        job_cache(loader->history->cache, job)->list_id = set.list_id;
    }
}

/* Reads the run's jobs into the free places of `all`, which has room for `room` in all. */
static void load_jobs_of_run(Loader *loader, Run *run, GHashTable *cells, Job *all, gsize room)
{
    GPtrArray *jobs = loader->history->jobs;
    RowReader reader = rows_start(
        loader->store, &job_rows,
        "job WHERE key > ?1 AND key <= (SELECT last_key FROM run WHERE key = ?1) ORDER BY key",
        run->key, loader->text);
    reader.skips_links = TRUE;
    for (JobRow row; rows_next(&reader, &row);) {
        CellRow *cell = g_hash_table_lookup(cells, &row.cell_id);
        if (!cell || !row.job.facts.name || row.run_key != run->key || jobs->len == room) {
            sql_fail_damaged(loader->store, "a job has no run or no name");
            return;
        }
        Job *job = &all[jobs->len];
        *job = row.job;
        job->index = jobs->len;
        job->run = run;
        if (job->result_set)
            load_counts(loader, job);
        join_series(loader, job, cell);
        g_ptr_array_add(run->jobs, job);
        g_ptr_array_add(jobs, job);
    }
}

static void load_jobs(Loader *loader)
{
    static const Field cell_fields[] = {FIELD(CellRow, id, "id", INTEGER),
                                        FIELD(CellRow, family, "family", NAME),
                                        FIELD(CellRow, series, "series", NAME),
                                        FIELD(CellRow, ordinal, "ordinal", INTEGER),
                                        {0}};
    static const RowType cell_rows = {"cell", "", sizeof(CellRow), cell_fields};
    History *history = loader->history;
    g_autoptr(GArray) rows = rows_select(loader->store, &cell_rows, "cell", 0, loader->text);
    g_autoptr(GHashTable) cells = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < rows->len; i++)
        g_hash_table_add(cells, &g_array_index(rows, CellRow, i));
    gsize count = (gsize)sql_integer(loader->store, "SELECT count(*) FROM job", "");
    Job *jobs = allocate(loader, count * sizeof(Job));
    if (sql_integer(loader->store, "SELECT 1 FROM result_set", ""))
        history->cache->jobs = allocate(loader, count * sizeof(JobCache));
    for (guint i = 0; i < history->runs->len; i++)
        load_jobs_of_run(loader, history->runs->pdata[i], cells, jobs, count);
    order_series(loader);
}

History *history_load(Store *store, const Settings *settings, GError **error)
{
    static const Field note_fields[] = {
        FIELD(Note, path, "path", NAME), FIELD(Note, text, "text", PROSE), {0}};
    static const RowType note_rows = {"note", "", sizeof(Note), note_fields};
    struct HistoryCache *cache = g_new0(struct HistoryCache, 1);
    cache->store = store;
    g_mutex_init(&cache->lock);
    cache->catalog = catalog_new(store);
    cache->text = g_string_chunk_new(256 * 1024);
    cache->messages = g_hash_table_new(NULL, NULL);
    cache->blocks = g_ptr_array_new_with_free_func(g_free);

    g_autoptr(History) history = g_new(History, 1);
    *history =
        (History){g_ptr_array_new(),
                  g_ptr_array_new(),
                  g_ptr_array_new(),
                  g_ptr_array_new(),
                  g_ptr_array_new(),
                  cache->catalog->tests,
                  rows_select(store, &pull_request_rows,
                              "best_pull_request ORDER BY project, number", 0, cache->text),
                  rows_select(store, &note_rows, "current_note ORDER BY path", 0, cache->text),
                  cache};
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    Loader loader = {history, store, cache->text, by_id};
    load_runs(&loader, settings);
    load_jobs(&loader);
    return store_check(store, error) ? g_steal_pointer(&history) : NULL;
}

static void free_members(GPtrArray *items, gsize offset)
{
    for (guint i = 0; i < items->len; i++)
        g_ptr_array_unref(G_STRUCT_MEMBER(GPtrArray *, items->pdata[i], offset));
}

void history_free(History *history)
{
    free_members(history->projects, offsetof(Project, workflows));
    free_members(history->projects, offsetof(Project, runs));
    free_members(history->workflows, offsetof(Workflow, runs));
    free_members(history->workflows, offsetof(Workflow, series));
    free_members(history->series, offsetof(Series, jobs));
    free_members(history->runs, offsetof(Run, jobs));
    struct HistoryCache *cache = history->cache;
    GPtrArray *arrays[] = {history->projects, history->workflows, history->series,
                           history->runs,     history->jobs,      cache->blocks};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_array_unref(history->pull_requests);
    g_array_unref(history->notes);
    catalog_free(cache->catalog);
    g_string_chunk_free(cache->text);
    g_hash_table_unref(cache->messages);
    g_clear_pointer(&cache->shapes, g_array_unref);
    g_mutex_clear(&cache->lock);
    g_free(cache);
    g_free(history);
}

void history_add_note(History *history, const char *path, const char *text)
{
    GStringChunk *chunk = history->cache->text;
    Note note = {g_string_chunk_insert(chunk, path), g_string_chunk_insert(chunk, text)};
    guint at = 0;
    while (at < history->notes->len &&
           strcmp(g_array_index(history->notes, Note, at).path, path) < 0)
        at++;
    if (at < history->notes->len && g_str_equal(g_array_index(history->notes, Note, at).path, path))
        g_array_remove_index(history->notes, at);
    g_array_insert_val(history->notes, at, note);
}

const Job *series_latest_logged_pass(const Series *series)
{
    for (guint i = series->jobs->len; i-- > 0;) {
        const Job *job = series->jobs->pdata[i];
        if (job->facts.status == STATUS_SUCCESS && job->holds & HOLDS_EXCERPTS)
            return job;
    }
    return NULL;
}
