#include "cli/choice.h"

#include "base/error.h"

const Project *choose_project(const History *history, const char *name, GError **error)
{
    const GPtrArray *projects = history->projects;
    if (!name && projects->len == 1)
        return projects->pdata[0];
    for (guint i = 0; name && i < projects->len; i++)
        if (g_strcmp0(((const Project *)projects->pdata[i])->name, name) == 0)
            return projects->pdata[i];
    if (name)
        error_fail(error, "the history has no project named \"%s\"", name);
    else if (projects->len)
        error_raise(error, ERROR_USAGE,
                    "the history has several projects; name one with --project");
    else
        error_fail(error, "the history has no runs; add some with cidash ingest");
    return NULL;
}
