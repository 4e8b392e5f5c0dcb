#include "site/engine/output.h"

#include "base/error.h"
#include "base/pattern.h"
#include "model/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING ".cidash-staging"
#define MANIFEST_HEADER "# The files that cidash wrote here. It changes and removes no others.\n"

/* The manifest may have been edited, so an entry counts only if a build could have written it. */
#define OWN_PATH \
    "^(\\.nojekyll|([a-z]+/)?[a-z0-9-]+\\.(html|css|js|json|svg|xml)|" \
    "(static|attachments)/[A-Za-z0-9_-][A-Za-z0-9._-]*)$"

typedef enum { FILE_NEW, FILE_PRESENT, FILE_STAGED, FILE_THEIRS } FileState;

struct Output {
    const char *folder;
    const GPtrArray *paths;
    guint8 *states; /* FileState, for each path */
    int root, staging;
    GHashTable *owned;   /* the paths that the manifest lists, or is about to */
    GHashTable *folders; /* those below the root that were found to be no symbolic links */
};

static gboolean fail_on(const Output *output, const char *action, const char *path, GError **error)
{
    return error_fail(error, "cannot %s %s/%s: %s", action, output->folder, path,
                      g_strerror(errno));
}

/* 0 if there is nothing. */
static mode_t file_type(const Output *output, const char *path)
{
    struct stat status;
    return fstatat(output->root, path, &status, AT_SYMLINK_NOFOLLOW) ? 0 : status.st_mode & S_IFMT;
}

/* The type of the folder that `path` is in. */
static mode_t parent_type(Output *output, const char *path)
{
    const char *slash = strchr(path, '/');
    g_autofree char *parent = slash ? g_strndup(path, (gsize)(slash - path)) : NULL;
    if (!parent || g_hash_table_contains(output->folders, parent))
        return S_IFDIR;
    mode_t type = file_type(output, parent);
    if (type == S_IFDIR)
        g_hash_table_add(output->folders, g_steal_pointer(&parent));
    return type;
}

static gboolean write_file(int folder, const char *name, const GString *content)
{
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return FALSE;
    gsize done = 0;
    for (gssize count = 0; done < content->len && count >= 0; done += (gsize)MAX(count, 0))
        count = write(file, content->str + done, content->len - done);
    return close(file) == 0 && done == content->len;
}

static gboolean has_content(const Output *output, const char *path, const GString *content)
{
    int file = openat(output->root, path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return FALSE;
    char block[32 * 1024];
    gsize done = 0;
    gssize count;
    while ((count = read(file, block, sizeof block)) > 0 && done + (gsize)count <= content->len &&
           memcmp(block, content->str + done, (gsize)count) == 0)
        done += (gsize)count;
    close(file);
    return count == 0 && done == content->len;
}

static gboolean read_manifest(Output *output, GError **error)
{
    g_autofree char *path = g_build_filename(output->folder, SITE_MANIFEST, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\r\n"));)
        if (FIND(OWN_PATH, line, NULL))
            g_hash_table_add(output->owned, g_strdup(line));
    return TRUE;
}

static gboolean write_manifest(const Output *output, GError **error)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(output->owned), (GCompareFunc)strcmp);
    g_autoptr(GString) text = g_string_new(MANIFEST_HEADER);
    for (const GList *path = paths; path; path = path->next)
        g_string_append_c(g_string_append(text, path->data), '\n');
    return has_content(output, SITE_MANIFEST, text) ||
           (write_file(output->staging, SITE_MANIFEST, text) &&
            renameat(output->staging, SITE_MANIFEST, output->root, SITE_MANIFEST) == 0) ||
           fail_on(output, "write", SITE_MANIFEST, error);
}

static gboolean refuse(const Output *output, const char *path, gsize length, GError **error)
{
    return error_fail(error,
                      "%s/%.*s is in the way, and cidash did not write it; "
                      "move it, or build into another folder",
                      output->folder, (int)length, path);
}

static gboolean check_path(Output *output, guint index, GError **error)
{
    const char *path = output->paths->pdata[index];
    mode_t parent = parent_type(output, path);
    if (parent && parent != S_IFDIR)
        return refuse(output, path, strcspn(path, "/"), error);
    mode_t type = parent ? file_type(output, path) : 0;
    if (type == S_IFREG && g_hash_table_contains(output->owned, path))
        output->states[index] = FILE_PRESENT;
    else if (type && g_str_equal(path, ".nojekyll"))
        output->states[index] = FILE_THEIRS; /* only its presence matters */
    else if (type)
        return refuse(output, path, strlen(path), error);
    return TRUE;
}

static void empty_staging(const Output *output)
{
    g_autofree char *path = g_build_filename(output->folder, STAGING, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_ascii_isdigit(name[0]) || g_str_equal(name, SITE_MANIFEST))
            unlinkat(output->staging, name, 0);
}

