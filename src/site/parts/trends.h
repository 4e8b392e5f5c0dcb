/* Timing changes, limits, costs and disabled tests, as the pages that share them show them. */
#pragma once

#include "site/plan.h"

/* These put listings of the array's TimingChange, LimitWarning and DisabledTest. */
void put_changes(const Page *page, Data *data, const char *key, const GPtrArray *changes,
                 guint limit);
void put_limit_warnings(const Page *page, Data *data, const Series *series, guint limit);
Data *disabled_new(const Page *page, const DisabledTest *disabled);

/* `where` and `axes`. */
void put_reach(const Page *page, Data *data, const Reach *reach);

/* The current changes for the worse, or for the better, with no step that only repeats its job's.
 * The caller frees the array. */
GPtrArray *changes_that_matter(const Trends *trends, gboolean slower);

/* Figures: minutes, price, wasted, wasted_share, queue_median, queue_p90 and job_count. */
void put_cost(Data *data, const Cost *cost);
void put_price(Data *data, const char *key, double dollars);

/* Over all projects. Queue times are known only if there is one. */
Cost total_cost(const Trends *trends);
