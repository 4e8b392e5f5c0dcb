/* What a link into GitHub says of its project, run and job. */
#pragma once

#include "model/document.h"

typedef struct {
    const char *project;
    const char *project_url; /* NULL for a link into the API, or one without a host */
    const char *run_id;
    const char *job_id;
    gint64 attempt;
    gint64 pull_request;
} GithubUrl;

/* Reads links to runs, jobs, check runs and pull requests, on any host. `url` may be NULL. */
GithubUrl github_url_parse(Document *document, const char *url);

/* Fills what `run` lacks of its project, id and URL. */
void github_url_describe_run(Document *document, const GithubUrl *url, RunFacts *run);
