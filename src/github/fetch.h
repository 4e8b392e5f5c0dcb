/* Archiving a repository's GitHub Actions runs into a logs folder, which folder.h describes. */
#pragma once

#include "github/api.h"
#include "model/settings.h"
#include "store/store.h"

typedef struct {
    const Settings *settings;
    const char *logs;
    double since;          /* NAN for all that GitHub has */
    const char *branch;    /* or NULL */
    GStrv workflows;       /* names or file names; NULL for all */
    GStrv skip_workflows;  /* likewise; NULL for none */
    GStrv artifacts;       /* patterns for their names; NULL for those that suggest test reports */
    gint64 artifact_limit; /* in bytes; 0 leaves all artifacts out */
    gboolean no_logs;
} FetchOptions;

typedef struct {
    guint fetched; /* these four count attempts */
    guint held;
    guint running;
    guint failed;
    guint logs_gone;
    guint pulls;
} FetchCounts;

/* Fetches what neither the folder nor `history`, which may be NULL, holds, newest first. An attempt
 * that the API fails to give is named, counted and left for the next fetch. `counts` holds even
 * after an error, such as API_LIMITED. */
gboolean fetch_repository(Api *api, const FetchOptions *options, Store *history,
                          FetchCounts *counts, GError **error);
