/* Puts each claim into a run and an attempt. docs/inputs.md gives the rules. */
#pragma once

#include "archive/claim.h"

typedef struct {
    gint64 number;
    double started_at; /* as far as a description of the attempt says */
    GPtrArray *claims; /* Claim, the most trusted first */
} Attempt;

typedef struct {
    gint64 id; /* from its identity alone */
    const char *project;
    RunLabel label;
    gint64 batch;        /* set for a run of files that nothing placed */
    GPtrArray *attempts; /* Attempt, in order */
} PlacedRun;

/* `claims` holds Claim, and gets their depths. Returns PlacedRun. */
GPtrArray *place_runs(GArray *claims);
