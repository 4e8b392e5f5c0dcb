#include "store/cells.h"

#include "base/hash.h"
#include "model/aliases.h"
#include "model/matrix/axes.h"
#include "placing/mail.h"

struct Cells {
    Store *store;
    const Settings *settings;
    AxisFinder *finder;
    GHashTable *ids;       /* by `hash` */
    GHashTable *workflows; /* the ids of those whose runs changed */
};

Cells *cells_open(Store *store, const Settings *settings, GError **error)
{
    AxisFinder *finder = axis_finder_new(settings, error);
    if (!finder)
        return NULL;
    Cells *cells = g_new(Cells, 1);
    *cells = (Cells){store, settings, finder, g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL)};
    sqlite3_stmt *query = sql_query(store, "SELECT hash, id FROM cell", "");
    while (sql_next(store, query))
        g_hash_table_insert(cells->ids, sql_column_key(query, 0), sql_column_key(query, 1));
    return cells;
}

void cells_free(Cells *cells)
{
    axis_finder_free(cells->finder);
    g_hash_table_unref(cells->ids);
    g_hash_table_unref(cells->workflows);
    g_free(cells);
}

void cells_touch(Cells *cells, gint64 workflow_id)
{
    g_hash_table_add(cells->workflows, GSIZE_TO_POINTER(workflow_id));
}

static void free_array(gpointer array)
{
    if (array)
        g_array_unref(array);
}

static GArray *read_mail_environment(Store *store, const PlacedJob *job, GStringChunk *text)
{
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        if (claim->record.kind == RECORD_MAIL)
            return rows_select(store, &variable_rows,
                               "variable WHERE record_id = ? AND value NOT NULL ORDER BY position",
                               claim->id, text);
    }
    return NULL;
}

/* For each job a GArray of AxisValue, or NULL if it is no nightly mail. */
static GPtrArray *find_stated_axes(Store *store, const Roster *roster, GStringChunk *text)
{
    g_autoptr(GPtrArray) environments = g_ptr_array_new_with_free_func(free_array);
    for (guint i = 0; i < roster->jobs->len; i++)
        g_ptr_array_add(environments, read_mail_environment(store, roster->jobs->pdata[i], text));
    return mail_find_axes(environments);
}

static void describe_cell(Store *store, gint64 id, const char *family, const char *series,
                          const GArray *axes)
{
    sql_run(store,
            "UPDATE cell SET family = ?, series = coalesce(workflow || ' / ', '') || ? || "
            "CASE WHEN ordinal > 1 THEN ' #' || ordinal ELSE '' END WHERE id = ?",
            "ssi", family, series, id);
    sql_run(store, "DELETE FROM cell_axis WHERE cell_id = ?", "i", id);
    for (guint i = 0; i < array_length(axes); i++)
        rows_insert(store, &axis_rows, &g_array_index(axes, AxisValue, i), NULL, id, i);
}

static gint64 find_cell(const Cells *cells, const RunRow *run, const PlacedJob *job,
                        const GArray *stated_axes)
{
    const char *name = alias_of(cells->settings, job->name);
    guint64 hash = hash_number(hash_text((guint64)run->workflow_id, name), job->ordinal);
    hash = hash_number(hash, stated_axes != NULL);
    for (guint i = 0; i < array_length(stated_axes); i++) {
        const AxisValue *axis = &g_array_index(stated_axes, AxisValue, i);
        hash = hash_text(hash_text(hash, axis->axis), axis->value);
    }
    gint64 id = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(cells->ids, GSIZE_TO_POINTER(hash)));
    if (id)
        return id;
    id = sql_run(cells->store, "INSERT INTO cell VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, NULL)",
                 "iissdd", (gint64)hash, run->workflow_id, run->facts.workflow, name,
                 (int)job->ordinal, stated_axes != NULL);
    g_hash_table_insert(cells->ids, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(id));
    if (stated_axes)
        describe_cell(cells->store, id, MAIL_FAMILY, name, stated_axes);
    return id;
}

