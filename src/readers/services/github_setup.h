/* What a GitHub job's log says of its runner and of what it checked out. */
#pragma once

#include "readers/services/log.h"

/* Starts as zeros. */
typedef struct {
    enum { GROUP_OTHER, GROUP_SYSTEM, GROUP_IMAGE } group;
    char system[80];    /* the operating system, which takes a line for each word */
    const char *image;  /* such as "ubuntu-24.04" */
    const char *origin; /* "OWNER/REPO/.github/workflows/FILE@REF" */
    gboolean reusable;  /* `origin` names the workflow that was called */
    gboolean declined;  /* the job's `if` was false */

    const char *syncing; /* the repository that checkout is at work on */
    enum { CHECKOUT_NONE, CHECKOUT_OWN, CHECKOUT_COMMIT_NEXT, CHECKOUT_DONE } checkout;
} GithubSetup;

/* A line before the first step, with its marker. */
void github_setup_header_line(GithubSetup *setup, Log *log, const char *text);

/* A line of an action's output, which may be checkout's. */
void github_setup_action_line(GithubSetup *setup, Log *log, const char *text);

void github_setup_finish(const GithubSetup *setup, Log *log);
