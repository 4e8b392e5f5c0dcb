#include "site/parts/matrix.h"

#include "site/parts/links.h"
#include "site/parts/matrix_layout.h"
#include "site/parts/names.h"
#include "site/parts/values.h"

enum { TILE_LIMIT = 768, SHADES = 4 };

/* A table is worth having only if it is not mostly holes. */
enum { CELLS_PER_TILE_LIMIT = 8 };

typedef struct {
    const Page *page;
    double longest; /* duration */
} MatrixDrawing;

static gint64 shade(double share)
{
    return share > 0 ? (gint64)ceil(MIN(share, 1) * SHADES) : 0;
}

static void add_tile(const MatrixDrawing *drawing, Data *list, const Tile *tile, const char *label)
{
    const Page *page = drawing->page;
    const Job *job = tile->job;
    State state = tile->is_missing ? STATE_UNKNOWN
                  : tile->is_old   ? STATE_ABSENT
                                   : state_of_job(job);
    double seconds = tile->is_old ? NAN : job->facts.duration;
    Data *data = data_map(list, NULL);
    data_text(data, "href", tile->href);
    put_clipped(page, data, "name", job->facts.name ? job->facts.name : "(unnamed)", NAME_SHOWN);
    put_clipped(page, data, "label", label, NAME_SHOWN);
    data_text(data, "key", state_key(state));
    data_text(
        data, "word",
        tile->is_missing ? "Missing"
        : !tile->is_old && job->has_tests && job->tests.failed
            ? arena_join(page->arena, count_text(page->arena, job->tests.failed), " failed", NULL)
            : state_word(state));
    put_clipped(page, data, "status_reason", tile->is_old ? NULL : job_reason_to_show(job),
                LINE_SHOWN);
    data_text(data, "note", tile->note);
    data_text(data, "rate", share_text(page->arena, tile->failure_rate));
    /* The root tells a rare failure from none. */
    data_integer(data, "rate_shade", shade(sqrt(tile->failure_rate)));
    data_text(data, "took", duration_text(page->arena, seconds));
    data_integer(data, "time_shade", shade(seconds / drawing->longest));
}

static void add_heading(const Page *page, Data *list, const MatrixLayout *layout,
                        const MatrixSide *side, guint line, guint level)
{
    guint span = matrix_span(layout, side, line, level);
    if (!span)
        return;
    Data *heading = data_map(list, NULL);
    put_clipped(page, heading, "value",
                matrix_value(layout, side->example[line], side->axes[level]), NAME_SHOWN);
    data_integer(heading, "span", span > 1 ? span : 0);
}

static void put_headings(const Page *page, Data *table, const MatrixLayout *layout)
{
    Data *levels = data_list(table, "levels");
    for (guint level = 0; level < layout->columns.axis_count; level++) {
        Data *row = data_map(levels, NULL);
        data_text(row, "axis", layout->names[layout->columns.axes[level]]);
        Data *headings = data_list(row, "headings");
        for (guint column = 0; column < layout->columns.count; column++)
            add_heading(page, headings, layout, &layout->columns, column, level);
    }
    Data *down = data_list(table, "down");
    for (guint level = 0; level < layout->rows.axis_count; level++)
        data_text(down, NULL, layout->names[layout->rows.axes[level]]);
    data_integer(table, "depth", layout->rows.axis_count);
    data_integer(table, "width", layout->columns.count);
}

static void put_table(const MatrixDrawing *drawing, Data *family, const MatrixLayout *layout,
                      const GPtrArray *tiles)
{
    Data *table = data_map(family, "table");
    put_headings(drawing->page, table, layout);
    Data *rows = data_list(table, "rows");
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (guint line = 0; line < layout->rows.count; line++) {
        Data *row = data_map(rows, NULL);
        Data *headings = data_list(row, "headings"), *cells = data_list(row, "cells");
        for (guint level = 0; level < layout->rows.axis_count; level++)
            add_heading(drawing->page, headings, layout, &layout->rows, line, level);
        for (guint column = 0; column < layout->columns.count; column++)
            g_ptr_array_add(places, data_list(data_map(cells, NULL), "tiles"));
    }
    /* Names that were cut off can put several jobs in one place. */
    for (guint i = 0; i < tiles->len; i++) {
        guint place = layout->rows.line_of[i] * layout->columns.count + layout->columns.line_of[i];
        add_tile(drawing, places->pdata[place], tiles->pdata[i], NULL);
    }
}

