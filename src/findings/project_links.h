/* Addresses on the service that hosts a project. */
#pragma once

#include "base/text.h"
#include "model/history.h"

static inline gboolean project_is_on_gitlab(const Project *project)
{
    const Run *newest = project->runs->len ? project->runs->pdata[project->runs->len - 1] : NULL;
    const char *run_url = newest ? newest->facts.url : NULL;
    return (run_url && strstr(run_url, "/-/")) ||
           (project->url && strstr(project->url, "://gitlab."));
}

/* The address of a page such as "commit" for `what`, which the caller frees; NULL if the project's
 * own is unknown. GitLab has "/-/" before the page, since its groups nest. */
static inline char *project_link(const Project *project, const char *page, const char *what)
{
    return project->url && text_is_web_url(project->url)
               ? g_strconcat(project->url, project_is_on_gitlab(project) ? "/-/" : "/", page, "/",
                             what, NULL)
               : NULL;
}
