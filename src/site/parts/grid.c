#include "site/parts/grid.h"

#include "base/hash.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

/* Columns under one heading, which is about as wide as they are. */
enum { HEADING_SPAN = 6 };

typedef struct {
    guint row;
    State latest; /* the last that passed or failed, else the last of any kind */
    guint streak; /* failures in a row, up to now */
    guint first;  /* the column in which they begin */
    guint last;   /* the column of its last result */
    guint failures, retried, finished;
    gboolean gone;
} RowSummary;

static RowSummary summarize(guint row, const guint8 *states, guint columns)
{
    RowSummary summary = {row};
    for (guint i = 0; i < columns; i++) {
        State state = states[i];
        summary.last = state == STATE_ABSENT ? summary.last : i;
        if (state < STATE_UNNAMED) {
            gboolean is_skip = state == STATE_SKIPPED || state == STATE_EXPECTED_FAILURE;
            if (is_skip || (state != STATE_ABSENT && !summary.finished))
                summary.latest = state;
            continue;
        }
        summary.latest = state;
        summary.finished++;
        summary.retried += state == STATE_RETRIED;
        summary.failures += state_is_failure(state);
        summary.streak = state_is_failure(state) ? summary.streak + 1 : 0;
        if (summary.streak == 1)
            summary.first = i;
    }
    summary.gone = summary.last + GRID_SILENCE_LIMIT < columns;
    if (!state_is_failure(summary.latest) || summary.gone)
        summary.streak = 0;
    return summary;
}

static gint compare_worst_first(gconstpointer a, gconstpointer b)
{
    const RowSummary *one = a, *other = b;
    if (one->streak != other->streak)
        return one->streak > other->streak ? -1 : 1;
    return (gint)(other->failures + other->retried) - (gint)(one->failures + one->retried);
}

static const char *run_name(const Page *page, const Board *board, guint column)
{
    return data_find(link_run(page, board->runs->pdata[column]), "name")->text;
}

static const char *verdict(const Page *page, const Board *board, const RowSummary *row)
{
    Arena *arena = page->arena;
    if (row->gone)
        return arena_join(arena, "Last ran in ", run_name(page, board, row->last), NULL);
    if (row->finished <= 1)
        return state_word(row->latest);
    if (row->streak == row->finished)
        return arena_printf(arena, "Failed all %u", row->finished);
    if (row->streak > 1)
        return arena_join(arena, "Failing since ", run_name(page, board, row->first), NULL);
    if (row->streak)
        return "Failed the last run";
    if (row->latest < STATE_UNNAMED)
        return arena_join(arena, state_word(row->latest), " now", NULL);
    if (row->failures + row->retried)
        return arena_printf(arena, "Failed %u of %u", row->failures + row->retried, row->finished);
    return arena_printf(arena, "Passed all %u", row->finished);
}

void put_row_verdict(const Page *page, Data *row, const Board *board, const guint8 *states)
{
    RowSummary summary = summarize(0, states, board->runs->len);
    data_child(row, "state", link_state(page, summary.gone ? STATE_ABSENT : summary.latest));
    data_text(row, "verdict", verdict(page, board, &summary));
}

/* Only trouble is a link, which keeps a grid small; a script leads from the other cells. */
Data *grid_cell_new(const Page *page, const BoardCell *cell, State state)
{
    const char *href = NULL;
    if (state >= STATE_RETRIED)
        href = job_href(page, state == STATE_RETRIED && cell->failed_attempt ? cell->failed_attempt
                                                                             : cell->job);
    Data *data = data_new_map(page->arena);
    data_text(data, "word", state_word(state));
    data_text(data, "key", state_key(state));
    data_text(data, "link", href);
    return data;
}

static void put_columns(const Page *page, Data *grid, const Board *board)
{
    Data *runs = data_list(grid, "runs"), *headings = data_list(grid, "headings");
    for (guint i = 0; i < board->runs->len; i++) {
        const Data *run = link_run(page, board->runs->pdata[i]);
        data_child(runs, NULL, run);
        /* They are counted from the newest run, which a phone shows first. */
        guint left = (board->runs->len - i) % HEADING_SPAN, span = left ? left : HEADING_SPAN;
        if (i && left)
            continue;
        Data *heading = data_map(headings, NULL);
        data_integer(heading, "span", span);
        data_child(heading, "run", span == HEADING_SPAN || span == board->runs->len ? run : NULL);
    }
}

Data *grid_frame_new(const Page *page, const Board *board, const char *row_title)
{
    Data *grid = data_new_map(page->arena);
    data_text(grid, "row_title", row_title);
    data_child(grid, "workflow", link_workflow(page, board->workflow));
    data_flag(grid, "any_branch", board->any_branch);
    put_counted(grid, "run_count", board->runs->len, "run");
    put_columns(page, grid, board);
    return grid;
}

/* `states` are those of the row alone. */
static Data *row_new(const Page *page, const Board *board, guint place, const guint8 *states)
{
    const BoardCell *jobs = board->cells + (gsize)place * board->runs->len;
    const Data *unlinked[STATE_COUNT] = {0};
    Data *row = data_new_map(page->arena);
    data_child(row, "series", link_series(page, board->series->pdata[place]));
    put_row_verdict(page, row, board, states);
    Data *cells = data_list(row, "cells");
    for (guint at = 0; at < board->runs->len; at++) {
        const Data *cell = unlinked[states[at]];
        cell = cell ? cell : grid_cell_new(page, &jobs[at], states[at]);
        unlinked[states[at]] = states[at] < STATE_RETRIED ? cell : NULL;
        data_child(cells, NULL, cell);
    }
    return row;
}

Data *grid_new(const Page *page, const Board *board, const guint8 *states, guint row_limit,
               GHashTable *known_rows)
{
    guint columns = board->runs->len;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RowSummary));
    for (guint row = 0; row < board->series->len; row++) {
        RowSummary summary = summarize(row, states + (gsize)row * columns, columns);
        if (summary.latest != STATE_ABSENT)
            g_array_append_val(rows, summary);
    }
    if (!rows->len)
        return NULL;
    g_array_sort(rows, compare_worst_first);

    Data *grid = grid_frame_new(page, board, "Job");
    Listing listing = put_listing(page, grid, "rows", rows->len, row_limit);
    for (guint i = 0; i < listing.shown; i++) {
        guint place = g_array_index(rows, RowSummary, i).row;
        const guint8 *own = states + (gsize)place * columns;
        const Series *series = board->series->pdata[place];
        gpointer key = GSIZE_TO_POINTER(XXH3_64bits_withSeed(own, columns, series->index));
        Data *row = known_rows ? g_hash_table_lookup(known_rows, key) : NULL;
        if (!row) {
            row = row_new(page, board, place, own);
            if (known_rows)
                g_hash_table_insert(known_rows, key, row);
        }
        data_child(listing.items, NULL, row);
    }
    return grid;
}

const Data *strip_new(const Page *page, const Board *board, guint limit)
{
    Data *strip = data_new_list(page->arena);
    guint count = board->runs->len;
    for (guint i = count - MIN(count, page_limit(page, limit)); i < count; i++)
        data_child(strip, NULL, link_run(page, board->runs->pdata[i]));
    return strip;
}
