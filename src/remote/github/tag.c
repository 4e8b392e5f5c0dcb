/* A release needs a tag. On one of the project's commits, `git describe --tags` would name versions
 * after it, so it gets a commit of its own. */
#include "base/embedded.h"
#include "remote/github/parts.h"

#define MESSAGE "Hold the tag of the saved CI history"
#define TAG "tags/" SHELF_NAME

/* Takes `body` over. */
static json_object *submit(Api *api, const char *method, const char *path, json_object *body,
                           GError **error)
{
    g_autoptr(json_object) owned = body;
    return api_send(api, method, path, owned, error);
}

static json_object *make_tree(Api *api, GError **error)
{
    json_object *body = json_tokener_parse(
        "{\"tree\": [{\"path\": \"README.md\", \"mode\": \"100644\", \"type\": \"blob\"}]}");
    json_set_text(json_item(json_get(body, "tree"), 0), "content",
                  embedded_find("templates/init/release.md")->text);
    return submit(api, "POST", "/git/trees", body, error);
}

/* Its date is old, for the scripts that take the tag of the newest commit as the latest version. */
static json_object *make_commit(Api *api, GError **error)
{
    g_autoptr(json_object) tree = make_tree(api, error);
    if (!tree)
        return NULL;
    json_object *body = json_tokener_parse(
        "{\"message\": \"" MESSAGE "\", \"parents\": [], \"author\": {\"name\": \"cidash\", "
        "\"email\": \"cidash@example.invalid\", \"date\": \"2000-01-01T00:00:00Z\"}}");
    json_set_text(body, "tree", json_string(tree, "sha"));
    return submit(api, "POST", "/git/commits", body, error);
}

static gboolean is_in_place(Api *api, json_object *tag, GError **error)
{
    const char *sha = json_string(tag, "object.sha");
    g_autofree char *escaped = g_uri_escape_string(sha ? sha : "", NULL, FALSE);
    g_autofree char *path = g_strconcat("/git/commits/", escaped, NULL);
    g_autoptr(json_object) commit = api_get(api, path, error);
    const char *message = json_string(commit, "message");
    return message && g_str_has_prefix(message, MESSAGE);
}

gboolean github_place_tag(Api *api, GError **error)
{
    g_autoptr(json_object) tag = api_get(api, "/git/ref/" TAG, error);
    if (tag && is_in_place(api, tag, error))
        return TRUE;
    g_autoptr(json_object) commit =
        !*error || api_forgive(error, API_NOT_FOUND) ? make_commit(api, error) : NULL;
    if (!commit)
        return FALSE;
    json_object *body =
        json_tokener_parse(tag ? "{\"force\": true}" : "{\"ref\": \"refs/" TAG "\"}");
    json_set_text(body, "sha", json_string(commit, "sha"));
    g_autoptr(json_object) answer =
        submit(api, tag ? "PATCH" : "POST", tag ? "/git/refs/" TAG : "/git/refs", body, error);
    return answer != NULL;
}
