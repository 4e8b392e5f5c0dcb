/* Divides tests into shards of equal duration. Each function takes `timed`, an array of TimedTest,
 * and `known`, the KnownTest of the whole history, and returns a new array of `count` Shard. */
#pragma once

#include "runners/runner.h"
#include "runners/workload.h"

typedef struct {
    guint64 milliseconds;
    GArray *tests;    /* guint32, ascending */
    GPtrArray *files; /* borrowed; only from split_files */
    char *arguments;  /* only from split_for_runner */
} Shard;

/* With `by_file`, the tests of a file, or else of a suite, stay together. */
GArray *split_tests(const GArray *timed, const GArray *known, guint count, gboolean by_file);

/* Divides these files, folders or packages. One that holds no known test counts as a typical one,
 * and `unknown` gets their number. */
GArray *split_files(const GArray *timed, const GArray *known, guint count, char **files,
                    guint *unknown);

/* Each shard runs what its own ids match and no earlier shard's do, and the last one runs all the
 * rest. So any test runs exactly once, whatever the history knows of it. Fails where the filters
 * would be too long. */
GArray *split_for_runner(const GArray *timed, const GArray *known, guint count, gboolean by_file,
                         const TestRunner *runner, GError **error);
