/* Figures and their changes, as several pages show them. */
#pragma once

#include "model/figures.h"
#include "site/plan.h"

/* {name, suite, href} */
Data *link_figure(const Page *page, const Figure *figure);

/* {figure, before, after, shift, tone, is_drift, since, until, reached, compare_url, where} */
Data *figure_change_new(const Page *page, const FigureChange *change);

/* A listing of the figures that have moved that way since the window began. Each is like a change,
 * with the levels of the whole way and the commits of its cause. */
void put_moved_figures(const Page *page, Data *data, const char *key, Tendency tendency,
                       guint limit, gboolean with_charts);

/* `regressions`, for the feed: an entry for each recent run in which figures stepped for the worse.
 */
void put_figure_regressions(const Page *page, Data *data, guint limit);
