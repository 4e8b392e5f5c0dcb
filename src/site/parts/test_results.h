/* What tests did lately: their states and durations on every board. Neighbours in the history lie
 * next to each other in every job too, so tests are read in batches. */
#pragma once

#include "site/parts/board.h"

enum { TESTS_PER_BATCH = 500, MOST_TIMED_RUNS = 30 };

/* A test's milliseconds in one row of a board, over the board's last `run_count` runs. */
typedef struct {
    const Board *board;
    guint row, run_count;
    guint32 median, longest;
    guint32 by_run[MOST_TIMED_RUNS]; /* DURATION_UNKNOWN where it did not run */
} RowDurations;

/* `latest` and the durations leave out jobs that were retired. */
typedef struct {
    guint passed, failed, skipped; /* executions; a pass on retry counts as a failure */
    guint run_count;               /* of the boards that name it */
    guint outages;                 /* how many of those that failed did so in one */
    State latest;                  /* the worst of the jobs' last results */
    double fastest, slowest;       /* the jobs' medians in seconds, or NAN */
} TestSummary;

typedef struct {
    guint32 first;
    guint count;
    GPtrArray *states;    /* by board: what board_test_states gives */
    GPtrArray *durations; /* by test: an array of RowDurations, slowest first */
    TestSummary *summaries;
} TestBatch;

struct TestResults *test_results_new(const Site *site);
void test_results_free(struct TestResults *results);

/* Any thread may call these. */
TestBatch *test_batch_new(const Site *site, guint32 first, guint count);
void test_batch_free(TestBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestBatch, test_batch_free)

/* The State in each cell of the board of the batch's test number `test`, or NULL. */
static inline const guint8 *test_batch_states(const TestBatch *batch, const Board *board,
                                              guint test)
{
    const guint8 *states = batch->states->pdata[board->workflow->index];
    return states ? states + test * board_size(board) : NULL;
}

/* All tests: those that fail now, then the others, and last those that no job runs any more. */
const guint32 *tests_failing_first(const Site *site);

/* Reads the test's batch, unless that has been done. */
const TestSummary *test_summary(const Site *site, guint32 test);
