/* Finds a job or a folder on Jenkins, and walks its jobs and their lists of builds. Addresses are
 * made from names, since those that Jenkins gives may have another host. */
#include "base/error.h"
#include "base/text.h"
#include "remote/jenkins/parts.h"
#include "store/holding.h"

enum { PAGE = 100, MOST_PAGES = 10000, DEEPEST_FOLDER = 10 };

#define ITEM_TREE "_class,name,fullName,nextBuildNumber,jobs[name]"

static const Dialect dialect = {
    .name = "Jenkins",
    .token_variables = {"JENKINS_API_TOKEN"},
    .host_variables = {"JENKINS_URL"},
    .token_header = "Authorization: Basic ",
    .user_variable = "JENKINS_USER_ID",
};

static Api *open_item(const ApiOptions *options, const char *target, GError **error)
{
    g_autofree char *base = g_strndup(target, strcspn(target, "?#"));
    if (g_str_has_suffix(base, "/"))
        *strrchr(base, '/') = '\0';
    g_autoptr(Api) api = api_new(&dialect, options, base, error);
    g_autofree char *path = jenkins_query("", ITEM_TREE);
    if (!api || !api_look_up(api, path, "_class", error))
        return NULL;
    if (json_has(api_description(api), "jobs") || json_has(api_description(api), "nextBuildNumber"))
        return g_steal_pointer(&api);
    error_raise(error, ERROR_USAGE, "%s is neither a job nor a folder", base);
    return NULL;
}

/* Jenkins has no word for it, so a job is private if a visitor cannot read it. */
static gboolean is_private(const Fetch *fetch, const char *path)
{
    static const Dialect visitor = {"Jenkins"};
    if (!api_has_token(fetch->api))
        return FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(Api) api = api_new_beside(fetch->api, &visitor, api_base(fetch->api), &error);
    g_autofree char *query = jenkins_query(path, "name");
    api_set_hasty(api, TRUE);
    g_autoptr(json_object) seen = api_get(api, query, &error);
    return !json_has(seen, "name");
}

static gboolean is_multibranch(json_object *item)
{
    const char *class = json_string(item, "_class");
    return class && g_str_has_suffix(class, "MultiBranchProject");
}

/* A branch is a job whose name is the branch's, with "/" written as "%2F". */
static json_object *describe_job(json_object *item, const char *path, gboolean is_branch)
{
    json_object *job = JSON_PICK(item, "fullName");
    json_set_text(job, "path", path);
    const char *full = json_string(item, "fullName");
    const char *slash = full && is_branch ? strrchr(full, '/') : NULL;
    if (slash) {
        g_autofree char *project = g_strndup(full, (gsize)(slash - full));
        g_autofree char *branch = g_uri_unescape_string(slash + 1, NULL);
        json_set(job, "multibranch", json_object_new_object());
        json_set_text(json_get(job, "multibranch"), "project", project);
        json_set_text(json_get(job, "multibranch"), "branch", branch ? branch : slash + 1);
    }
    return job;
}

static gboolean take_build(Fetch *fetch, json_object *job, const RunTraits *traits, gint64 number,
                           GError **error)
{
    Slot slot = {json_string(job, "fullName"), number, 0};
    if (!fetch_chooses(fetch, traits))
        return TRUE;
    if (folder_has_attempt(fetch->folder, slot)) {
        fetch->counts->held++;
        return TRUE;
    }
    if (!json_has(job, "private"))
        json_set(job, "private",
                 json_object_new_boolean(
                     is_private(fetch, json_string(job, "path") ? json_string(job, "path") : "")));
    g_autofree char *name = g_strdup_printf("%s #%" G_GINT64_FORMAT, slot.workflow, number);
    return fetch_add(fetch, name, jenkins_fetch_build, job, number, error);
}

