/* Keeps the history as assets of a pre-release. Where releases are immutable, that one takes no
 * second copy, and the later ones go to a draft that is never published. */
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/error.h"
#include "remote/github/parts.h"

#define LARGEST_ASSET (2LL * 1024 * 1024 * 1024 - 1)

typedef struct {
    Shelf shelf;
    json_object *open;   /* the release that takes copies; NULL while there is none */
    json_object *sealed; /* an immutable one, or NULL */
} Release;

static char *release_path(json_object *release, const char *rest)
{
    return g_strdup_printf("/releases/%" G_GINT64_FORMAT "%s", json_integer(release, "id"), rest);
}

static char *copy_path(const Copy *copy)
{
    return g_strdup_printf("/releases/assets/%" G_GINT64_FORMAT, copy->id);
}

static gboolean list_assets(Shelf *shelf, json_object *release, GError **error)
{
    g_autofree char *path = release_path(release, "/assets");
    g_autoptr(json_object) assets = api_list(shelf->api, path, "", error);
    for (gsize i = 0; i < json_count(assets); i++) {
        json_object *asset = json_item(assets, i);
        Copy copy = {json_integer(asset, "id"), copy_number(json_string(asset, "name")),
                     json_integer(asset, "size"), json_is(asset, "state", "uploaded"),
                     json_true(release, "immutable")};
        if (copy.number)
            g_array_append_val(shelf->copies, copy);
    }
    return assets != NULL;
}

static gboolean list_copies(Release *release, GError **error)
{
    Shelf *shelf = &release->shelf;
    g_array_set_size(shelf->copies, 0);
    return (!release->sealed || list_assets(shelf, release->sealed, error)) &&
           (!release->open || list_assets(shelf, release->open, error));
}

/* Only the list shows drafts, and a release that lost its tag has become one. */
static gboolean find_descriptions(Release *release, GError **error)
{
    Api *api = release->shelf.api;
    json_object *tagged = api_get(api, "/releases/tags/" SHELF_NAME, error);
    *(json_true(tagged, "immutable") ? &release->sealed : &release->open) = tagged;
    if (release->open || (!tagged && !api_forgive(error, API_NOT_FOUND)))
        return tagged != NULL;
    g_autoptr(json_object) all = api_list(api, "/releases", "", error);
    for (gsize i = 0; i < json_count(all) && !release->open; i++) {
        json_object *one = json_item(all, i);
        if ((json_is(one, "tag_name", SHELF_NAME) || json_is(one, "name", SHELF_NAME)) &&
            !json_true(one, "immutable"))
            release->open = json_object_get(one);
    }
    if (all && release->sealed && !release->open)
        api_tell(api, NEWS_NOTE,
                 "the release is immutable, so any newer copies are in a draft, which only a token "
                 "that may write can see");
    return all != NULL;
}

/* The tag is made only once a copy is there, and outlasts the release. */
static gboolean check_never_saved(Api *api, GError **error)
{
    g_autoptr(json_object) tag = api_get(api, "/git/ref/tags/" SHELF_NAME, error);
    if (tag)
        return error_fail(error, "the tag " SHELF_NAME " shows that a history was saved, but its "
                                 "release has no copy of it; upload one, or delete the release and "
                                 "the tag to start anew");
    return api_forgive(error, API_NOT_FOUND);
}

static gboolean download(Shelf *shelf, const Copy *copy, FILE *file, GError **error)
{
    g_autofree char *path = copy_path(copy);
    HttpRequest request = {.accept = "application/octet-stream", .download = file};
    return api_transfer(shelf->api, path, &request, error);
}

static gboolean send_release(Release *release, gboolean draft, GError **error)
{
    g_autoptr(json_object) body = json_object_new_object();
    json_set_text(body, "tag_name", release->sealed ? SHELF_NAME "-draft" : SHELF_NAME);
    json_set_text(body, "name", SHELF_NAME);
    json_set_text(body, "body", embedded_find("templates/init/release.md")->text);
    json_set(body, "draft", json_object_new_boolean(draft));
    /* So that it is never the project's latest release. */
    json_set(body, "prerelease", json_object_new_boolean(TRUE));

    g_autofree char *path = release->open ? release_path(release->open, "") : g_strdup("/releases");
    json_object *answer =
        api_send(release->shelf.api, release->open ? "PATCH" : "POST", path, body, error);
    if (!answer)
        return FALSE;
    json_object_put(release->open);
    release->open = answer;
    return TRUE;
}

