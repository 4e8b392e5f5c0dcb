/* What GitHub's files share. They look at errors, so `error` is never NULL. */
#pragma once

#include "remote/downloads.h"
#include "remote/provider.h"

#define RUN_PATH "/actions/runs/%" G_GINT64_FORMAT
#define ATTEMPT_PATH RUN_PATH "/attempts/%" G_GINT64_FORMAT

/* An attempt that is being gathered. */
typedef struct {
    gint64 run_id;
    gint64 number;
    double started_at;
    double next_started_at; /* NAN for the latest */
    const char *folder;
} RunAttempt;

/* runs.c */
gboolean github_walk(Fetch *fetch, GError **error);

/* attempts.c. `run` is as the list of runs describes it, which is by its latest attempt. */
gint64 github_latest_attempt(json_object *run);
gboolean github_fetch_attempt(Fetch *fetch, json_object *run, gint64 number, GError **error);

/* logs.c. `jobs` holds json_object. */
gboolean github_fetch_logs(Fetch *fetch, const RunAttempt *attempt, const GPtrArray *jobs,
                           GError **error);

/* artifacts.c */
gboolean github_fetch_artifacts(Fetch *fetch, const RunAttempt *attempt, GError **error);

/* pulls.c */
typedef struct {
    ApiPager pager;       /* of the closed ones, newest first */
    double reached;       /* the oldest update seen */
    json_object *answers; /* the lists that were asked for to number a run, by path */
} PullList;

PullList pull_list_new(const Fetch *fetch);
void pull_list_clear(PullList *list);

/* Fetches the merged pull requests that disable tests, until the list is past `moment`. */
gboolean github_fetch_pulls(Fetch *fetch, PullList *list, double moment, GError **error);

/* Fills in the `pull_requests` of a pull request's run, which GitHub leaves empty for a fork and
 * once the pull request is closed. */
gboolean github_number_run(Fetch *fetch, PullList *list, json_object *run, GError **error);

/* release.c */
Shelf *github_find_release(Api *api, GError **error);

/* tag.c: makes the release's tag, or moves it, so that it names a commit that no branch holds. */
gboolean github_place_tag(Api *api, GError **error);

/* pages.c */
gboolean github_check_site(Api *api, Store *history, const Settings *settings, GError **error);
