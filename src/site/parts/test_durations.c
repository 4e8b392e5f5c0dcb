#include "site/parts/test_durations.h"

#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { WORKFLOWS_SHOWN = 4, ROWS_SHOWN = 64 };
enum { BAR_HEIGHTS = 12 }; /* as many as lookup.css has */

/* Below this many milliseconds, bars would show only the steps of the clock. */
enum { SHORTEST_CHARTED = 10 };

struct DurationParts {
    const Page *page;
    GHashTable *bars, *figures; /* by a number that says what they show */
    GHashTable *headings;       /* by Board */
};

DurationParts *duration_parts_new(const Page *page)
{
    DurationParts *parts = g_new(DurationParts, 1);
    *parts = (DurationParts){page, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL)};
    return parts;
}

void duration_parts_free(DurationParts *parts)
{
    g_hash_table_unref(parts->bars);
    g_hash_table_unref(parts->figures);
    g_hash_table_unref(parts->headings);
    g_free(parts);
}

static const Data *find_figure(DurationParts *parts, guint32 milliseconds)
{
    Data *figure = g_hash_table_lookup(parts->figures, GUINT_TO_POINTER(milliseconds));
    if (!figure) {
        Arena *arena = parts->page->arena;
        figure = data_new_map(arena);
        data_text(figure, "text", duration_text(arena, milliseconds / 1000.0));
        data_integer(figure, "value", milliseconds);
        g_hash_table_insert(parts->figures, GUINT_TO_POINTER(milliseconds), figure);
    }
    return figure;
}

static const Data *find_bar(DurationParts *parts, guint32 milliseconds, guint32 longest)
{
    gboolean ran = milliseconds != DURATION_UNKNOWN;
    guint64 height =
        ran ? MAX(((guint64)milliseconds * BAR_HEIGHTS + longest / 2) / longest, 1) : 0;
    gpointer key = GSIZE_TO_POINTER((gsize)milliseconds * (BAR_HEIGHTS + 1) + height);
    Data *bar = g_hash_table_lookup(parts->bars, key);
    if (!bar) {
        Arena *arena = parts->page->arena;
        bar = data_new_map(arena);
        data_text(bar, "text", ran ? duration_text(arena, milliseconds / 1000.0) : NULL);
        data_integer(bar, "height", (gint64)height);
        g_hash_table_insert(parts->bars, key, bar);
    }
    return bar;
}

/* {workflow, runs, run_count} */
static const Data *find_heading(DurationParts *parts, const RowDurations *row)
{
    Data *heading = g_hash_table_lookup(parts->headings, row->board);
    if (heading)
        return heading;
    const GPtrArray *runs = row->board->runs;
    heading = data_new_map(parts->page->arena);
    data_child(heading, "workflow", link_workflow(parts->page, row->board->workflow));
    put_counted(heading, "run_count", row->run_count, "run");
    Data *links = data_list(heading, "runs");
    for (guint i = runs->len - row->run_count; i < runs->len; i++)
        data_child(links, NULL, link_run(parts->page, runs->pdata[i]));
    data_child(heading, "first", links->values[0].data);
    data_child(heading, "last", links->values[links->count - 1].data);
    g_hash_table_insert(parts->headings, (gpointer)row->board, heading);
    return heading;
}

static void add_row(DurationParts *parts, Data *list, const RowDurations *row, gboolean has_bars)
{
    Data *item = data_map(list, NULL);
    data_child(item, "series", link_series(parts->page, row->board->series->pdata[row->row]));
    data_child(item, "median", find_figure(parts, row->median));
    data_child(item, "longest", find_figure(parts, row->longest));
    Data *bars = has_bars ? data_list(item, "bars") : NULL;
    for (guint run = 0; bars && run < row->run_count; run++)
        data_child(bars, NULL, find_bar(parts, row->by_run[run], row->longest));
}

/* The rows of the board of `rows[0]`, among `count`. */
static void add_workflow(DurationParts *parts, Data *list, const RowDurations *rows, guint count,
                         guint charted)
{
    guint total = 0;
    for (guint i = 0; i < count; i++)
        total += rows[i].board == rows->board;
    Data *item = data_map(list, NULL);
    data_child(item, "frame", find_heading(parts, rows));
    Listing listing = put_listing(parts->page, item, "rows", total, ROWS_SHOWN);
    guint with_bars = 0;
    for (guint i = 0; listing.items->count < listing.shown; i++) {
        if (rows[i].board != rows->board)
            continue;
        gboolean has_bars =
            i < charted && rows[i].longest >= SHORTEST_CHARTED && rows[i].run_count > 1;
        add_row(parts, listing.items, &rows[i], has_bars);
        with_bars += has_bars;
    }
    data_flag(item, "has_bars", with_bars > 0);
    data_flag(item, "has_all_bars", with_bars == listing.shown);
}

void put_test_durations(DurationParts *parts, Data *data, const GArray *rows, guint charted)
{
    Data *list = data_list(data, "durations");
    const Board *shown[WORKFLOWS_SHOWN] = {0};
    for (guint i = 0; i < rows->len && list->count < WORKFLOWS_SHOWN; i++) {
        const RowDurations *row = &g_array_index(rows, RowDurations, i);
        guint place = 0;
        while (place < list->count && shown[place] != row->board)
            place++;
        if (place < list->count)
            continue;
        shown[place] = row->board;
        add_workflow(parts, list, row, rows->len - i, charted - MIN(charted, i));
    }
}

void put_typical_duration(Data *data, const TestSummary *summary)
{
    const char *text = duration_text(data->arena, summary->slowest);
    const char *fastest =
        summary->fastest < summary->slowest ? duration_text(data->arena, summary->fastest) : text;
    if (g_strcmp0(fastest, text) != 0)
        text = arena_join(data->arena, fastest, " to ", text, NULL);
    put_figure(data, "typical", summary->slowest * 1000, text);
}
