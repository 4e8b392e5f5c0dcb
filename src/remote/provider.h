/* A CI service, as the commands use it. These functions look at errors, so `error` is never NULL.
 */
#pragma once

#include "remote/fetch.h"
#include "remote/shelf.h"

typedef struct {
    const char *name; /* for --service */
    /* Looks up the project that the user named. */
    Api *(*open)(const ApiOptions *options, const char *target, GError **error);
    FetchWalk walk;

    /* The rest is NULL for a service that hosts no site. */
    /* Fails where there are signs of a history but no copy of it. */
    Shelf *(*find_shelf)(Api *api, GError **error);
    /* Whether only the project's members can read the shelf. */
    gboolean (*shelf_is_private)(const Api *api);
    /* Fails with ERROR_GATE if the site must not be published. */
    gboolean (*check_site)(Api *api, Store *history, const Settings *settings, GError **error);
} Provider;

extern const Provider github_provider, gitlab_provider, jenkins_provider;

/* By `name`, or else by the form of `target` alone: asking the server would show it a token that
 * may be another service's. NULL if no provider has that name. */
const Provider *provider_find(const char *name, const char *target);
