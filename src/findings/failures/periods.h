/* What breakages, incidents and flakes share. */
#pragma once

#include "model/findings.h"

/* Sets the compare link, where the commits and the project's page are known. */
void period_link(Findings *findings, Period *period);

/* Open ones first, then the newest. */
int period_compare(const Period *a, const Period *b);

/* What sets the `failing` series apart from those `others` that passed during the period. */
Scope period_scope(const Findings *findings, const Period *period, guint32 test,
                   const GPtrArray *failing, const GPtrArray *others);

/* Orders an array of Failure, oldest first. The other two need that order. */
void failures_sort(GPtrArray *failures);
guint failures_run_count(const GPtrArray *failures);
GPtrArray *failures_series(const GPtrArray *failures); /* a new array, in the history's order */
