/* What the parts of trends_compute share. Each part adds one project's results, in any order. */
#pragma once

#include "base/order.h"
#include "findings/timeline/timeline.h"
#include "findings/trends/reach.h"
#include "model/settings.h"
#include "model/trends.h"

typedef struct {
    const History *history;
    const Findings *findings;
    const Settings *settings;
    const Project *project;
    const GPtrArray *lanes; /* Lane: those of the tests on the project's default branch */
    const Renames *renames;
    Trends *trends;
} TrendContext;

void trends_add_job_timing(const TrendContext *context);
void trends_add_test_timing(const TrendContext *context); /* after the jobs' */
void trends_add_disabled(const TrendContext *context);
void trends_add_unexpected_passes(const TrendContext *context);
void trends_add_vanished(const TrendContext *context); /* after the disabled ones */
void trends_add_cost(const TrendContext *context);

static inline SeriesFigures *trends_figures(const Trends *trends, const Series *series)
{
    return &g_array_index(trends->series, SeriesFigures, series->index);
}