static const Series *series_of(const Tile *tile)
{
    return tile->job->series;
}

static void add_family(const MatrixDrawing *drawing, Data *families, const char *name,
                       const GPtrArray *tiles)
{
    g_autofree const Series **series = g_new(const Series *, tiles->len);
    for (guint i = 0; i < tiles->len; i++)
        series[i] = series_of(tiles->pdata[i]);
    g_autoptr(MatrixLayout) layout = matrix_layout_new(series, name ? tiles->len : 0);

    Data *family = data_map(families, NULL);
    put_clipped(drawing->page, family, "family", name && !*name ? "Jobs" : name, NAME_SHOWN);
    put_counted(family, "size", tiles->len, "job");
    data_text(family, "axis", layout->axis_count == 1 ? layout->names[0] : NULL);
    guint places = layout->rows.count * layout->columns.count;
    if (places && places <= CELLS_PER_TILE_LIMIT * tiles->len) {
        put_table(drawing, family, layout, tiles);
        return;
    }
    Data *list = data_list(family, "loose");
    for (guint i = 0; i < tiles->len; i++) {
        const char *value = layout->axis_count == 1 ? matrix_value(layout, i, 0) : NULL;
        const char *label = value ? value : job_short_name(drawing->page->arena, series[i]->name);
        add_tile(drawing, list, tiles->pdata[i], label && *label ? label : "(unnamed)");
    }
}

/* Jobs that are named by their values alone, such as "linux-gcc", form the one family "". */
static const char *family_of(const Series *series)
{
    if (!series->axis_count)
        return NULL;
    return g_str_has_suffix(series->name, series->family) ? "" : series->family;
}

static void put_families(const MatrixDrawing *drawing, Data *matrix, const Tile *tiles, guint count)
{
    g_autoptr(GPtrArray) families =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        const Series *series = series_of(&tiles[i]);
        const char *name = family_of(series);
        GPtrArray *family = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (!family)
            g_ptr_array_add(families, family = g_ptr_array_new());
        if (name)
            g_hash_table_insert(by_name, (gpointer)name, family);
        g_ptr_array_add(family, (gpointer)&tiles[i]);
    }

    Data *list = data_list(matrix, "families");
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < families->len; i++) {
        const GPtrArray *family = families->pdata[i];
        if (family->len > 1)
            add_family(drawing, list, family_of(series_of(family->pdata[0])), family);
        else
            g_ptr_array_add(others, family->pdata[0]);
    }
    /* The family "" needs no heading where it is all there is. */
    data_flag(matrix, "has_families",
              list->count > 0 && (families->len > 1 || *family_of(series_of(tiles))));
    if (others->len)
        add_family(drawing, list, NULL, others);
}

void put_matrix(const Page *page, Data *data, const GArray *tiles)
{
    guint count = MIN(tiles->len, page_limit(page, TILE_LIMIT));
    if (!count) {
        data_child(data, "matrix", NULL);
        return;
    }
    MatrixDrawing drawing = {page, NAN};
    gboolean has_status = FALSE, has_rate = FALSE;
    for (guint i = 0; i < count; i++) {
        const Tile *tile = &g_array_index(tiles, Tile, i);
        drawing.longest = fmax(drawing.longest, tile->job->facts.duration);
        has_status |= state_of_job(tile->job) > STATE_SKIPPED;
        has_rate |= !isnan(tile->failure_rate);
    }
    Data *matrix = data_map(data, "matrix");
    data_flag(matrix, "has_rate", has_rate);
    data_flag(matrix, "has_time", !isnan(drawing.longest));
    data_flag(matrix, "time_first", !has_status && !isnan(drawing.longest));
    put_counted(matrix, "more", tiles->len - count, "more job");
    put_families(&drawing, matrix, (const Tile *)tiles->data, count);
}
