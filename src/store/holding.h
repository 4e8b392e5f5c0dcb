/* What a history holds or has dropped, for deciding what to download. */
#pragma once

#include "model/settings.h"
#include "store/store.h"

typedef enum {
    HOLDING_NOTHING,
    HOLDING_UNFINISHED, /* it was still running, or its jobs are missing */
    HOLDING_FINISHED,
    HOLDING_PRUNED,
} Holding;

Holding store_holding(Store *store, const char *project, const char *service_id, gint64 attempt);

/* When the service last changed the run, by what is held of it; NAN if that is unknown. */
double store_run_updated_at(Store *store, const char *project, const char *service_id);

/* The name of the project that a service gives this id; NULL if there is none. */
char *store_project_name(Store *store, gint64 project_id);

/* Runs that started before this moment were pruned. NAN if none were. */
double store_pruned_before(Store *store);

gboolean store_holds_pull(Store *store, const char *project, gint64 number);

/* A project of which the history holds a private run; NULL if there is none. */
char *store_private_project(Store *store);

/* The paths of the files called `name`, and of those among them that held no record. */
GStrv store_sources_named(Store *store, const char *name);
GStrv store_empty_sources(Store *store, const char *name);

/* The paths of the files of which these readers might make more than those that read them. */
GStrv store_outdated_sources(Store *store, const Settings *settings);

/* The paths of the files called `name` that these readers have found on disk. */
GStrv store_revisited_sources(Store *store, const Settings *settings, const char *name);
