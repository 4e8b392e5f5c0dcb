/* The jobs that fail now, and what they fail with. */
#pragma once

#include "model/branches.h"
#include "site/plan.h"

/* `common`, for parts/common.html: the tests that fail in most of the failed ones of these Job.
 * It is null unless the same tests fail in several of them, and in at least half. */
void put_common_failures(const Page *page, Data *data, const GPtrArray *jobs);

/* `loose_failures`: those of the array's Failure that belong to no open incident, with a row for
 * tests that fail alike; the newest first, and then the widest. */
void put_loose_failures(const Page *page, Data *data, const GPtrArray *open, guint limit);

/* `red_cells`, longest red first, with their `common` and `loose_failures`. A NULL `branch` is all
 * default ones. */
void put_red_cells(const Page *page, Data *data, const Branch *branch, guint limit);