void cells_find(Cells *cells, const RunRow *run, const Roster *roster, gint64 *ids)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_autoptr(GPtrArray) stated_axes = find_stated_axes(cells->store, roster, text);
    for (guint i = 0; i < roster->jobs->len; i++) {
        const PlacedJob *job = roster->jobs->pdata[i];
        ids[i] = job->claims->len ? find_cell(cells, run, job, stated_axes->pdata[i]) : 0;
    }
    cells_touch(cells, run->workflow_id);
}

typedef struct {
    gint64 id;
    guint name; /* the index of its Cell */
} NamedCell;

static void add_run(GHashTable *runs_of, gpointer cell, gint64 run)
{
    GArray *runs = g_hash_table_lookup(runs_of, cell);
    if (!runs)
        g_hash_table_insert(runs_of, cell, runs = g_array_new(FALSE, FALSE, sizeof(gint64)));
    g_array_append_val(runs, run);
}

/* For each cell of the changed workflows, the keys of the runs that have it. */
static GHashTable *read_runs_by_cell(const Cells *cells)
{
    Store *store = cells->store;
    GHashTable *runs_of = g_hash_table_new_full(NULL, NULL, NULL, free_array);
    sqlite3_stmt *runs = sql_query(store, "SELECT key, last_key, workflow_id FROM run", "");
    while (sql_next(store, runs)) {
        if (!g_hash_table_contains(cells->workflows, sql_column_key(runs, 2)))
            continue;
        gint64 key = sqlite3_column_int64(runs, 0);
        sqlite3_stmt *jobs = sql_query(store, "SELECT cell_id FROM job WHERE key BETWEEN ? AND ?",
                                       "ii", key, sqlite3_column_int64(runs, 1));
        while (sql_next(store, jobs))
            add_run(runs_of, sql_column_key(jobs, 0), key);
    }
    return runs_of;
}

static void drop_unused_cells(Store *store, gint64 workflow_id, GHashTable *runs_of)
{
    sqlite3_stmt *query =
        sql_query(store, "SELECT id FROM cell WHERE workflow_id = ?", "i", workflow_id);
    while (sql_next(store, query)) {
        if (g_hash_table_contains(runs_of, sql_column_key(query, 0)))
            continue;
        gint64 id = sqlite3_column_int64(query, 0);
        sql_run(store, "DELETE FROM cell_axis WHERE cell_id = ?", "i", id);
        sql_run(store, "DELETE FROM cell WHERE id = ?", "i", id);
    }
}

static void infer_workflow(Store *store, AxisFinder *finder, gint64 workflow_id,
                           GHashTable *runs_of)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(NamedCell));
    sqlite3_stmt *query = sql_query(store,
                                    "SELECT id, name FROM cell WHERE workflow_id = ? AND NOT "
                                    "axes_stated ORDER BY name, ordinal",
                                    "i", workflow_id);
    while (sql_next(store, query)) {
        NamedCell row = {sqlite3_column_int64(query, 0)};
        Cell cell = {.name = sql_column_text(query, 1, text),
                     .runs = g_hash_table_lookup(runs_of, sql_column_key(query, 0))};
        if (!cells->len ||
            g_strcmp0(g_array_index(cells, Cell, cells->len - 1).name, cell.name) != 0)
            g_array_append_val(cells, cell);
        row.name = cells->len - 1;
        g_array_append_val(rows, row);
    }
    if (cells->len)
        axis_finder_infer(finder, &g_array_index(cells, Cell, 0), cells->len);
    for (guint i = 0; i < rows->len; i++) {
        const NamedCell *row = &g_array_index(rows, NamedCell, i);
        const Cell *cell = &g_array_index(cells, Cell, row->name);
        describe_cell(store, row->id, cell->family, cell->series, cell->axes);
    }
}

void cells_update(Cells *cells)
{
    g_autoptr(GHashTable) runs_of = read_runs_by_cell(cells);
    GHashTableIter iterator;
    gpointer id = NULL;
    for (g_hash_table_iter_init(&iterator, cells->workflows);
         g_hash_table_iter_next(&iterator, &id, NULL);) {
        drop_unused_cells(cells->store, (gint64)GPOINTER_TO_SIZE(id), runs_of);
        infer_workflow(cells->store, cells->finder, (gint64)GPOINTER_TO_SIZE(id), runs_of);
    }
}
