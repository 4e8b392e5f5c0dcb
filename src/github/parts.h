/* What the parts of a fetch share. They look at errors, so `error` is never NULL. */
#pragma once

#include "github/fetch.h"
#include "github/folder.h"

#define RUN_PATH "/actions/runs/%" G_GINT64_FORMAT
#define ATTEMPT_PATH RUN_PATH "/attempts/%" G_GINT64_FORMAT

typedef struct {
    Api *api;
    const FetchOptions *options;
    Store *history; /* or NULL */
    Folder *folder;
    FetchCounts *counts;
    double pruned_before; /* or NAN */
    double since;         /* the later of that and the option; or NAN */
    guint failures_in_a_row;
    gboolean annotations_denied;
} Fetch;

/* An attempt that is being gathered. */
typedef struct {
    gint64 run_id;
    gint64 number;
    double started_at;
    double next_started_at; /* NAN for the latest */
    const char *folder;
} Attempt;

/* attempts.c: every attempt of a run, as the list of runs describes it. */
gboolean fetch_run(Fetch *fetch, json_object *run, GError **error);

/* logs.c. `jobs` holds json_object. */
gboolean fetch_logs(Fetch *fetch, const Attempt *attempt, const GPtrArray *jobs, GError **error);

/* artifacts.c */
gboolean fetch_artifacts(Fetch *fetch, const Attempt *attempt, GError **error);

/* pulls.c: merged pull requests that disable tests, newest first. */
typedef struct {
    ApiPager pager;
    double reached; /* the oldest update seen */
} PullList;

PullList pull_list_new(const Fetch *fetch);

/* Goes on until the list is past `moment`. */
gboolean fetch_pulls(Fetch *fetch, PullList *list, double moment, GError **error);
