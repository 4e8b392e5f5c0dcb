/* Time limits, costs and disabled tests, as the pages that share them show them. */
#pragma once

#include "site/parts/timing.h"
#include "site/plan.h"

/* Of one series, or of all if it is NULL. */
void put_limit_warnings(const Page *page, Data *data, const Series *series, guint limit);
Data *disabled_new(const Page *page, const DisabledTest *disabled);

/* `where` and `axes`. */
void put_reach(const Page *page, Data *data, const Reach *reach);

/* Figures: minutes, price, wasted, wasted_share, queue_median, queue_p90 and job_count. */
void put_cost(Data *data, const Cost *cost);
void put_price(Data *data, const char *key, double dollars);

/* Over all projects. Queue times are known only if there is one. */
Cost total_cost(const Trends *trends);
