/* Keeps the history in the project's package registry: a generic package with a version for each
 * copy. A cache would not last on shared runners, and artifacts expire. */
#include "base/error.h"
#include "remote/gitlab/parts.h"

/* A job's own token may write packages, so GITLAB_TOKEN need not be able to write anything. */
static const Dialect job_dialect = {
    .name = "GitLab",
    .token_variables = {"CI_JOB_TOKEN"},
    .host_variables = {"CI_SERVER_URL"},
    .token_header = "JOB-TOKEN: ",
    .limit_header = "ratelimit-",
};

typedef struct {
    Shelf shelf;
    Api *as_job; /* NULL outside a job of this project */
} Package;

static Api *writer_of(Shelf *shelf)
{
    return ((Package *)shelf)->as_job ? ((Package *)shelf)->as_job : shelf->api;
}

static char *file_path(gint64 number)
{
    g_autofree char *name = copy_name(number);
    return g_strdup_printf("/packages/generic/" SHELF_NAME "/%" G_GINT64_FORMAT ".0.0/%s", number,
                           name);
}

static gboolean list_copies(Shelf *shelf, GError **error)
{
    g_autoptr(json_object) packages =
        api_list(shelf->api, "/packages?package_type=generic&package_name=" SHELF_NAME, "", error);
    g_array_set_size(shelf->copies, 0);
    for (gsize i = 0; i < json_count(packages); i++) {
        json_object *package = json_item(packages, i);
        const char *version = json_string(package, "version");
        Copy copy = {json_integer(package, "id"), version ? g_ascii_strtoll(version, NULL, 10) : 0,
                     .whole = json_is(package, "status", "default")};
        /* The filter also matches longer names. */
        if (json_is(package, "name", SHELF_NAME) && copy.number > 0 && copy.number < G_MAXINT)
            g_array_append_val(shelf->copies, copy);
    }
    return packages != NULL;
}

static gboolean download(Shelf *shelf, const Copy *copy, FILE *file, GError **error)
{
    g_autofree char *path = file_path(copy->number);
    return api_transfer(shelf->api, path, &(HttpRequest){.download = file}, error);
}

/* An upload can fail after it has arrived, so the list tells whether to try again. */
static gboolean add_copy(Shelf *shelf, gint64 number, FILE *file, GError **error)
{
    g_autofree char *path = file_path(number);
    g_autofree char *url = g_strconcat(api_base(shelf->api), path, NULL);
    for (int faults = 1;; faults++) {
        g_autoptr(GError) failure = NULL;
        api_upload(writer_of(shelf), "PUT", url, file, &failure);
        if (!list_copies(shelf, error))
            return FALSE;
        if (shelf_newest(shelf) && shelf_newest(shelf)->number == number)
            return TRUE;
        if (!g_error_matches(failure, API_ERROR, API_UNAVAILABLE) ||
            !api_back_off(shelf->api, faults))
            return error_fail(error, "cannot upload the package: %s",
                              failure ? failure->message : "it is not the newest after its upload");
    }
}

static gboolean remove_copy(Shelf *shelf, const Copy *copy, GError **error)
{
    g_autofree char *path = g_strdup_printf("/packages/%" G_GINT64_FORMAT, copy->id);
    g_autoptr(json_object) answer = api_send(writer_of(shelf), "DELETE", path, NULL, error);
    if (!api_forgive(error, API_DENIED))
        return answer || api_forgive(error, API_NOT_FOUND);
    api_tell(shelf->api, NEWS_WARNING,
             "the old copy %" G_GINT64_FORMAT " stays: only a maintainer may remove it",
             copy->number);
    return TRUE;
}

static void clear(Shelf *shelf)
{
    g_clear_pointer(&((Package *)shelf)->as_job, api_close);
}

Shelf *gitlab_find_package(Api *api, GError **error)
{
    Package *package = g_new0(Package, 1);
    g_autoptr(Shelf) shelf = &package->shelf;
    *shelf =
        (Shelf){api,         "package", g_array_new(FALSE, FALSE, sizeof(Copy)), download, add_copy,
                remove_copy, clear};
    if (g_getenv("CI_JOB_TOKEN") && g_getenv("CI_SERVER_URL") &&
        g_strcmp0(g_getenv("CI_PROJECT_PATH"), api_project(api)) == 0) {
        package->as_job = api_new_beside(api, &job_dialect, api_base(api), error);
        if (!package->as_job)
            return NULL;
    }
    return list_copies(shelf, error) ? g_steal_pointer(&shelf) : NULL;
}
