/* Grids with a row for each test that failed, which show whether a row or a column is red. Tests
 * of one suite that failed in just the same jobs share the row of the first of them. */
#pragma once

#include "site/parts/board.h"

/* Against the board's runs, for parts/grid.html. NULL if no test failed in them. */
Data *tests_by_run_new(const Page *page, const Board *board, guint row_limit);

/* The same for the jobs of one series. */
Data *series_tests_by_run_new(const Page *page, const Series *series, guint row_limit);

/* Against the Job of one run, for parts/job-grid.html. NULL unless a test failed that several
 * of them ran. */
Data *tests_by_job_new(const Page *page, const GPtrArray *jobs, guint row_limit);

/* {marks, failed, ran}: how it fared in the last `limit` runs of its workflow, for
 * parts/marks.html. NULL on a named branch, which has no board. */
Data *flake_marks_new(const Page *page, const Flake *flake, guint limit);
