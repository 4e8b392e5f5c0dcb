/* The runners that cidash knows, and which of them ran a test. */
#pragma once

#include "runners/runner.h"

/* For --help and for errors. */
#define RUNNER_NAMES \
    "ctest, gtest, lit, pytest, go, maven, gradle, jest, vitest, playwright, dotnet or nextest"

/* Fails as wrong usage, also for NULL. */
const TestRunner *runner_named(const char *name, GError **error);

/* For KnownTest.runners_seen. */
guint runners_that_write(const char *format);

/* NULL where the evidence fits none, or several. */
const TestRunner *runner_infer(const KnownTest *test);

/* Whether the test is, or for all one knows may be, one of this runner's. */
gboolean runner_may_run(const TestRunner *runner, const KnownTest *test);

/* Whether the history's name for it may differ from the runner's own. */
gboolean runner_may_rename(const TestRunner *runner, const KnownTest *test);

/* The runner's `identify`, for a name that the history holds as the runner has it. */
char *runner_identify(const TestRunner *runner, const KnownTest *test, const char **doubt);

/* Whether that gives an id. */
gboolean runner_can_select(const TestRunner *runner, const KnownTest *test);

/* The most bytes that a filter may have. */
gsize runner_filter_limit(const TestRunner *runner);
