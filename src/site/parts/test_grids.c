#include "site/parts/test_grids.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/list.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/names.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { JOB_COLUMNS = 48, HEADING_SHOWN = 48 };

typedef struct {
    guint32 test;
    guint companions;  /* other tests of its suite that failed in the same jobs */
    guint latest, all; /* its failures in the last column that has any, and in all */
    guint64 pattern;   /* a hash of its suite and of those jobs */
} TestRow;

static gint compare_tests(gconstpointer a, gconstpointer b)
{
    return ORDER(((const TestRow *)a)->test, ((const TestRow *)b)->test);
}

static gint compare_worst_first(gconstpointer a, gconstpointer b)
{
    const TestRow *one = a, *other = b;
    if (one->latest != other->latest)
        return ORDER(other->latest, one->latest);
    return one->all != other->all ? ORDER(other->all, one->all)
                                  : ORDER(other->companions, one->companions);
}

static void count_failures(const Findings *findings, const Job *job, gboolean is_latest,
                           GArray *rows, GHashTable *places)
{
    guint count;
    const Failure *failures = failure_list_of_job(findings->list, job, &count);
    for (guint i = 0; i < count; i++) {
        guint32 test = failures[i].test;
        if (test == NO_TEST || (i > 0 && test == failures[i - 1].test))
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(test)));
        if (!place) {
            TestRow row = {test,
                           .pattern = hash_text(0, test_or_none(findings->history, test).suite)};
            place = g_array_append_val(rows, row)->len;
            g_hash_table_insert(places, GUINT_TO_POINTER(test), GUINT_TO_POINTER(place));
        }
        TestRow *row = &g_array_index(rows, TestRow, place - 1);
        row->pattern = hash_number(row->pattern, job->index);
        row->latest += is_latest != FALSE;
        row->all += !failures[i].outage;
    }
}

/* A new array of TestRow, the worst first. */
static GArray *find_rows(const Findings *findings, const Board *board)
{
    g_autoptr(GArray) each = g_array_new(FALSE, FALSE, sizeof(TestRow));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    guint columns = board->runs->len;
    for (guint row = 0; row < board->series->len; row++) {
        gboolean is_latest = TRUE;
        for (guint column = columns; column-- > 0;) {
            const Job *job = board->cells[(gsize)row * columns + column].job;
            if (!job || !(job->has_tests || job->facts.status == STATUS_SUCCESS))
                continue;
            count_failures(findings, job, is_latest && column + GRID_SILENCE_LIMIT >= columns, each,
                           places);
            is_latest = FALSE;
        }
    }
    g_array_sort(each, compare_tests);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TestRow));
    g_autoptr(GHashTable) by_pattern = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < each->len; i++) {
        TestRow *row = &g_array_index(each, TestRow, i);
        gboolean has_suite = test_or_none(findings->history, row->test).suite != NULL;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(by_pattern, &row->pattern));
        if (place && has_suite)
            g_array_index(rows, TestRow, place - 1).companions++;
        else
            g_hash_table_insert(by_pattern, &row->pattern,
                                GUINT_TO_POINTER(g_array_append_vals(rows, row, 1)->len));
    }
    g_array_sort(rows, compare_worst_first);
    return rows;
}

/* What one run says of a test, over all its jobs. */
typedef struct {
    State state;
    guint failed, finished; /* jobs */
    const BoardCell *worst;
} ColumnTally;

static ColumnTally tally_column(const Board *board, const guint8 *states, guint column)
{
    ColumnTally tally = {STATE_ABSENT};
    for (gsize at = column; states && at < board_size(board); at += board->runs->len) {
        tally.failed += state_is_failure(states[at]);
        tally.finished += states[at] >= STATE_UNNAMED;
        if (states[at] > tally.state) {
            tally.state = states[at];
            tally.worst = &board->cells[at];
        }
    }
    return tally;
}

static Data *add_row(const Page *page, Data *list, const TestRow *own)
{
    Data *row = data_map(list, NULL);
    data_child(row, "test", link_test(page, own->test));
    data_child(row, "series", NULL);
    data_integer(row, "companions", own->companions);
    return row;
}

static void add_run_cell(const Page *page, Data *cells, const ColumnTally *tally)
{
    Data *cell = grid_cell_new(page, tally->worst, tally->state);
    data_child(cells, NULL, cell);
    if (!tally->failed || tally->finished < 2)
        return;
    data_printf(cell, "word", "%s in %u of %u jobs", state_word(tally->state), tally->failed,
                tally->finished);
    data_flag(cell, "is_partial", 2 * tally->failed < tally->finished);
}

Data *tests_by_run_new(const Page *page, const Board *board, guint row_limit)
{
    g_autoptr(GArray) rows = find_rows(page->site->findings, board);
    if (!rows->len)
        return NULL;
    Data *grid = grid_frame_new(page, board, "Test");
    Listing listing = put_listing(page, grid, "rows", rows->len, row_limit);
    for (guint i = 0; i < listing.shown; i++) {
        const TestRow *own = &g_array_index(rows, TestRow, i);
        g_autofree guint8 *states = board_test_states(board, page->site->findings, own->test, 1);
        Data *row = add_row(page, listing.items, own), *cells = data_list(row, "cells");
        guint8 worst[BOARD_COLUMNS];
        for (guint column = 0; column < board->runs->len; column++) {
            ColumnTally tally = tally_column(board, states, column);
            worst[column] = (guint8)tally.state;
            add_run_cell(page, cells, &tally);
        }
        put_row_verdict(page, row, board, worst);
    }
    return grid;
}

