/* The lines in which pytest gives single tests' verdicts, and the state that they share with the
 * rest of its output. */
#pragma once

#include "readers/consoles/pytest_details.h"

typedef enum { PROGRESS, DETAILS, SUMMARY, OTHER_SECTION } Section;

typedef struct {
    Section section;
    PytestDetails *details;
    GString *suite; /* a buffer */
    GString *id;    /* of the test whose verdict may be on a later line */
    ResultMark current;
    const char *file;     /* whose progress marks these are */
    TestCounts marks;     /* stand in for the totals in a log that lacks them */
    TestCounts replaced;  /* outcomes that an error in the test's teardown has replaced */
    guint inner_sessions; /* within a test's captured output */
    gboolean verbose, interrupted, crashed;
} Pytest;

/* Opens the console, unless a session is going on. */
Pytest *pytest_open(Console *console);

/* Whether the last test that -v named has no verdict yet. */
gboolean pytest_is_running(Console *console);

/* A line before the first section. Where -q prints no start, it can open the console. */
gboolean pytest_read_progress(Console *console, const Line *line);

void pytest_read_summary_row(Console *console, const Line *line);
void pytest_read_duration(Console *console, const Line *line);
