/* What GitLab's files share. They look at errors, so `error` is never NULL. */
#pragma once

#include "remote/downloads.h"
#include "remote/provider.h"

#define PIPELINE_PATH "/pipelines/%" G_GINT64_FORMAT

static inline Slot gitlab_slot(json_object *run, gint64 attempt)
{
    return (Slot){json_string(run, "workflow"), json_integer(run, "id"), attempt};
}

/* The folder in which a job of the pipeline `run` gathers, by the job's `attempt`. */
static inline char *gitlab_staging(const Fetch *fetch, json_object *run, json_object *job)
{
    return folder_staging(fetch->folder, gitlab_slot(run, json_integer(job, "attempt")));
}

/* pipelines.c */
gboolean gitlab_walk(Fetch *fetch, GError **error);

/* Whether those outside the project may not read its jobs' logs. */
gboolean gitlab_hides_logs(const Api *api);

/* jobs.c. `listed` is an item of the list of pipelines, to which the walk has added `project` and
 * `workflow`. `is_new` tells that no version of it is held. */
gboolean gitlab_fetch_pipeline(Fetch *fetch, json_object *listed, gint64 is_new, GError **error);

/* tests.c: writes each job's part of the test report of `pipeline`, which is `run` or its child.
 * `jobs` are that pipeline's own, and may gain one for a group of parallel jobs. */
gboolean gitlab_fetch_tests(const Fetch *fetch, json_object *run, gint64 pipeline,
                            json_object *jobs, GError **error);

/* packages.c */
Shelf *gitlab_find_package(Api *api, GError **error);
