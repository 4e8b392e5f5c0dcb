#include "github/release.h"

#include <sys/stat.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/text.h"

#define COPY_PREFIX "cidash-"
#define COPY_SUFFIX ".db.gz"
#define LARGEST_ASSET (2LL * 1024 * 1024 * 1024 - 1)

char *copy_name(gint64 number)
{
    return g_strdup_printf(COPY_PREFIX "%06" G_GINT64_FORMAT COPY_SUFFIX, number);
}

/* 0 for an asset that is no copy. */
static gint64 copy_number(const char *name)
{
    const char *digits = name ? text_after(name, COPY_PREFIX) : NULL;
    gint64 number = digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
    g_autofree char *expected = copy_name(number);
    return number > 0 && number < G_MAXINT && g_str_equal(name, expected) ? number : 0;
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    return (int)(((const Copy *)b)->number - ((const Copy *)a)->number);
}

static char *release_path(const Release *release, const char *rest)
{
    return g_strdup_printf("/releases/%" G_GINT64_FORMAT "%s",
                           json_integer(release->description, "id"), rest);
}

static char *copy_path(const Copy *copy)
{
    return g_strdup_printf("/releases/assets/%" G_GINT64_FORMAT, copy->id);
}

static gboolean list_copies(Release *release, GError **error)
{
    g_autofree char *path = release_path(release, "/assets");
    g_autoptr(json_object) assets = api_list(release->api, path, "", error);
    g_array_set_size(release->copies, 0);
    for (gsize i = 0; i < json_count(assets); i++) {
        json_object *asset = json_item(assets, i);
        Copy copy = {json_integer(asset, "id"), copy_number(json_string(asset, "name")),
                     json_integer(asset, "size"), json_is(asset, "state", "uploaded")};
        if (copy.number)
            g_array_append_val(release->copies, copy);
    }
    g_array_sort(release->copies, compare_newest_first);
    return assets != NULL;
}

const Copy *release_newest(const Release *release)
{
    for (guint i = 0; i < release->copies->len; i++)
        if (g_array_index(release->copies, Copy, i).whole)
            return &g_array_index(release->copies, Copy, i);
    return NULL;
}

/* A release that lost its tag has become a draft, which only the list shows. */
static gboolean find_description(Release *release, GError **error)
{
    release->description = api_get(release->api, "/releases/tags/" RELEASE_TAG, error);
    if (!api_forgive(error, API_NOT_FOUND))
        return release->description != NULL;
    g_autoptr(json_object) all = api_list(release->api, "/releases", "", error);
    for (gsize i = 0; i < json_count(all) && !release->description; i++) {
        json_object *one = json_item(all, i);
        if (json_is(one, "tag_name", RELEASE_TAG) || json_is(one, "name", RELEASE_TAG))
            release->description = json_object_get(one);
    }
    return all != NULL;
}

/* The tag is made only once a copy is there, and outlasts the release. */
static gboolean check_never_saved(const Release *release, GError **error)
{
    g_autoptr(json_object) tag = api_get(release->api, "/git/ref/tags/" RELEASE_TAG, error);
    if (tag)
        return error_fail(error, "the tag " RELEASE_TAG " shows that a history was saved, but its "
                                 "release has no copy of it; upload one, or delete the release and "
                                 "the tag to start anew");
    return api_forgive(error, API_NOT_FOUND);
}

Release *release_find(Api *api, GError **error)
{
    g_autoptr(Release) release = g_new(Release, 1);
    *release = (Release){api, NULL, g_array_new(FALSE, FALSE, sizeof(Copy))};
    if (find_description(release, error) &&
        (!release->description || list_copies(release, error)) &&
        (release_newest(release) || check_never_saved(release, error)))
        return g_steal_pointer(&release);
    g_prefix_error(error, "cannot find the saved history: ");
    return NULL;
}