/* A new build shifts the ranges, so each page goes on below the lowest number seen. */
static gboolean take_builds(Fetch *fetch, json_object *job, const char *path,
                            const RunTraits *traits, GError **error)
{
    gint64 lowest = G_MAXINT64;
    for (int page = 0; page < MOST_PAGES && !fetch_has_enough(fetch); page++) {
        g_autofree char *tree = g_strdup_printf(
            "allBuilds[number,timestamp,duration,building]{%d,%d}", page * PAGE, (page + 1) * PAGE);
        g_autofree char *query = jenkins_query(path, tree);
        g_autoptr(json_object) answer = api_get(fetch->api, query, error);
        json_object *builds = json_get(answer, "allBuilds");
        fetch->total += (gint64)json_count(builds);
        gboolean has_recent = FALSE;
        for (gsize i = 0; i < json_count(builds); i++) {
            json_object *build = json_item(builds, i);
            gint64 number = json_integer(build, "number");
            double start = json_number(build, "timestamp") / 1000;
            if (start < fetch->pruned_before ||
                (start + json_number(build, "duration") / 1000 < fetch->since &&
                 !json_true(build, "building")))
                continue;
            has_recent = TRUE;
            if (number > 0 && number < lowest && !take_build(fetch, job, traits, number, error))
                return FALSE;
            lowest = MIN(lowest, number);
        }
        if (json_count(builds) < PAGE || !has_recent)
            return answer != NULL;
    }
    return TRUE;
}

static gboolean take_job(Fetch *fetch, json_object *item, const char *path, gboolean is_branch,
                         GError **error)
{
    g_autoptr(json_object) job = describe_job(item, path, is_branch);
    RunTraits traits = {json_string(job, "multibranch.branch"),
                        NULL,
                        {json_string(item, "fullName"), json_string(item, "name"),
                         json_string(job, "multibranch.project")}};
    return !traits.workflow[0] || !fetch_chooses_workflow(fetch, &traits) ||
           take_builds(fetch, job, path, &traits, error);
}

/* One job that Jenkins cannot list must not keep the others from being fetched. */
static gboolean get_past(Fetch *fetch, const char *path, GError **error)
{
    if (api_forgive_gone(error))
        return TRUE;
    if ((*error)->domain != API_ERROR || (*error)->code == API_LIMITED || !api_is_up(fetch->api))
        return FALSE;
    api_tell(fetch->api, NEWS_WARNING, "%s: %s", path, (*error)->message);
    g_atomic_int_inc(&fetch->counts->failed);
    g_clear_error(error);
    return TRUE;
}

static gboolean take_folder(Fetch *fetch, json_object *folder, const char *path, int depth,
                            GError **error)
{
    json_object *names = json_get(folder, "jobs");
    for (gsize i = 0; i < json_count(names) && depth < DEEPEST_FOLDER; i++) {
        const char *name = json_string(json_item(names, i), "name");
        if (!name)
            continue;
        g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
        g_autofree char *inner = g_strconcat(path, "/job/", escaped, NULL);
        g_autofree char *query = jenkins_query(inner, ITEM_TREE);
        g_autoptr(json_object) item = api_get(fetch->api, query, error);
        gboolean done = item && (json_has(item, "jobs")
                                     ? take_folder(fetch, item, inner, depth + 1, error)
                                     : take_job(fetch, item, inner, is_multibranch(folder), error));
        if (!done && !get_past(fetch, inner, error))
            return FALSE;
    }
    return TRUE;
}

/* So that a branch is the same whether its own address is given or its project's. */
static gboolean find_whether_branch(const Fetch *fetch, gboolean *is_branch, GError **error)
{
    const char *base = api_base(fetch->api), *last = g_strrstr(base, "/job/");
    const char *full = json_string(api_description(fetch->api), "fullName");
    if (!last || !full || !strchr(full, '/'))
        return TRUE;
    g_autofree char *outer = g_strndup(base, (gsize)(last - base));
    g_autofree char *query = jenkins_query("", "_class");
    g_autoptr(Api) api = api_new_beside(fetch->api, &dialect, outer, error);
    g_autoptr(json_object) parent = api ? api_get(api, query, error) : NULL;
    *is_branch = is_multibranch(parent);
    return parent != NULL;
}

/* A build has no id, so the history knows it by the folder that it was read from. */
static gboolean walk(Fetch *fetch, GError **error)
{
    g_auto(GStrv) paths = fetch->history ? store_sources_named(fetch->history, JOBS_FILE) : NULL;
    for (char **path = paths; path && *path; path++)
        folder_remember_unless_wanted(fetch->folder, *path);
    json_object *item = api_description(fetch->api);
    if (json_has(item, "jobs"))
        return take_folder(fetch, item, "", 0, error);
    gboolean is_branch = FALSE;
    return find_whether_branch(fetch, &is_branch, error) &&
           take_job(fetch, item, "", is_branch, error);
}

const Provider jenkins_provider = {"jenkins", open_item, walk};
