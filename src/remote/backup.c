#include "remote/backup.h"

#include "base/error.h"
#include "remote/draft.h"
#include "store/store.h"

static char *origin_path(const char *path)
{
    return g_strconcat(path, ".restored", NULL);
}

static char *origin_text(const Api *api, const Copy *copy)
{
    return g_strdup_printf("%s, asset %" G_GINT64_FORMAT "\n", api_project(api), copy->id);
}

static gboolean note_origin(const Api *api, const char *path, const Copy *copy, GError **error)
{
    g_autofree char *note = origin_path(path);
    g_autofree char *text = origin_text(api, copy);
    return g_file_set_contents(note, text, -1, error);
}

static gboolean came_from(const Api *api, const char *path, const Copy *copy)
{
    g_autofree char *note = origin_path(path);
    g_autofree char *expected = origin_text(api, copy);
    g_autofree char *text = NULL;
    return g_file_get_contents(note, &text, NULL, NULL) && g_str_equal(text, expected);
}

static Draft *packed_draft(const char *path, GError **error)
{
    g_autofree char *packed = g_strconcat(path, ".gz", NULL);
    return draft_new(packed, error);
}

/* Opening it to update checks the most. An empty file would pass for an empty history. */
static gboolean is_history(const char *path, GError **error)
{
    if (!store_is_database(path))
        return error_fail(error, "it is no history");
    g_autoptr(Store) store = store_open(path, STORE_UPDATE, error);
    return store != NULL;
}

static gboolean restore_copy(Shelf *shelf, const Copy *copy, const char *path, GError **error)
{
    g_autoptr(Draft) packed = packed_draft(path, error);
    if (!packed || !shelf->download(shelf, copy, packed->file, error))
        return FALSE;
    g_autoptr(Draft) history = draft_new(path, error);
    return history && draft_decompress_file(history, packed->path, error) &&
           is_history(history->path, error) && draft_keep(history, error) &&
           note_origin(shelf->api, path, copy, error);
}

gboolean backup_restore(Shelf *shelf, const char *path, GError **error)
{
    Api *api = shelf->api;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return error_fail(error, "%s exists; move it away, or restore to another file with --db",
                          path);
    const Copy *newest = shelf_newest(shelf);
    if (!newest) {
        api_tell(api, NEWS_NOTE, "%s has no saved history yet", api_project(api));
        return TRUE;
    }
    g_autofree char *name = copy_name(newest->number);
    if (!restore_copy(shelf, newest, path, error)) {
        g_prefix_error(error, "cannot restore %s from the %s " SHELF_NAME ": ", name, shelf->kind);
        return FALSE;
    }
    api_tell(api, NEWS_NOTE, "restored %s from %s", path, name);
    return TRUE;
}

gboolean backup_save(Shelf *shelf, const char *path, guint keep, GError **error)
{
    Api *api = shelf->api;
    const Copy *newest = shelf_newest(shelf);
    if (newest && !came_from(api, path, newest))
        return error_fail(error,
                          "%s did not come from the newest saved history, which it would displace; "
                          "restore that to another file, ingest %s into it, and save the result",
                          path, path);

    g_autoptr(Draft) packed = packed_draft(path, error);
    if (!packed || !draft_compress_file(packed, path, error) ||
        !shelf->add(shelf, newest ? newest->number + 1 : 1, packed->file, error)) {
        g_prefix_error(error, "cannot save the history: ");
        return FALSE;
    }
    newest = shelf_newest(shelf);
    g_autofree char *name = copy_name(newest->number);
    api_tell(api, NEWS_NOTE, "saved %s as %s in the %s " SHELF_NAME, path, name, shelf->kind);
    return note_origin(api, path, newest, error) && shelf_trim(shelf, keep, error);
}