void release_free(Release *release)
{
    json_object_put(release->description);
    g_array_unref(release->copies);
    g_free(release);
}

gboolean release_download(const Release *release, const Copy *copy, FILE *file, GError **error)
{
    g_autofree char *path = copy_path(copy);
    HttpRequest request = {.accept = "application/octet-stream", .download = file};
    return api_download(release->api, path, &request, error);
}

static gboolean send_release(Release *release, gboolean draft, GError **error)
{
    g_autoptr(json_object) body = json_object_new_object();
    json_object_object_add(body, "tag_name", json_object_new_string(RELEASE_TAG));
    json_object_object_add(body, "name", json_object_new_string(RELEASE_TAG));
    json_object_object_add(
        body, "body", json_object_new_string(embedded_find("templates/init/release.md")->text));
    json_object_object_add(body, "draft", json_object_new_boolean(draft));
    /* So that it is never the project's latest release. */
    json_object_object_add(body, "prerelease", json_object_new_boolean(TRUE));

    gboolean exists = release->description != NULL;
    g_autofree char *path = exists ? release_path(release, "") : g_strdup("/releases");
    json_object *answer = api_send(release->api, exists ? "PATCH" : "POST", path, body, error);
    if (!answer)
        return FALSE;
    json_object_put(release->description);
    release->description = answer;
    return TRUE;
}

static gboolean remove_copy(const Release *release, const Copy *copy, GError **error)
{
    g_autofree char *path = copy_path(copy);
    g_autoptr(json_object) answer = api_send(release->api, "DELETE", path, NULL, error);
    return answer || api_forgive(error, API_NOT_FOUND);
}

/* An upload that broke off holds on to its name. */
static gboolean remove_broken_copies(const Release *release, GError **error)
{
    for (guint i = 0; i < release->copies->len; i++) {
        const Copy *copy = &g_array_index(release->copies, Copy, i);
        if (!copy->whole && !remove_copy(release, copy, error))
            return FALSE;
    }
    return TRUE;
}

/* The list of assets tells whether it worked: an upload can fail after it has arrived. */
static gboolean upload(Release *release, FILE *file, gint64 size, GError **error)
{
    const Copy *newest = release_newest(release);
    gint64 number = newest ? newest->number + 1 : 1;
    g_autofree char *name = copy_name(number);
    g_autofree char *url = g_strdup(json_string(release->description, "upload_url"));
    for (int faults = 1;; faults++) {
        if (!remove_broken_copies(release, error))
            return FALSE;
        g_autoptr(GError) failure = NULL;
        json_object_put(api_upload(release->api, url ? url : "", name, file, &failure));
        if (!list_copies(release, error))
            return FALSE;
        newest = release_newest(release);
        if (newest && newest->number >= number)
            return (newest->number == number && newest->size == size) ||
                   error_fail(error, "%s is not what was sent: did two saves run at once?", name);
        if (!failure)
            return error_fail(error, "%s is missing after its upload", name);
        if (!g_error_matches(failure, API_ERROR, API_UNAVAILABLE) ||
            !api_back_off(release->api, faults))
            return error_fail(error, "cannot upload %s: %s", name, failure->message);
    }
}

gboolean release_add(Release *release, FILE *file, GError **error)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || status.st_size > LARGEST_ASSET)
        return error_fail(error, "a release asset must be under 2 GiB; see cidash prune");
    return (release->description || send_release(release, TRUE, error)) &&
           upload(release, file, status.st_size, error) &&
           (!json_true(release->description, "draft") || send_release(release, FALSE, error));
}

gboolean release_trim(const Release *release, guint keep, GError **error)
{
    guint whole = 0;
    for (guint i = 0; i < release->copies->len; i++) {
        const Copy *copy = &g_array_index(release->copies, Copy, i);
        if (copy->whole && ++whole > keep && !remove_copy(release, copy, error))
            return FALSE;
    }
    return TRUE;
}
