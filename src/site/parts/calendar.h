/* Run time, price and run duration by week and by month, for parts/calendar.html. */
#pragma once

#include "site/plan.h"

/* `first_day` and `last_day` of the window's runs. The last is null if it is the first. */
void put_window_dates(const Page *page, Data *data);

/* The same two of a period. */
void put_period_dates(Data *data, const SpendPeriod *period);

typedef void (*PutFigure)(Data *data, const char *key, double value);

/* For parts/week-bars.html, from a value for each of the calendar's weeks. With `is_sum`, a part of
 * a week is marked. NULL if there is nothing to compare. */
Data *week_chart_new(const Page *page, const double *values, PutFigure put, gboolean is_sum);

/* `weeks` and `months`, each null if there is nothing to compare. */
void put_calendar(const Page *page, Data *data);
