#include "site/parts/board.h"

#include "findings/findings.h"
#include "outcomes/run.h"
#include "store/history.h"

#include <string.h>

/* Every test is looked up in every cell, so a very wide workflow gets fewer runs. */
enum { CELL_LIMIT = 16000 };

void board_clear(Board *board)
{
    g_ptr_array_unref(board->runs);
    g_ptr_array_unref(board->series);
    g_free(board->cells);
}

static void board_free(gpointer board)
{
    board_clear(board);
    g_free(board);
}

/* Marks in `rows` the series of all the run's attempts, and says how many of them were unmarked. */
static guint mark_series(const Run *last, guint *rows)
{
    guint count = 0;
    for (const Run *run = last->first_attempt; run; run = run->next_attempt) {
        for (guint i = 0; i < run->jobs->len; i++) {
            guint *row = &rows[((const Job *)run->jobs->pdata[i])->series->index];
            count += *row == 0;
            *row = 1;
        }
    }
    return count;
}

static void choose_runs(Board *board, guint *rows)
{
    const GPtrArray *runs = board->workflow->runs;
    gsize series = 0;
    for (guint i = runs->len;
         i-- > 0 && board->runs->len < BOARD_COLUMNS && series * board->runs->len < CELL_LIMIT;) {
        Run *run = runs->pdata[i];
        if (run->next_attempt || !(run->on_default_branch || board->any_branch))
            continue;
        g_ptr_array_insert(board->runs, 0, run);
        series += mark_series(run, rows);
    }
}

/* Turns the marks in `rows`, which goes by Series.index, into row numbers from 1. */
static void number_rows(Board *board, guint *rows)
{
    for (guint i = 0; i < board->workflow->series->len; i++) {
        Series *series = board->workflow->series->pdata[i];
        if (rows[series->index]) {
            g_ptr_array_add(board->series, series);
            rows[series->index] = board->series->len;
        }
    }
}

static void fill_column(Board *board, guint column, const guint *rows)
{
    const Run *last = board->runs->pdata[column];
    BoardCell *cells = board->cells + column;
    gsize stride = board->runs->len;
    g_autoptr(GPtrArray) latest = run_latest_jobs(last);
    for (guint i = 0; i < latest->len; i++) {
        const Job *job = latest->pdata[i];
        cells[(rows[job->series->index] - 1) * stride].job = job;
        board->has_tests |= job->has_tests;
    }
    for (const Run *run = last->first_attempt; run != last; run = run->next_attempt) {
        for (guint i = 0; i < run->jobs->len; i++) {
            const Job *job = run->jobs->pdata[i];
            BoardCell *cell = &cells[(rows[job->series->index] - 1) * stride];
            if (job != cell->job && !cell->failed_attempt && job_verdict(job) == VERDICT_FAIL)
                cell->failed_attempt = job;
        }
    }
}

GPtrArray *boards_new(const History *history)
{
    GPtrArray *boards = g_ptr_array_new_with_free_func(board_free);
    g_autofree guint *rows = g_new0(guint, history->series->len + 1);
    for (guint i = 0; i < history->workflows->len; i++) {
        Board *board = g_new(Board, 1);
        *board = (Board){history->workflows->pdata[i], FALSE, g_ptr_array_new(), g_ptr_array_new()};
        choose_runs(board, rows);
        board->any_branch = board->runs->len == 0;
        if (board->any_branch)
            choose_runs(board, rows);
        number_rows(board, rows);
        board->cells = g_new0(BoardCell, board_size(board) + 1);
        for (guint column = 0; column < board->runs->len; column++)
            fill_column(board, column, rows);
        g_ptr_array_add(boards, board);
    }
    return boards;
}

guint8 *board_job_states(const Board *board, const Findings *findings)
{
    guint8 *states = g_malloc0(board_size(board) + 1);
    for (gsize i = 0; i < board_size(board); i++) {
        const BoardCell *cell = &board->cells[i];
        State state = cell->job ? state_of_job(cell->job) : STATE_ABSENT;
        if (state == STATE_PASSED && cell->failed_attempt)
            state = STATE_RETRIED;
        else if (state == STATE_FAILED && findings_outage(findings, cell->job))
            state = STATE_OUTAGE;
        states[i] = (guint8)state;
    }
    return states;
}

