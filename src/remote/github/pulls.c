/* Pull requests: those that disable tests, and the one that a run belongs to. */
#include "base/text.h"
#include "readers/services/disabling.h"
#include "remote/github/parts.h"
#include "store/holding.h"

PullList pull_list_new(const Fetch *fetch)
{
    return (PullList){api_pager(fetch->api, "/pulls?state=closed&sort=updated&direction=desc", ""),
                      INFINITY, json_object_new_object()};
}

void pull_list_clear(PullList *list)
{
    api_pager_clear(&list->pager);
    json_object_put(list->answers);
}

static gboolean is_wanted(const Fetch *fetch, json_object *pull)
{
    double merged = json_date(pull, "merged_at", NULL);
    return !isnan(merged) && !(merged < fetch->since) &&
           pull_disables_tests(json_string(pull, "title"), json_string(pull, "body"));
}

/* Names only: the patches are the repository's source. */
static json_object *list_files(const Fetch *fetch, gint64 number, GError **error)
{
    g_autofree char *path = g_strdup_printf("/pulls/%" G_GINT64_FORMAT "/files", number);
    g_autoptr(json_object) changes = api_list(fetch->api, path, "", error);
    if (!changes && !api_forgive_gone(error))
        return NULL;
    json_object *files = json_object_new_array();
    for (gsize i = 0; i < json_count(changes); i++)
        json_object_array_add(files, JSON_PICK(json_item(changes, i), "filename"));
    return files;
}

/* The API's current version names the commit only in the event of the merge. */
static gboolean add_merge_commit(const Fetch *fetch, json_object *pull, GError **error)
{
    if (json_string(pull, "merge_commit_sha"))
        return TRUE;
    g_autofree char *path =
        g_strdup_printf("/issues/%" G_GINT64_FORMAT "/events", json_integer(pull, "number"));
    g_autoptr(json_object) events = api_list(fetch->api, path, "", error);
    for (gsize i = 0; i < json_count(events); i++)
        if (json_is(json_item(events, i), "event", "merged"))
            json_set_text(pull, "merge_commit_sha", json_string(json_item(events, i), "commit_id"));
    return events || api_forgive_gone(error) || api_forgive(error, API_DENIED);
}

static gboolean fetch_pull(Fetch *fetch, json_object *pull, GError **error)
{
    gint64 number = json_integer(pull, "number");
    g_autofree char *file = folder_pull_file(fetch->folder, pull);
    if (g_file_test(file, G_FILE_TEST_EXISTS) ||
        (fetch->history && store_holds_pull(fetch->history, api_project(fetch->api), number)))
        return TRUE;
    json_object *files = list_files(fetch, number, error);
    if (!files)
        return FALSE;
    json_object_object_add(pull, "files", files);
    if (!add_merge_commit(fetch, pull, error))
        return FALSE;
    fetch->counts->pulls++;
    return draft_write_json(file, pull, error);
}

static gboolean take_page(Fetch *fetch, PullList *list, GError **error)
{
    g_autoptr(json_object) pulls = api_pager_next(&list->pager, error);
    for (gsize i = 0; i < json_count(pulls); i++) {
        json_object *pull = json_item(pulls, i);
        list->reached = fmin(list->reached, json_date(pull, "updated_at", NULL));
        if (is_wanted(fetch, pull) && !fetch_pull(fetch, pull, error))
            return FALSE;
    }
    return pulls != NULL;
}

gboolean github_fetch_pulls(Fetch *fetch, PullList *list, double moment, GError **error)
{
    moment = fmax(moment, fetch->since);
    while (list->pager.next && (!list->pager.pages || list->reached >= moment)) {
        if (take_page(fetch, list, error))
            continue;
        if ((*error)->domain != API_ERROR || (*error)->code == API_LIMITED)
            return FALSE;
        /* The runs matter more, and the next fetch reads this list again. */
        api_tell(fetch->api, NEWS_WARNING, "pull requests are left out: %s%s", (*error)->message,
                 (*error)->code == API_DENIED ? "; the token needs pull-requests: read" : "");
        g_clear_error(error);
        api_pager_clear(&list->pager);
    }
    return TRUE;
}

/* A branch may serve several pull requests, one after another. */
static json_object *choose_pull(json_object *pulls, json_object *run)
{
    double moment = json_date(run, "created_at", NULL);
    json_object *chosen = NULL;
    for (gsize i = 0; i < json_count(pulls); i++) {
        json_object *pull = json_item(pulls, i);
        if (json_date(pull, "created_at", NULL) > moment ||
            json_date(pull, "closed_at", NULL) < moment)
            continue;
        if (!chosen || g_strcmp0(json_string(pull, "head.sha"), json_string(run, "head_sha")) == 0)
            chosen = pull;
    }
    return chosen;
}

/* By its branch, which also finds a fork's and serves for all its runs. If the fork is gone, by its
 * commit. */
static char *path_of_pulls(json_object *run)
{
    const char *source = json_string(run, "head_repository.full_name");
    const char *branch = json_string(run, "head_branch"), *commit = json_string(run, "head_sha");
    GString *path = g_string_new(source && branch ? "/pulls?state=all&head=" : "/commits/");
    g_autofree char *head =
        source && branch ? g_strdup_printf("%.*s:%s", (int)strcspn(source, "/"), source, branch)
                         : g_strdup(commit ? commit : "");
    g_string_append_uri_escaped(path, head, NULL, FALSE);
    return g_string_free(g_string_append(path, source && branch ? "" : "/pulls"), FALSE);
}

static gboolean names_own_pull(json_object *run)
{
    json_object *pulls = json_get(run, "pull_requests");
    for (gsize i = 0; i < json_count(pulls); i++)
        if (json_integer(json_item(pulls, i), "base.repo.id") == json_integer(run, "repository.id"))
            return TRUE;
    return FALSE;
}

gboolean github_number_run(Fetch *fetch, PullList *list, json_object *run, GError **error)
{
    const char *event = json_string(run, "event");
    if (!event || !text_after(event, "pull_request") || names_own_pull(run))
        return TRUE;
    g_autofree char *path = path_of_pulls(run);
    json_object *pulls = NULL;
    if (!json_object_object_get_ex(list->answers, path, &pulls)) {
        pulls = api_get(fetch->api, path, error);
        if (!pulls && ((*error)->domain != API_ERROR || (*error)->code == API_LIMITED))
            return FALSE;
        /* The run's log may still tell. */
        g_clear_error(error);
        json_set(list->answers, path, pulls);
    }
    json_object *pull = choose_pull(pulls, run);
    if (pull) {
        json_object *named = JSON_PICK(pull, "id", "number");
        json_set(named, "base", JSON_PICK(json_get(pull, "base"), "ref", "sha"));
        json_set(run, "pull_requests", json_object_new_array());
        json_object_array_add(json_get(run, "pull_requests"), named);
    }
    return TRUE;
}
