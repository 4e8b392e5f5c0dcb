/* Short forms of long names. A thing's own page always has its whole name. */
#pragma once

#include "site/plan.h"

/* "CI / unit (grpc)" for "CI / unit (grpc) / unit (grpc)", as GitHub names a called workflow's job.
 */
const char *job_short_name(Arena *arena, const char *name);

/* How many bytes all the names start with, up to a separator: 11 for "org.rocket.FuelTest" and
 * "org.rocket.FinTest". It leaves something of each name, and is 0 for fewer than two. */
gsize names_common_prefix(const char *const *names, guint count);

/* The test with its suite said once: {"kernel.timer", "start"} for the test "kernel.timer.start" of
 * that suite. A long start that nearly all the site's suites share is left out too. */
Test test_shortened(const Site *site, guint32 test);

/* As sentence_run, but "v4.4.0-8811" for "v4.4.0-8811-g8d2ad20b2713" and "2024-03-20 02:00" for
 * "2024-03-20T020003". A run keeps its whole name if the one next to it would get the same. */
const char *run_short_name(const Site *site, Arena *arena, const Run *run);

/* For Site.suite_prefix. */
const char *find_suite_prefix(Arena *arena, const History *history);
