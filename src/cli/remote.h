/* What the commands that talk to a CI service share. */
#pragma once

#include "cli/command.h"
#include "remote/provider.h"

typedef struct {
    Invocation *invocation;
    const char *target; /* the one argument */
    const Provider *provider;
    char *url;
    int retries, wait, reserve, parallel;
    Api *api;
} Remote;

void remote_clear(Remote *remote);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remote, remote_clear)

/* invocation_parse, with the API's options and the argument OWNER/REPO or URL. */
gboolean remote_parse(Remote *remote, Invocation *invocation, const GOptionEntry *options,
                      GError **error);

/* Sets `remote->api`. This is the first request. */
gboolean remote_open(Remote *remote, GError **error);

/* Likewise, for a service that must be able to keep a history and a site. */
gboolean remote_open_host(Remote *remote, GError **error);

Shelf *remote_find_shelf(const Remote *remote, GError **error);
