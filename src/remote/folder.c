#include "remote/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "remote/draft.h"

#define RUN_FILE "run.json"
#define STAGING ".fetch"

/* Leaves room for an id and a draft's affixes within 255 bytes. */
enum { LONGEST_NAME = 180 };

struct Folder {
    char *path;
    int lock;
    GHashTable *whole, *wanted; /* of what key_of gives */
};

char *folder_safe_name(const char *name)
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

static char *attempt_name(Slot slot)
{
    return slot.attempt
               ? g_strdup_printf("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, slot.run, slot.attempt)
               : g_strdup_printf("%" G_GINT64_FORMAT, slot.run);
}

/* A run's id needs no workflow, whose name may change. */
static char *key_of(const char *workflow, const char *name)
{
    return strchr(name, '-') ? g_strdup(name) : g_strconcat(workflow, "~", name, NULL);
}

static char *key_of_slot(Slot slot)
{
    g_autofree char *workflow = folder_safe_name(slot.workflow), *name = attempt_name(slot);
    return key_of(workflow, name);
}

char *folder_staging(const Folder *folder, Slot slot)
{
    g_autofree char *key = key_of_slot(slot);
    return g_build_filename(folder->path, STAGING, key, NULL);
}

char *folder_place(const Folder *folder, Slot slot)
{
    g_autofree char *workflow = folder_safe_name(slot.workflow), *name = attempt_name(slot);
    return g_build_filename(folder->path, workflow, name, NULL);
}

static char *key_of_jobs_file(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    guint count = g_strv_length(names);
    return key_of(count > 2 ? names[count - 3] : "", count > 1 ? names[count - 2] : "");
}

void folder_remember_attempt(Folder *folder, const char *jobs_path)
{
    g_hash_table_add(folder->whole, key_of_jobs_file(jobs_path));
}

void folder_remember_unless_wanted(Folder *folder, const char *jobs_path)
{
    g_autofree char *key = key_of_jobs_file(jobs_path);
    if (!g_hash_table_contains(folder->wanted, key))
        folder_remember_attempt(folder, jobs_path);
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

gboolean folder_has_attempt(const Folder *folder, Slot slot)
{
    g_autofree char *name = key_of_slot(slot);
    return g_hash_table_contains(folder->whole, name);
}

void folder_want_again(Folder *folder, const char *path, gboolean wanted)
{
    /* The history may know a file by a longer path, so any of its folders may be the attempt's. */
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name && name[1]; name++) {
        if ((*name)[strspn(*name, "0123456789-")])
            continue;
        g_autofree char *key = key_of(name == names ? "" : name[-1], *name);
        if (wanted)
            g_hash_table_add(folder->wanted, g_steal_pointer(&key));
        else
            g_hash_table_remove(folder->wanted, key);
    }
}

gboolean folder_wants_again(const Folder *folder, Slot slot)
{
    g_autofree char *name = key_of_slot(slot);
    return g_hash_table_contains(folder->wanted, name);
}

static gboolean write_json(const char *folder, const char *name, json_object *value, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return draft_write_json(path, value, error);
}

json_object *folder_read_run(const Folder *folder, Slot slot)
{
    g_autofree char *place = folder_place(folder, slot);
    g_autofree char *path = g_build_filename(place, RUN_FILE, NULL);
    return json_object_from_file(path);
}

gboolean folder_announce(const Folder *folder, Slot slot, json_object *run, GError **error)
{
    g_autofree char *place = folder_place(folder, slot);
    return write_json(place, RUN_FILE, run, error);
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

gboolean folder_finish(const Folder *folder, Slot slot, json_object *run, json_object *jobs,
                       GError **error)
{
    g_autofree char *staged = folder_staging(folder, slot);
    g_autofree char *place = folder_place(folder, slot);
    /* The list of an earlier fetch goes first, since it would vouch for the new description. */
    g_autofree char *old_jobs = g_build_filename(place, JOBS_FILE, NULL);
    g_unlink(old_jobs);
    return folder_announce(folder, slot, run, error) &&
           write_json(staged, JOBS_FILE, jobs, error) && move_contents(place, staged, error) &&
           (g_rename(staged, place) == 0 || fail_on_file(error, "write", place));
}

char *folder_job_file(const char *attempt, json_object *job, const char *file)
{
    g_autofree char *name = folder_safe_name(json_string(job, "name"));
    gint64 id = json_integer(job, "id");
    return id ? g_strdup_printf("%s/%s~%" G_GINT64_FORMAT "/%s", attempt, name, id, file)
              : g_build_filename(attempt, name, file, NULL);
}

char *folder_artifact_file(const char *attempt, const char *name, gint64 id)
{
    g_autofree char *safe = folder_safe_name(name);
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
