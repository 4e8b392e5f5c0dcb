/* Gathers what the history tells of tests. All text belongs to the history. */
#pragma once

#include "runners/runner.h"

/* One test of a job. `message` may be NULL. */
KnownTest known_test_read(const History *history, const Job *job, guint32 test,
                          const char *message);

/* A new array of KnownTest, by index into History.tests, each from the last of `jobs` that names
 * it. Where none does, `job` is NULL. They have no messages. */
GArray *known_tests_read(const History *history, const GPtrArray *jobs);
