/* The chart of one figure in one cell, for parts/figure-chart.html and parts/figure-spark.html. Its
 * scale fits the values and need not start at zero, since a change of 2% must be seen. */
#pragma once

#include "model/figures.h"
#include "site/plan.h"

/* `shift`, such as "4.1% slower", and `tone`: the class failed, passed or plain. */
void put_tendency(Data *data, const Metric *label, double before, double after);

/* {line, band, levels, marks}, which are paths and places in a square of 1000. */
Data *figure_spark_new(const Page *page, const FigureTrack *track);

/* The same with more values, and with {ticks, dates, points}, whose places are percentages. */
Data *figure_chart_new(const Page *page, const FigureTrack *track);
