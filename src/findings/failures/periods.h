/* What breakages and incidents share. */
#pragma once

#include "findings/failures/list.h"

/* The page of the commits between two runs, or NULL. `before` may be NULL. The caller frees it. */
char *runs_compare_url(const Run *before, const Run *after);

/* Sets the compare link, where the commits and the project's page are known. It goes to `text`. */
void period_link(Period *period, GStringChunk *text);

/* Open ones first, then the newest. */
int period_compare(const Period *a, const Period *b);

/* Puts an array of Series in the history's order, and drops repeats and those among `others`. */
void series_tidy(GPtrArray *series, const GPtrArray *others);

/* What sets the `failing` series apart from the `spared` ones. */
Scope series_scope(const GPtrArray *failing, const GPtrArray *spared);
