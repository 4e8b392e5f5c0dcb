/* What fetching from any service shares. The main thread walks the service's list of runs and hands
 * each that is wanted to a pool of threads, which write the logs folder that folder.h describes.
 * These functions look at errors, so `error` is never NULL. */
#pragma once

#include "model/settings.h"
#include "remote/api.h"
#include "remote/folder.h"
#include "remote/json_edit.h"
#include "store/store.h"

typedef struct {
    const Settings *settings;
    const char *logs;
    double since;          /* NAN for all that the service has */
    const char *branch;    /* or NULL */
    const char *commit;    /* or NULL */
    int newest;            /* how many of the chosen runs to look at; 0 for all */
    GStrv workflows;       /* names or file names; NULL for all */
    GStrv skip_workflows;  /* likewise; NULL for none */
    GStrv artifacts;       /* patterns for their names; NULL for those that suggest test reports */
    gint64 artifact_limit; /* in bytes; 0 leaves all artifacts out */
    gboolean no_logs;
    int parallel;
} FetchOptions;

/* Threads change these atomically. */
typedef struct {
    gint fetched; /* these four count attempts */
    gint held;
    gint running;
    gint failed;
    gint logs_gone;
    gint artifacts_gone; /* attempts that have lost some */
    gint pulls;
} FetchCounts;

typedef struct Crew Crew;

typedef struct {
    Api *api;
    const FetchOptions *options;
    Folder *folder;
    FetchCounts *counts;
    double pruned_before; /* or NAN */
    double since;         /* the later of that and the option; or NAN */
    gint optional_denied; /* the token may not read something that a run can do without */

    /* These are the main thread's. */
    Store *history;       /* or NULL */
    gint64 listed, total; /* runs, for the progress bar; a total below `listed` is unknown */
    int chosen;
    Crew *crew;
} Fetch;

typedef gboolean (*FetchWalk)(Fetch *fetch, GError **error);

/* Fetches what neither the folder nor `history`, which may be NULL, holds. An attempt that the API
 * fails to give is named, counted and left for the next fetch. `counts` holds even after an error,
 * such as API_LIMITED. */
gboolean fetch_all(Api *api, FetchWalk walk, const FetchOptions *options, Store *history,
                   FetchCounts *counts, GError **error);

/* What the options choose a run by. */
typedef struct {
    const char *branch, *commit;
    const char *workflow[4]; /* the names that it goes by, some of which may be NULL */
} RunTraits;

/* Counts a run as listed, and tells whether the options choose it. */
gboolean fetch_chooses(Fetch *fetch, const RunTraits *run);
gboolean fetch_chooses_workflow(const Fetch *fetch, const RunTraits *run);

/* Whether no further run will be chosen. */
gboolean fetch_has_enough(const Fetch *fetch);

typedef gboolean (*FetchTask)(Fetch *fetch, json_object *run, gint64 number, GError **error);

/* Has `task` work on a copy of `run`, once a thread is free. `name` is for messages. It fails with
 * the error of an earlier task that ends the whole fetch. */
gboolean fetch_add(Fetch *fetch, const char *name, FetchTask task, json_object *run, gint64 number,
                   GError **error);
