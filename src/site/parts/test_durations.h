/* A test's durations in each job, for parts/test-durations.html. */
#pragma once

#include "site/parts/test_results.h"

/* The tests of a batch have most of their bars and figures in common, which are made only once. */
typedef struct DurationParts DurationParts;

DurationParts *duration_parts_new(const Page *page);
void duration_parts_free(DurationParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DurationParts, duration_parts_free)

/* `durations`: a listing for each workflow, from an array of RowDurations. The first `charted` rows
 * have a bar for each run. */
void put_test_durations(DurationParts *parts, Data *data, const GArray *rows, guint charted);

/* `typical`: the figure "2 s", or "0.5 s to 40 s" where the jobs differ. It sorts by the slowest.
 */
void put_typical_duration(Data *data, const TestSummary *summary);