guint test_list_position(const TestList *list, guint32 test)
{
    guint low = 0, high = list->count;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (list->tests[middle] < test)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first outcome at `position` or later. */
static const Outcome *outcome_from(const JobResults *results, guint position)
{
    guint low = 0, high = results->outcome_count;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (results->outcomes[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return results->outcomes + low;
}

static State state_of_outcome(const Findings *findings, const Job *job, const Outcome *outcome)
{
    switch (result_verdict(outcome->status)) {
    case VERDICT_PASS:
        return outcome->retries ? STATE_RETRIED : STATE_PASSED;
    case VERDICT_SKIP:
        return outcome->status == RESULT_XFAIL ? STATE_EXPECTED_FAILURE : STATE_SKIPPED;
    default: {
        const Failure *failure = failure_list_find(findings->list, job, outcome->test);
        if (failure && failure->outage)
            return STATE_OUTAGE;
        return outcome->status == RESULT_TIMEOUT ? STATE_TIMED_OUT : STATE_FAILED;
    }
    }
}

/* Tests from `first` to before `end`, and where those begin in a job's list. */
typedef struct {
    guint32 first, end;
    const TestList *list;
    guint start;
} TestRange;

/* Adds the job's results to one cell of each test, which lie `stride` apart. */
static void read_states(const Findings *findings, const Job *job, const TestRange *range,
                        gboolean is_retry, guint8 *cell, gsize stride)
{
    const JobResults *results = history_results(findings->history, job);
    const guint32 *tests = results->list->tests;
    const Outcome *outcome = outcome_from(results, range->start);
    const Outcome *last = results->outcomes + results->outcome_count;
    State state = STATE_ABSENT;
    for (guint at = range->start; at < results->list->count && tests[at] < range->end; at++) {
        gboolean has_outcome = outcome != last && outcome->position == at;
        State own = has_outcome ? state_of_outcome(findings, job, outcome++) : STATE_PASSED;
        state = MAX(state, own);
        if (at + 1 < results->list->count && tests[at + 1] == tests[at])
            continue;
        guint8 *slot = &cell[(tests[at] - range->first) * stride];
        if (is_retry)
            state =
                state == STATE_PASSED && *slot > STATE_PASSED ? STATE_RETRIED : MAX(*slot, state);
        *slot = (guint8)state;
        state = STATE_ABSENT;
    }
}

/* It names only its failures, or it left no report and the service says that it passed. */
static gboolean is_telling_by_silence(const Job *job)
{
    return job->has_tests ? job->has_unnamed && job->failures_named
                          : job->vouched && job_verdict(job) == VERDICT_PASS;
}

/* Where other jobs of the series name a test, the silence of such a job is news too. */
static void mark_unnamed(const Board *board, guint row, guint count, guint8 *states)
{
    guint columns = board->runs->len;
    const BoardCell *cells = board->cells + (gsize)row * columns;
    guint64 silent = 0;
    G_STATIC_ASSERT(BOARD_COLUMNS <= 64);
    for (guint i = 0; i < columns; i++)
        if (cells[i].job && is_telling_by_silence(cells[i].job))
            silent |= G_GUINT64_CONSTANT(1) << i;
    for (guint test = 0; silent && test < count; test++) {
        guint8 *line = states + test * board_size(board) + (gsize)row * columns;
        gboolean named = FALSE;
        for (guint i = 0; i < columns; i++)
            named |= line[i] != STATE_ABSENT;
        for (guint i = 0; named && i < columns; i++)
            if (line[i] == STATE_ABSENT && silent >> i & 1)
                line[i] = STATE_UNNAMED;
    }
}

guint8 *board_test_states(const Board *board, const Findings *findings, guint32 first, guint count)
{
    gsize size = board->has_tests ? board_size(board) : 0;
    guint8 *states = NULL;
    TestRange range = {first, first + count};
    for (gsize i = 0; i < size; i++) {
        const Job *jobs[] = {board->cells[i].failed_attempt, board->cells[i].job};
        for (gsize k = 0; k < G_N_ELEMENTS(jobs); k++) {
            if (!jobs[k] || !jobs[k]->has_tests)
                continue;
            const TestList *list = history_results(findings->history, jobs[k])->list;
            if (!range.list || list != range.list)
                range.start = test_list_position(list, first);
            range.list = list;
            if (range.start == list->count || list->tests[range.start] >= range.end)
                continue;
            states = states ? states : g_malloc0_n(count, size);
            read_states(findings, jobs[k], &range, k > 0 && jobs[0], states + i, size);
        }
    }
    for (guint row = 0; states && row < board->series->len; row++)
        mark_unnamed(board, row, count, states);
    return states;
}

gsize states_stretch_end(const guint8 *states, gsize start, gsize count)
{
    gsize end = start + 1;
    /* Most stretches are long, so this goes a word at a time while it can. */
    while (end + sizeof(guint64) <= count &&
           memcmp(states + end - 1, states + end, sizeof(guint64)) == 0)
        end += sizeof(guint64);
    while (end < count && states[end] == states[start])
        end++;
    return end;
}

void states_count(const guint8 *states, gsize count, guint counts[STATE_COUNT])
{
    for (gsize i = 0, end; i < count; i = end) {
        end = states_stretch_end(states, i, count);
        counts[states[i]] += (guint)(end - i);
    }
}
