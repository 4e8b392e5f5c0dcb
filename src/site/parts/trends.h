/* Time limits, costs and disabled tests, as the pages that share them show them. */
#pragma once

#include "site/parts/timing.h"
#include "site/plan.h"

/* Of one series, or of all if it is NULL. */
void put_limit_warnings(const Page *page, Data *data, const Series *series, guint limit);
Data *disabled_new(const Page *page, const DisabledTest *disabled);

/* `where` and `axes`. */
void put_reach(const Page *page, Data *data, const Reach *reach);

void put_time_spent(Data *data, const char *key, double seconds);
/* Figures: job_count, run_time, minutes, billed and price. */
void put_spend(Data *data, const Spend *spend);
/* Those, and wasted, wasted_share, queue_median and queue_p90. */
void put_cost(Data *data, const Cost *cost);
/* Figures: recent, median and p90; the points of a `sparkline`, and a `trend` to sort them by. */
void put_durations(Data *data, const Durations *durations);
void put_price(Data *data, const char *key, double dollars);

/* Over all projects. Queue times are known only if there is one. */
Cost total_cost(const Trends *trends);
