/* Jobs laid out over their axes, a table for each family, for parts/matrix.html. */
#pragma once

#include "site/parts/state.h"
#include "site/plan.h"

typedef struct {
    const Job *job;
    const char *href;
    const char *note;    /* under its status; may be NULL */
    double failure_rate; /* NAN if unknown */
    gboolean is_old;     /* the latest run lacks it, so `job` is of an earlier one */
    gboolean is_missing; /* and it nearly always reports */
} Tile;

/* Puts `matrix`, which is null if there are no tiles. */
void put_matrix(const Page *page, Data *data, const GArray *tiles);
