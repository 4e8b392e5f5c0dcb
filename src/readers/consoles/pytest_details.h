/* The reports under pytest's "FAILURES" and "ERRORS". Their headings name no file, so they are
 * matched to the failed tests once the session is over. */
#pragma once

#include "readers/consoles/console.h"

typedef struct PytestDetails PytestDetails;

PytestDetails *pytest_details_new(Console *console);
void pytest_details_free(PytestDetails *details);

/* A test that failed, or had an error, under this node id. */
void pytest_details_expect(PytestDetails *details, Span id, const Result *result);

/* An "F" or "E" in the progress of `file`, which is text of the document or NULL. */
void pytest_details_expect_mark(PytestDetails *details, char mark, const char *file);

/* "test_div", "ERROR at setup of TestDb.test_query" or "ERROR collecting FILE" */
void pytest_details_begin(PytestDetails *details, Span heading);
void pytest_details_line(PytestDetails *details, const Line *line);
void pytest_details_end(PytestDetails *details);
guint pytest_details_count(const PytestDetails *details);

/* Gives the invocation's failures their messages, and adds those that only a heading names. Returns
 * the outcomes that the totals hold although an error in the same test's teardown replaces them. */
TestCounts pytest_details_apply(PytestDetails *details);
