/* What the commands that talk to GitHub share. */
#pragma once

#include "cli/command.h"
#include "github/api.h"

typedef struct {
    Invocation *invocation;
    const char *repository; /* the one argument */
    char *url;
    char *token;
    int retries, wait, reserve;
    Api *api;
} Remote;

void remote_clear(Remote *remote);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remote, remote_clear)

/* invocation_parse, with the API's options and the argument OWNER/REPO. */
gboolean remote_parse(Remote *remote, Invocation *invocation, const GOptionEntry *options,
                      GError **error);

/* Sets `remote->api`. This is the first request. */
gboolean remote_open(Remote *remote, GError **error);
