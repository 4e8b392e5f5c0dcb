/* Fetches the merged pull requests that disable tests. */
#include "github/draft.h"
#include "github/parts.h"
#include "readers/services/disabling.h"
#include "store/holding.h"

PullList pull_list_new(const Fetch *fetch)
{
    return (PullList){api_pager(fetch->api, "/pulls?state=closed&sort=updated&direction=desc", ""),
                      INFINITY};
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
    for (gsize i = 0; i < json_count(changes); i++) {
        json_object *file = json_object_new_object();
        json_object_object_add(file, "filename",
                               json_object_get(json_get(json_item(changes, i), "filename")));
        json_object_array_add(files, file);
    }
    return files;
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

gboolean fetch_pulls(Fetch *fetch, PullList *list, double moment, GError **error)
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