static gboolean remove_copy(Shelf *shelf, const Copy *copy, GError **error)
{
    g_autofree char *path = copy_path(copy);
    g_autoptr(json_object) answer = api_send(shelf->api, "DELETE", path, NULL, error);
    return answer || api_forgive(error, API_NOT_FOUND);
}

/* An upload that broke off holds on to its name. */
static gboolean remove_broken_copies(Shelf *shelf, GError **error)
{
    for (guint i = 0; i < shelf->copies->len; i++) {
        const Copy *copy = &g_array_index(shelf->copies, Copy, i);
        if (!copy->whole && !copy->sealed && !remove_copy(shelf, copy, error))
            return FALSE;
    }
    return TRUE;
}

/* The list of assets tells whether it worked: an upload can fail after it has arrived. */
static gboolean upload(Release *release, gint64 number, FILE *file, gint64 size, GError **error)
{
    Shelf *shelf = &release->shelf;
    g_autofree char *name = copy_name(number);
    const char *given = json_string(release->open, "upload_url");
    given = given ? given : "";
    g_autofree char *url = g_strdup_printf("%.*s?name=%s", (int)strcspn(given, "{?"), given, name);
    for (int faults = 1;; faults++) {
        if (!remove_broken_copies(shelf, error))
            return FALSE;
        g_autoptr(GError) failure = NULL;
        api_upload(shelf->api, "POST", url, file, &failure);
        if (!list_copies(release, error))
            return FALSE;
        const Copy *newest = shelf_newest(shelf);
        if (newest && newest->number >= number)
            return (newest->number == number && newest->size == size) ||
                   error_fail(error, "%s is not what was sent: did two saves run at once?", name);
        if (!failure)
            return error_fail(error, "%s is missing after its upload", name);
        if (!g_error_matches(failure, API_ERROR, API_UNAVAILABLE) ||
            !api_back_off(shelf->api, faults))
            return error_fail(error, "cannot upload %s: %s", name, failure->message);
    }
}

/* The copy is safe in a draft too, so the next save can try again. */
static void publish(Release *release)
{
    Api *api = release->shelf.api;
    g_autoptr(GError) error = NULL;
    if (!github_place_tag(api, &error))
        api_tell(api, NEWS_WARNING, "cannot set the tag " SHELF_NAME ": %s", error->message);
    else if (json_true(release->open, "draft") && !send_release(release, FALSE, &error))
        api_tell(api, NEWS_WARNING, "the release stays a draft: %s", error->message);
}

static gboolean add_copy(Shelf *shelf, gint64 number, FILE *file, GError **error)
{
    Release *release = (Release *)shelf;
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || status.st_size > LARGEST_ASSET)
        return error_fail(error, "a release asset must be under 2 GiB; see cidash prune");
    if ((!release->open && !send_release(release, TRUE, error)) ||
        !upload(release, number, file, status.st_size, error))
        return FALSE;
    if (!release->sealed)
        publish(release);
    /* Publishing may have sealed the copies. */
    return !json_true(release->open, "immutable") || list_copies(release, error);
}

static void clear(Shelf *shelf)
{
    json_object_put(((Release *)shelf)->open);
    json_object_put(((Release *)shelf)->sealed);
}

Shelf *github_find_release(Api *api, GError **error)
{
    Release *release = g_new0(Release, 1);
    g_autoptr(Shelf) shelf = &release->shelf;
    *shelf =
        (Shelf){api,         "release", g_array_new(FALSE, FALSE, sizeof(Copy)), download, add_copy,
                remove_copy, clear};
    if (find_descriptions(release, error) && list_copies(release, error) &&
        (shelf_newest(shelf) || check_never_saved(api, error)))
        return g_steal_pointer(&shelf);
    return NULL;
}
