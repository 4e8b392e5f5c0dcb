#include "github/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "github/draft.h"

#define RUN_FILE "run.json"
#define STAGING ".fetch"

/* Leaves room for an id and a draft's affixes within 255 bytes. */
enum { LONGEST_NAME = 180 };

struct Folder {
    char *path;
    int lock;
    GHashTable *whole, *wanted; /* of "RUNID-ATTEMPT" */
};

/* One visible file name, whatever `name` holds, that Windows too accepts. */
static char *safe_name(const char *name)
{
    char *safe = g_strstrip(g_utf8_make_valid(name ? name : "", -1));
    safe[text_fit(safe, strlen(safe), LONGEST_NAME)] = '\0';
    for (char *c = safe; *c; c++) {
        gboolean at_edge = c == safe || !c[1];
        if (g_ascii_iscntrl(*c) || strchr("/\\:*?\"<>|~", *c) || (at_edge && strchr(". ", *c)))
            *c = '_';
    }
    if (*safe)
        return safe;
    g_free(safe);
    return g_strdup("unnamed");
}

static char *attempt_name(gint64 run_id, gint64 attempt)
{
    return g_strdup_printf("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, run_id, attempt);
}

static char *attempt_path(const Folder *folder, const char *parent, json_object *run)
{
    g_autofree char *name = attempt_name(json_integer(run, "id"), json_integer(run, "run_attempt"));
    return g_build_filename(folder->path, parent, name, NULL);
}

static char *final_path(const Folder *folder, json_object *run)
{
    g_autofree char *workflow = safe_name(json_string(run, "name"));
    return attempt_path(folder, workflow, run);
}

void folder_remember_attempt(Folder *folder, const char *jobs_path)
{
    g_autofree char *attempt = g_path_get_dirname(jobs_path);
    g_hash_table_add(folder->whole, g_path_get_basename(attempt));
}

static void find_whole_attempts(Folder *folder, const char *workflow)
{
    g_autofree char *path = g_build_filename(folder->path, workflow, NULL);
    g_autoptr(GDir) attempts = g_dir_open(path, 0, NULL);
    for (const char *name; attempts && (name = g_dir_read_name(attempts));) {
        g_autofree char *jobs = g_build_filename(path, name, JOBS_FILE, NULL);
        if (g_file_test(jobs, G_FILE_TEST_EXISTS))
            folder_remember_attempt(folder, jobs);
    }
}

static gboolean lock_folder(Folder *folder, GError **error)
{
    if (g_mkdir_with_parents(folder->path, 0777) == 0)
        folder->lock = g_open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    if (folder->lock < 0)
        return fail_on_file(error, "open the folder", folder->path);
    /* A file system without locks is used all the same. */
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_fail(error, "another fetch is writing to %s", folder->path);
    return TRUE;
}

Folder *folder_open(const char *path, GError **error)
{
    g_autoptr(Folder) folder = g_new(Folder, 1);
    *folder =
        (Folder){g_strdup(path), -1, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GDir) workflows = lock_folder(folder, error) ? g_dir_open(path, 0, error) : NULL;
    if (!workflows)
        return NULL;
    for (const char *name; (name = g_dir_read_name(workflows));)
        if (name[0] != '.')
            find_whole_attempts(folder, name);
    return g_steal_pointer(&folder);
}

void folder_close(Folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
    g_hash_table_unref(folder->whole);
    g_hash_table_unref(folder->wanted);
    g_free(folder->path);
    g_free(folder);
}

gboolean folder_has_attempt(const Folder *folder, gint64 run_id, gint64 attempt)
{
    g_autofree char *name = attempt_name(run_id, attempt);
    return g_hash_table_contains(folder->whole, name);
}

void folder_want_again(Folder *folder, const char *path, gboolean wanted)
{
    /* The history may know a file by a longer path, so any of its folders may be the attempt's. */
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name && name[1]; name++) {
        if ((*name)[strspn(*name, "0123456789-")])
            continue;
        if (wanted)
            g_hash_table_add(folder->wanted, g_strdup(*name));
        else
            g_hash_table_remove(folder->wanted, *name);
    }
}

gboolean folder_wants_again(const Folder *folder, gint64 run_id, gint64 attempt)
{
    g_autofree char *name = attempt_name(run_id, attempt);
    return g_hash_table_contains(folder->wanted, name);
}

static gboolean write_json(const char *folder, const char *name, json_object *value, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return draft_write_json(path, value, error);
}

gboolean folder_announce(const Folder *folder, json_object *run, GError **error)
{
    g_autofree char *place = final_path(folder, run);
    return write_json(place, RUN_FILE, run, error);
}

char *folder_begin(const Folder *folder, json_object *run, GError **error)
{
    return folder_announce(folder, run, error) ? attempt_path(folder, STAGING, run) : NULL;
}

/* Carries over what else is in the attempt's place, such as a summary that the user put there.
 * Where both have a file the user's stays; a folder that both have is merged. */
static gboolean move_contents(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(from, 0, error);
    if (!entries)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(to, name, NULL);
        if (g_rename(source, target) == 0)
            continue;
        if (errno != ENOTEMPTY && errno != EEXIST)
            return fail_on_file(error, "move", source);
        if (!move_contents(source, target, error))
            return FALSE;
    }
    return g_rmdir(from) == 0 || fail_on_file(error, "remove", from);
}

gboolean folder_finish(const Folder *folder, json_object *run, json_object *jobs, GError **error)
{
    g_autofree char *staged = attempt_path(folder, STAGING, run);
    g_autofree char *place = final_path(folder, run);
    g_autoptr(json_object) list = json_object_new_object();
    json_object_object_add(list, "total_count", json_object_new_uint64(json_count(jobs)));
    json_object_object_add(list, "jobs", json_object_get(jobs));
    return write_json(staged, JOBS_FILE, list, error) && move_contents(place, staged, error) &&
           (g_rename(staged, place) == 0 || fail_on_file(error, "write", place));
}

char *folder_job_file(const char *attempt, json_object *job, const char *file)
{
    g_autofree char *name = safe_name(json_string(job, "name"));
    return g_strdup_printf("%s/%s~%" G_GINT64_FORMAT "/%s", attempt, name, json_integer(job, "id"),
                           file);
}

char *folder_artifact_file(const char *attempt, const char *name, gint64 id)
{
    g_autofree char *safe = safe_name(name);
    return id ? g_strdup_printf("%s/artifacts/%s~%" G_GINT64_FORMAT ".zip", attempt, safe, id)
              : g_strdup_printf("%s/artifacts/%s.zip", attempt, safe);
}

char *folder_pull_file(const Folder *folder, json_object *pull)
{
    gint64 number = json_integer(pull, "number");
    g_autofree char *path =
        g_strdup_printf("%s/pulls/%" G_GINT64_FORMAT ".json", folder->path, number);
    g_autoptr(json_object) present = json_object_from_file(path);
    if (!present || json_integer(present, "id") == json_integer(pull, "id"))
        return g_steal_pointer(&path);
    return g_strdup_printf("%s/pulls/%" G_GINT64_FORMAT "~%" G_GINT64_FORMAT ".json", folder->path,
                           number, json_integer(pull, "id"));
}