static gboolean open_staging(Output *output, GError **error)
{
    if (mkdirat(output->root, STAGING, 0777) && errno != EEXIST)
        return fail_on(output, "create", STAGING, error);
    output->staging = openat(output->root, STAGING, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (output->staging < 0)
        return fail_on(output, "open", STAGING, error);
    empty_staging(output); /* of a build that was killed */
    return TRUE;
}

static gboolean prepare(Output *output, GError **error)
{
    if (g_mkdir_with_parents(output->folder, 0777) == 0)
        output->root = open(output->folder, O_DIRECTORY | O_CLOEXEC);
    if (output->root < 0)
        return error_fail(error, "cannot use %s as the site's folder: %s", output->folder,
                          g_strerror(errno));
    flock(output->root, LOCK_EX); /* some network file systems have no locks, and go without */

    mode_t manifest = file_type(output, SITE_MANIFEST);
    if (manifest && manifest != S_IFREG)
        return refuse(output, SITE_MANIFEST, strlen(SITE_MANIFEST), error);
    if (manifest && !read_manifest(output, error))
        return FALSE;
    for (guint i = 0; i < output->paths->len; i++)
        if (!check_path(output, i, error))
            return FALSE;
    /* Even an empty manifest keeps what follows from being taken as input. */
    return open_staging(output, error) && (manifest || write_manifest(output, error));
}

Output *output_open(const char *folder, const GPtrArray *paths, GError **error)
{
    g_autoptr(Output) output = g_new(Output, 1);
    *output = (Output){folder, paths, g_new0(guint8, paths->len), .root = -1, .staging = -1};
    output->owned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    output->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return prepare(output, error) ? g_steal_pointer(&output) : NULL;
}

gboolean output_put(Output *output, guint index, const GString *content, GError **error)
{
    const char *path = output->paths->pdata[index];
    if (output->states[index] == FILE_THEIRS ||
        (output->states[index] == FILE_PRESENT && has_content(output, path, content)))
        return TRUE;
    g_autofree char *name = g_strdup_printf("%u", index);
    output->states[index] = FILE_STAGED;
    return write_file(output->staging, name, content) || fail_on(output, "write", path, error);
}

static gboolean move_into_place(Output *output, guint index, GError **error)
{
    const char *path = output->paths->pdata[index];
    if (!parent_type(output, path)) {
        g_autofree char *parent = g_path_get_dirname(path);
        if (mkdirat(output->root, parent, 0777))
            return fail_on(output, "create", parent, error);
    }
    g_autofree char *name = g_strdup_printf("%u", index);
    return renameat(output->staging, name, output->root, path) == 0 ||
           fail_on(output, "write", path, error);
}

static gboolean remove_stale(Output *output, GHashTable *current, SiteSummary *summary,
                             GError **error)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, output->owned);
    for (gpointer path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        if (g_hash_table_contains(current, path))
            continue;
        if (parent_type(output, path) == S_IFDIR && file_type(output, path) == S_IFREG) {
            if (unlinkat(output->root, path, 0))
                return fail_on(output, "remove", path, error);
            summary->removed++;
        }
        g_hash_table_iter_remove(&iterator);
    }
    g_hash_table_iter_init(&iterator, output->folders);
    for (gpointer folder; summary->removed && g_hash_table_iter_next(&iterator, &folder, NULL);)
        unlinkat(output->root, folder, AT_REMOVEDIR); /* only an empty one goes */
    return TRUE;
}

gboolean output_commit(Output *output, SiteSummary *summary, GError **error)
{
    *summary = (SiteSummary){0};
    g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < output->paths->len; i++) {
        if (output->states[i] == FILE_THEIRS)
            continue;
        g_hash_table_add(current, output->paths->pdata[i]);
        g_hash_table_add(output->owned, g_strdup(output->paths->pdata[i]));
    }
    /* Old and new files are all listed meanwhile, so that the next build can finish the job. */
    if (!write_manifest(output, error))
        return FALSE;
    for (guint i = 0; i < output->paths->len; i++) {
        if (output->states[i] == FILE_STAGED && !move_into_place(output, i, error))
            return FALSE;
        summary->written += output->states[i] == FILE_STAGED;
        summary->unchanged += output->states[i] == FILE_PRESENT;
    }
    guint listed = g_hash_table_size(output->owned);
    return remove_stale(output, current, summary, error) &&
           (listed == g_hash_table_size(output->owned) || write_manifest(output, error));
}

void output_free(Output *output)
{
    if (output->staging >= 0) {
        empty_staging(output);
        close(output->staging);
        unlinkat(output->root, STAGING, AT_REMOVEDIR);
    }
    if (output->root >= 0)
        close(output->root);
    g_hash_table_unref(output->owned);
    g_hash_table_unref(output->folders);
    g_free(output->states);
    g_free(output);
}
