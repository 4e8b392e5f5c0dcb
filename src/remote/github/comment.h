/* The one comment that cidash keeps on a pull request. */
#pragma once

#include "remote/api.h"

typedef struct {
    gint64 pull_request;
    const char *commit; /* that the text is about, or NULL; an older one's text is dropped */
    const char *author; /* the login that the token writes as */
    const char *text;   /* Markdown */
} Comment;

/* Writes it, in place of the earlier one. `error` is never NULL. */
gboolean github_put_comment(Api *api, const Comment *comment, GError **error);
