#include "store/cells.h"

#include "base/hash.h"
#include "placing/mail.h"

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

GPtrArray *cells_find_stated_axes(Store *store, const Roster *roster, GStringChunk *text)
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

gint64 cells_add(Store *store, const RunRow *run, const PlacedJob *job, const GArray *stated_axes)
{
    guint64 hash = hash_number(hash_text((guint64)run->workflow_id, job->name), job->ordinal);
    hash = hash_number(hash, stated_axes != NULL);
    for (guint i = 0; i < array_length(stated_axes); i++) {
        const AxisValue *axis = &g_array_index(stated_axes, AxisValue, i);
        hash = hash_text(hash_text(hash, axis->axis), axis->value);
    }
    gint64 id = hash_to_id(hash);
    sql_run(store, "INSERT OR IGNORE INTO cell VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)", "iissdd", id,
            run->workflow_id, run->facts.workflow, job->name, (int)job->ordinal,
            stated_axes != NULL);
    if (stated_axes && sqlite3_changes(sql_connection(store)))
        describe_cell(store, id, MAIL_FAMILY, job->name, stated_axes);
    return id;
}

typedef struct {
    gint64 id;
    guint name; /* the index of its Cell */
} CellRow;

/* The ids of the runs that have each cell. */
static GHashTable *read_runs_by_cell(Store *store)
{
    GHashTable *runs_of = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_array);
    sqlite3_stmt *jobs = sql_query(store, "SELECT cell_id, run_id FROM job", "");
    while (sql_next(store, jobs)) {
        gint64 cell = sqlite3_column_int64(jobs, 0);
        gint64 run = sqlite3_column_int64(jobs, 1);
        GArray *runs = g_hash_table_lookup(runs_of, &cell);
        if (!runs) {
            runs = g_array_new(FALSE, FALSE, sizeof(gint64));
            g_hash_table_insert(runs_of, g_memdup2(&cell, sizeof cell), runs);
        }
        g_array_append_val(runs, run);
    }
    return runs_of;
}

static void infer_workflow(Store *store, AxisFinder *finder, gint64 workflow_id,
                           GHashTable *runs_of)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(CellRow));
    sqlite3_stmt *query = sql_query(store,
                                    "SELECT id, name FROM cell WHERE workflow_id = ? AND NOT "
                                    "axes_stated ORDER BY name, ordinal",
                                    "i", workflow_id);
    while (sql_next(store, query)) {
        CellRow row = {sqlite3_column_int64(query, 0)};
        Cell cell = {.name = sql_column_text(query, 1, text),
                     .runs = g_hash_table_lookup(runs_of, &row.id)};
        if (!cells->len ||
            g_strcmp0(g_array_index(cells, Cell, cells->len - 1).name, cell.name) != 0)
            g_array_append_val(cells, cell);
        row.name = cells->len - 1;
        g_array_append_val(rows, row);
    }
    if (cells->len)
        axis_finder_infer(finder, &g_array_index(cells, Cell, 0), cells->len);
    for (guint i = 0; i < rows->len; i++) {
        const CellRow *row = &g_array_index(rows, CellRow, i);
        const Cell *cell = &g_array_index(cells, Cell, row->name);
        describe_cell(store, row->id, cell->family, cell->series, cell->axes);
    }
}

void cells_update(Store *store, AxisFinder *finder, GHashTable *workflows)
{
    if (!g_hash_table_size(workflows))
        return;
    sql_script(store, "DELETE FROM cell WHERE id NOT IN (SELECT cell_id FROM job);"
                      "DELETE FROM cell_axis WHERE cell_id NOT IN (SELECT id FROM cell)");
    g_autoptr(GHashTable) runs_of = read_runs_by_cell(store);
    GHashTableIter iterator;
    gpointer id = NULL;
    for (g_hash_table_iter_init(&iterator, workflows);
         g_hash_table_iter_next(&iterator, &id, NULL);)
        infer_workflow(store, finder, *(const gint64 *)id, runs_of);
}
