/* Fetches one build, or each cell of a matrix build. Its jobs.json lists the cells, and is empty
 * for any other build, whose run.json describes its one job. */
#include "base/pattern.h"
#include "base/text.h"
#include "remote/jenkins/parts.h"

/* Fields are named, which keeps out a build's parameters and environment. */
#define BUILD_TREE \
    "_class,number,url,result,building,timestamp,duration,builtOn,artifacts[relativePath]," \
    "actions[causes[shortDescription,userId],lastBuiltRevision[SHA1,branch[name]]," \
    "queuingDurationMillis,failCount,skipCount,totalCount]"
#define SUITES_TREE \
    "failCount,suites[cases[className,name,status,skipped,duration,errorDetails," \
    "errorStackTrace,skippedMessage]]"
/* A Maven job has a report for each of its modules. */
#define TESTS_TREE "_class," SUITES_TREE ",childReports[result[" SUITES_TREE "]]"

char *jenkins_query(const char *path, const char *tree)
{
    g_autofree char *escaped = g_uri_escape_string(tree, ",", FALSE);
    return g_strconcat(path, "/api/json?tree=", escaped, NULL);
}

static gboolean has_tests(json_object *build)
{
    json_object *actions = json_get(build, "actions");
    for (gsize i = 0; i < json_count(actions); i++)
        if (json_has(json_item(actions, i), "totalCount"))
            return TRUE;
    return FALSE;
}

static gboolean is_report(const FetchOptions *options, json_object *build, const char *name)
{
    if (!download_is_wanted(options, name))
        return FALSE;
    /* Each file costs a request, and Jenkins' own report has the same tests. */
    return options->artifacts ||
           (!has_tests(build) && FIND("\\.(?:xml|json|trx|tap|zip)\\z", name, NULL));
}

/* Gives NULL for a path that leads out of the build's artifacts. */
static char *artifact_file(const char *folder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (g_strv_contains((const char *const *)parts, ".."))
        return NULL;
    GString *file = g_string_append(g_string_new(folder), "/archive-artifacts");
    for (char **part = parts; *part; part++) {
        g_autofree char *safe = folder_safe_name(*part);
        g_string_append_printf(file, "/%s", safe);
    }
    return g_string_free(file, FALSE);
}

static gboolean fetch_artifacts(const Fetch *fetch, json_object *build, const char *path,
                                const char *folder, GError **error)
{
    json_object *artifacts = json_get(build, "artifacts");
    for (gsize i = 0; i < json_count(artifacts); i++) {
        const char *name = json_string(json_item(artifacts, i), "relativePath");
        g_autofree char *file =
            is_report(fetch->options, build, name) ? artifact_file(folder, name) : NULL;
        if (!file)
            continue;
        g_autofree char *escaped = g_uri_escape_string(name, "/", FALSE);
        g_autofree char *address = g_strconcat(path, "/artifact/", escaped, NULL);
        if (!download_artifact(fetch, address, file, name, 0, error) && !api_forgive_gone(error) &&
            !api_forgive(error, API_DENIED))
            return FALSE;
    }
    return TRUE;
}

static gboolean fetch_files(const Fetch *fetch, json_object *build, const char *path,
                            const char *folder, GError **error)
{
    g_autofree char *log_path = g_strconcat(path, "/consoleText", NULL);
    g_autofree char *log = g_build_filename(folder, LOG_FILE, NULL);
    g_autofree char *report = g_strconcat(path, "/testReport", NULL);
    g_autofree char *tests_path = jenkins_query(report, TESTS_TREE);
    g_autofree char *tests = g_build_filename(folder, "tests.json.gz", NULL);
    return download_log(fetch, log_path, log, error) &&
           (!has_tests(build) || download_compressed(fetch, tests_path, tests, error) ||
            api_forgive_gone(error)) &&
           fetch_artifacts(fetch, build, path, folder, error);
}

/* A cell's address ends in "/AXIS=VALUE,.../NUMBER/", and nothing else names it. */
static char *name_of_cell(json_object *cell)
{
    Match match;
    const char *url = json_string(cell, "url");
    return url && FIND("/([^/?#]*(?:=|%3D)[^/?#]*)/\\d+/?\\z", url, &match)
               ? span_dup(match.groups[1])
               : NULL;
}

static gboolean fetch_cell(const Fetch *fetch, json_object *cell, const char *job_path,
                           const char *folder, GError **error)
{
    g_autofree char *name = name_of_cell(cell);
    if (!name)
        return TRUE;
    g_autofree char *plain = g_uri_unescape_string(name, NULL);
    g_autofree char *safe = folder_safe_name(plain ? plain : name);
    g_autofree char *own_folder = g_build_filename(folder, safe, NULL);
    g_autofree char *path =
        g_strdup_printf("%s/%s/%" G_GINT64_FORMAT, job_path, name, json_integer(cell, "number"));
    return fetch_files(fetch, cell, path, own_folder, error);
}

/* Only a pipeline has them, and only with the Pipeline REST API plugin. */
static gboolean add_stages(const Fetch *fetch, json_object *build, const char *path, GError **error)
{
    const char *class = json_string(build, "_class");
    if (!class || !g_str_has_suffix(class, "WorkflowRun"))
        return TRUE;
    g_autofree char *query = g_strconcat(path, "/wfapi/describe", NULL);
    g_autoptr(json_object) view = api_get(fetch->api, query, error);
    json_set(build, "stages", json_clone(json_get(view, "stages")));
    return view || api_forgive_gone(error);
}

gboolean jenkins_fetch_build(Fetch *fetch, json_object *job, gint64 number, GError **error)
{
    const char *job_path = json_string(job, "path") ? json_string(job, "path") : "";
    g_autofree char *path = g_strdup_printf("%s/%" G_GINT64_FORMAT, job_path, number);
    g_autofree char *query = jenkins_query(path, BUILD_TREE ",runs[" BUILD_TREE "]");
    g_autoptr(json_object) build = api_get(fetch->api, query, error);
    if (!build)
        return FALSE;
    json_set(build, "private", json_clone(json_get(job, "private")));
    json_set(build, "multibranch", json_clone(json_get(job, "multibranch")));
    /* The list also holds the last build of each cell that this one left out. */
    g_autoptr(json_object) cells = json_object_new_array();
    json_object *runs = json_get(build, "runs");
    gboolean is_matrix = runs != NULL;
    for (gsize i = 0; i < json_count(runs); i++)
        if (json_integer(json_item(runs, i), "number") == number)
            json_object_array_add(cells, json_object_get(json_item(runs, i)));
    if (is_matrix)
        json_set(build, "runs", json_object_new_array());

    Slot slot = {json_string(job, "fullName"), number, 0};
    if (!folder_announce(fetch->folder, slot, build, error))
        return FALSE;
    if (json_true(build, "building")) {
        g_atomic_int_inc(&fetch->counts->running);
        return TRUE;
    }
    g_autofree char *folder = folder_staging(fetch->folder, slot);
    for (gsize i = 0; i < json_count(cells); i++)
        if (!fetch_cell(fetch, json_item(cells, i), job_path, folder, error))
            return FALSE;
    if ((!is_matrix && !fetch_files(fetch, build, path, folder, error)) ||
        !add_stages(fetch, build, path, error) ||
        !folder_finish(fetch->folder, slot, build, cells, error))
        return FALSE;
    g_atomic_int_inc(&fetch->counts->fetched);
    return TRUE;
}