Data *series_tests_by_run_new(const Page *page, const Series *series, guint row_limit)
{
    Board board = *site_board(page->site, series->workflow);
    guint row;
    if (board.runs->len < 2 || !g_ptr_array_find(board.series, series, &row))
        return NULL;
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    g_ptr_array_add(only, (gpointer)series);
    board.series = only;
    board.cells += (gsize)row * board.runs->len;
    return tests_by_run_new(page, &board, row_limit);
}

static gint compare_most_failed(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Job *const *)b)->tests.failed, (*(const Job *const *)a)->tests.failed);
}

static gint compare_series(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Job *const *)a)->series->index, (*(const Job *const *)b)->series->index);
}

/* Says a matrix's name only once, and then leaves out the brackets around a job's values. */
static void put_job_columns(const Page *page, Data *grid, const GPtrArray *jobs)
{
    g_autofree const char **names = g_new(const char *, jobs->len);
    for (guint i = 0; i < jobs->len; i++)
        names[i] =
            data_find(link_series(page, ((const Job *)jobs->pdata[i])->series), "name")->text;
    gsize prefix = names_common_prefix(names, jobs->len);
    Data *columns = data_list(grid, "columns");
    for (guint i = 0; i < jobs->len; i++) {
        const char *label = names[i] + prefix;
        if (*label == '(' && g_str_has_suffix(label, ")") && strlen(label) > 2)
            label = arena_copy(page->arena, label + 1, (gssize)strlen(label) - 2);
        Data *column = data_map(columns, NULL);
        data_text(column, "anchor", job_anchor(page->arena, jobs->pdata[i]));
        data_text(column, "name", names[i]);
        data_text(column, "label", clip(page->arena, label, HEADING_SHOWN));
    }
}

/* A board of one column, with a row for each job. */
static Board board_of_jobs(const GPtrArray *jobs)
{
    Board board = {.runs = g_ptr_array_new(),
                   .series = g_ptr_array_new(),
                   .cells = g_new0(BoardCell, jobs->len),
                   .has_tests = TRUE};
    g_ptr_array_add(board.runs, ((const Job *)jobs->pdata[0])->run);
    for (guint i = 0; i < jobs->len; i++) {
        board.cells[i].job = jobs->pdata[i];
        g_ptr_array_add(board.series, board.cells[i].job->series);
    }
    return board;
}

/* The jobs that name one of the first `count` rows' tests, those with most failures first. */
static GPtrArray *jobs_with_tests(const History *history, const GPtrArray *jobs, const GArray *rows,
                                  guint count)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        const TestList *list = job->has_tests ? history_results(history, job)->list : NULL;
        guint row = 0;
        while (list && row < count &&
               test_list_find(list, g_array_index(rows, TestRow, row).test) < 0)
            row++;
        if (list && row < count)
            g_ptr_array_add(kept, (gpointer)job);
    }
    g_ptr_array_sort(kept, compare_most_failed);
    return kept;
}

Data *tests_by_job_new(const Page *page, const GPtrArray *jobs, guint row_limit)
{
    const Findings *findings = page->site->findings;
    if (jobs->len < 2)
        return NULL;
    g_auto(Board) all = board_of_jobs(jobs);
    g_autoptr(GArray) rows = find_rows(findings, &all);
    if (!rows->len)
        return NULL;
    Data *grid = data_new_map(page->arena);
    Listing listing = put_listing(page, grid, "rows", rows->len, row_limit);
    g_autoptr(GPtrArray) tested = jobs_with_tests(findings->history, jobs, rows, listing.shown);
    if (tested->len < 2)
        return NULL;
    guint shown = MIN(tested->len, page_limit(page, JOB_COLUMNS));
    qsort(tested->pdata, shown, sizeof(gpointer), compare_series);
    g_auto(Board) board = board_of_jobs(tested);
    put_counted(grid, "more_jobs", tested->len - shown, "more job");
    g_ptr_array_set_size(tested, (gint)shown);
    put_job_columns(page, grid, tested);
    for (guint i = 0; i < listing.shown; i++) {
        const TestRow *own = &g_array_index(rows, TestRow, i);
        g_autofree guint8 *states = board_test_states(&board, findings, own->test, 1);
        Data *row = add_row(page, listing.items, own), *marks = data_list(row, "cells");
        for (guint k = 0; k < shown; k++)
            data_child(marks, NULL, link_state(page, states ? states[k] : STATE_ABSENT));
        ColumnTally tally = tally_column(&board, states, 0);
        data_integer(row, "failed", tally.failed);
        put_counted(row, "finished", tally.finished, "job");
    }
    return grid;
}

/* Those of the flake's own family of jobs. The caller frees them. */
static guint8 *family_states(const Findings *findings, const Board *board, const Flake *flake)
{
    guint8 *states = board_job_states(board, findings);
    for (guint row = 0; row < board->series->len; row++)
        if (g_strcmp0(((const Series *)board->series->pdata[row])->family, flake->family) != 0)
            memset(states + (gsize)row * board->runs->len, STATE_ABSENT, board->runs->len);
    return states;
}

Data *flake_marks_new(const Page *page, const Flake *flake, guint limit)
{
    const Findings *findings = page->site->findings;
    const Board *board = site_board(page->site, flake_last_job(flake)->run->workflow);
    if (!flake->branch->is_default)
        return NULL;
    g_autofree guint8 *states = flake->test == NO_TEST
                                    ? family_states(findings, board, flake)
                                    : board_test_states(board, findings, flake->test, 1);
    Data *data = data_new_map(page->arena), *marks = data_list(data, "marks");
    guint columns = board->runs->len, failed = 0;
    for (guint column = columns - MIN(columns, limit); column < columns; column++) {
        State state = tally_column(board, states, column).state;
        data_text(marks, NULL, state_key(state));
        failed += state >= STATE_RETRIED;
    }
    data_integer(data, "failed", failed);
    put_counted(data, "ran", marks->count, "run");
    return data;
}
