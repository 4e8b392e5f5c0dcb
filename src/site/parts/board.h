/* A workflow's latest runs against its series: the frame of every grid. */
#pragma once

#include "site/parts/state.h"
#include "site/plan.h"

enum { BOARD_COLUMNS = 60 };

typedef struct {
    const Job *job;            /* the latest over the run's attempts; NULL if it had none */
    const Job *failed_attempt; /* an earlier one that failed */
} BoardCell;

typedef struct {
    const Workflow *workflow;
    gboolean any_branch; /* it never ran on the default branch, so the others stand in */
    GPtrArray *runs;     /* Run: last attempts, oldest first */
    GPtrArray *series;   /* Series: those with a job in these runs */
    BoardCell *cells;    /* row by row */
    gboolean has_tests;
} Board;

void board_clear(Board *board);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Board, board_clear)

/* A Board for each workflow, in the history's order. */
GPtrArray *boards_new(const History *history);

static inline const Board *site_board(const Site *site, const Workflow *workflow)
{
    return site->boards->pdata[workflow->index];
}

static inline gsize board_size(const Board *board)
{
    return (gsize)board->series->len * board->runs->len;
}

/* The State of each cell's job. The caller frees it. */
guint8 *board_job_states(const Board *board, const Findings *findings);

/* For each of `count` tests from `first`, its State in each cell. NULL if no cell names any of
 * them. The caller frees it. */
guint8 *board_test_states(const Board *board, const Findings *findings, guint32 first, guint count);

/* The first position in `list` of `test` or of any later test. */
guint test_list_position(const TestList *list, guint32 test);

/* How many of `count` cells have each state, added to `counts`. */
void states_count(const guint8 *states, gsize count, guint counts[STATE_COUNT]);

/* The first cell after `start` that has another state, or `count`. */
gsize states_stretch_end(const guint8 *states, gsize start, gsize count);
