/* Puts each claim into a run and an attempt. */
#pragma once

#include "placing/claim.h"

typedef struct {
    gint64 number;
    double started_at; /* as far as a description of the attempt says */
    GPtrArray *claims; /* Claim, the most trusted first */
} Attempt;

typedef struct {
    gint64 id; /* from its identity alone */
    const char *project;
    guint64 workflow; /* a key that the runs of one workflow share */
    RunLabel label;
    gint64 batch;        /* set where the command that brought its files is part of its identity */
    GPtrArray *attempts; /* Attempt, in order */
} PlacedRun;

/* `claims` holds Claim, whose addresses are complete. Returns PlacedRun. */
GPtrArray *runs_place(GArray *claims, const Settings *settings);

void attempt_free(gpointer attempt);

/* Whether a service listed all the jobs of the attempt. */
gboolean attempt_lists_jobs(const Attempt *attempt);

static inline Attempt *run_attempt(const PlacedRun *run, guint index)
{
    return run->attempts->pdata[index];
}
