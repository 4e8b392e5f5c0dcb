/* What Jenkins' files share. They look at errors, so `error` is never NULL. */
#pragma once

#include "remote/downloads.h"
#include "remote/provider.h"

/* "PATH/api/json?tree=TREE" */
char *jenkins_query(const char *path, const char *tree);

/* builds.c. `job` has the `path` that leads to it from the API's base, its `fullName`, whether it
 * is `private` and, for a branch of a multibranch project, `multibranch`. */
gboolean jenkins_fetch_build(Fetch *fetch, json_object *job, gint64 number, GError **error);
