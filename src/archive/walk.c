#include "archive/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/names.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* File systems keep time coarsely: a file this fresh could change again and look the same. */
enum { SETTLING_MICROSECONDS = 20 * 1000 };

/* A folder with fewer names for each thread is not worth starting them for. */
enum { NAMES_FOR_A_THREAD = 32 };

typedef struct {
    GArray *files; /* FoundFile */
    guint threads;
    const WalkRules *rules;
    GArray *avoided; /* struct stat */
    char *logs;      /* resolved; NULL if there is none */
    gint64 now;
    guint input;
} Walker;

/* Where an INPUT is, and how much of that is left off its paths. */
typedef struct {
    char *location;
    gsize hidden;
    gboolean movable; /* its paths start at its own name, rather than at a logs folder */
} Root;

gboolean walk_passes_over(const char *name)
{
    /* Jobs are called ".NET 8" and ".net6", but no tool's own folder has a blank or ends so. */
    gboolean is_job = strchr(name, ' ') ||
                      (g_ascii_strncasecmp(name, ".net", 4) == 0 && !g_ascii_islower(name[4]));
    return (name[0] == '.' && (!is_job || name[1] == '_')) || g_str_equal(name, "__MACOSX") ||
           g_str_equal(name, "node_modules");
}

gint64 place_of(const char *path, const PlaceOptions *options)
{
    /* Compressing a file later does not make it another one. */
    guint64 hash = XXH3_64bits(path, name_length_uncompressed(path));
    const char *said[] = {options->workflow, options->run, options->job, options->commit,
                          options->branch};
    for (gsize i = 0; i < G_N_ELEMENTS(said); i++)
        hash = hash_text(hash, said[i]);
    return (gint64)hash;
}

static gint64 stamp_of(const Walker *walker, const struct stat *about)
{
    gint64 changed = about->st_ctim.tv_sec * G_USEC_PER_SEC + about->st_ctim.tv_nsec / 1000;
    if (!S_ISREG(about->st_mode) || ABS(walker->now - changed) < SETTLING_MICROSECONDS)
        return 0;
    gint64 parts[] = {about->st_size, (gint64)about->st_ino, about->st_mtim.tv_sec,
                      about->st_mtim.tv_nsec, changed};
    return (gint64)XXH3_64bits(parts, sizeof parts);
}

static FoundFile *add_file(Walker *walker, const char *location, gsize hidden)
{
    FoundFile file = {.location = g_strdup(location),
                      .input = walker->input,
                      .source = {.options = walker->rules->options, .modified = NAN}};
    file.source.path = location ? file.location + MIN(hidden, strlen(location)) : "stdin";
    file.source.place = place_of(file.source.path, &file.source.options);
    gboolean in_logs = location && walker->logs && hidden == strlen(walker->logs) + 1 &&
                       g_str_has_prefix(location, walker->logs);
    file.source.origin = in_logs ? 0 : (gint64)XXH3_64bits(location, hidden);
    g_array_append_val(walker->files, file);
    return &g_array_index(walker->files, FoundFile, walker->files->len - 1);
}

static void add_failure(Walker *walker, const char *location, gsize hidden, const char *cause)
{
    FoundFile *file = add_file(walker, location, hidden);
    file->refusal = cause;
    file->failed = TRUE;
}

static gboolean is_same(const struct stat *about, const struct stat *other)
{
    return about->st_ino == other->st_ino && about->st_dev == other->st_dev;
}

gboolean walk_is_same_file(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && is_same(&first, &second);
}

static gboolean is_avoided(const Walker *walker, const struct stat *about)
{
    for (guint i = 0; i < walker->avoided->len; i++)
        if (is_same(about, &g_array_index(walker->avoided, struct stat, i)))
            return TRUE;
    return FALSE;
}

/* The names in order; none for a folder that holds a built site. */
static GPtrArray *list_folder(DIR *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (g_str_equal(entry->d_name, SITE_MANIFEST)) {
            g_ptr_array_set_size(names, 0);
            break;
        }
        if (!walk_passes_over(entry->d_name))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    g_ptr_array_sort(names, text_compare_items);
    return names;
}

/* Some of the names in one folder. */
typedef struct {
    Walker walker;
    int folder;
    const char *location;
    gsize hidden;
    char **names, **end;
    GThread *thread;
} NameRange;

static void visit(Walker *walker, int parent, const char *name, const char *location, gsize hidden);

static gpointer visit_share(gpointer data)
{
    NameRange *share = data;
    g_autoptr(GString) child = g_string_new(share->location);
    if (!g_str_has_suffix(child->str, "/"))
        g_string_append_c(child, '/');
    gsize length = child->len;
    for (char **name = share->names; name < share->end; name++)
        visit(&share->walker, share->folder, *name,
              g_string_append(g_string_truncate(child, length), *name)->str, share->hidden);
    return NULL;
}

/* Looking at the files that were read before is much of what one more run costs. */
static void visit_on_threads(const NameRange *whole, guint count)
{
    g_autofree NameRange *shares = g_new(NameRange, count);
    gsize names = (gsize)(whole->end - whole->names);
    for (guint i = 0; i < count; i++) {
        shares[i] = *whole;
        shares[i].walker.files = g_array_new(FALSE, FALSE, sizeof(FoundFile));
        shares[i].walker.threads = 1;
        shares[i].names = whole->names + names * i / count;
        shares[i].end = whole->names + names * (i + 1) / count;
        shares[i].thread = g_thread_new("walk", visit_share, &shares[i]);
    }
    for (guint i = 0; i < count; i++) {
        g_thread_join(shares[i].thread);
        g_autoptr(GArray) found = shares[i].walker.files;
        g_array_append_vals(whole->walker.files, found->data, found->len);
    }
}

static void visit_folder(Walker *walker, int parent, const char *name, const char *location,
                         gsize hidden)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) {
        add_failure(walker, location, hidden, g_strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        return;
    }
    g_autoptr(GPtrArray) names = list_folder(folder);
    if (g_strcmp0(location, walker->logs) == 0)
        hidden = strlen(location) + 1;
    char **first = (char **)names->pdata;
    NameRange whole = {*walker, descriptor, location,
                       hidden,  first,      first ? first + names->len : NULL};
    guint threads = MIN(walker->threads, names->len / NAMES_FOR_A_THREAD);
    if (threads > 1)
        visit_on_threads(&whole, threads);
    else
        visit_share(&whole);
    closedir(folder);
}

/* `parent` is the open folder that has `name`, or AT_FDCWD for an INPUT. */
static void visit(Walker *walker, int parent, const char *name, const char *location, gsize hidden)
{
    gboolean is_input = parent == AT_FDCWD;
    struct stat about;
    if (fstatat(parent, name, &about, is_input ? 0 : AT_SYMLINK_NOFOLLOW) != 0) {
        add_failure(walker, location, hidden, g_strerror(errno));
        return;
    }
    if (is_avoided(walker, &about))
        return;
    if (S_ISDIR(about.st_mode)) {
        visit_folder(walker, parent, name, location, hidden);
        return;
    }
    FoundFile *file = add_file(walker, location, hidden);
    file->size = about.st_size;
    file->is_pipe = S_ISFIFO(about.st_mode);
    file->stamp = stamp_of(walker, &about);
    if (S_ISREG(about.st_mode))
        file->source.modified = (double)about.st_mtim.tv_sec + (double)about.st_mtim.tv_nsec / 1e9;
    if (S_ISLNK(about.st_mode))
        file->refusal = "a symbolic link, which is followed only when it is named as an INPUT";
    else if (!S_ISREG(about.st_mode) && !is_input)
        file->refusal = "not a regular file";
}

static gsize start_of_part_before(const char *location, gsize end)
{
    const char *slash = text_find_last(location, '/', end);
    return slash ? (gsize)(slash - location) + 1 : 0;
}

/* The length of `location` up to and with the slash after its logs folder, or 0. Any folder of
 * that name serves, so that an archive reads the same from another working directory. */
static gsize logs_prefix(const Walker *walker, const char *location, gboolean is_folder)
{
    g_autofree char *whole = g_strconcat(location, is_folder ? "/" : "", NULL);
    const char *rest = walker->logs ? text_after(whole, walker->logs) : NULL;
    if (rest && *rest == '/')
        return (gsize)(rest - whole) + 1;
    g_autofree char *name = g_path_get_basename(walker->rules->logs);
    g_autofree char *part = g_strconcat("/", name, "/", NULL);
    const char *found = g_strrstr(whole, part);
    return found ? (gsize)(found - whole) + strlen(part) : 0;
}

static gboolean find_root(const Walker *walker, const char *input, Root *root, GError **error)
{
    struct stat about;
    if (stat(input, &about) != 0)
        return error_fail(error, "%s: %s. An INPUT is a file, a folder or an archive of CI output.",
                          input, g_strerror(errno));
    /* A folder goes by its real name, and a file by the one it was given: it may be a pipe. */
    gboolean is_folder = S_ISDIR(about.st_mode);
    g_autofree char *folder = is_folder ? g_strdup(input) : g_path_get_dirname(input);
    g_autofree char *name = is_folder ? NULL : g_path_get_basename(input);
    g_autofree char *resolved = realpath(folder, NULL);
    root->location = g_build_filename(resolved ? resolved : folder, name, NULL);
    root->hidden = logs_prefix(walker, root->location, is_folder);
    root->movable = !root->hidden;
    if (root->movable)
        root->hidden = start_of_part_before(root->location, strlen(root->location));
    return TRUE;
}

/* `a/junit.xml b/junit.xml` are two places: each gets as many folders as tell them apart. */
static void separate_namesakes(GArray *roots)
{
    for (gboolean moved = TRUE; moved;) {
        g_autoptr(GHashTable) first_of = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < roots->len; i++) {
            const Root *root = &g_array_index(roots, Root, i);
            if (!root->movable)
                continue;
            const char *first = g_hash_table_lookup(first_of, root->location + root->hidden);
            if (!first)
                g_hash_table_insert(first_of, root->location + root->hidden, root->location);
            else if (!g_str_equal(first, root->location))
                g_hash_table_add(shared, root->location + root->hidden);
        }
        moved = FALSE;
        for (guint i = 0; i < roots->len; i++) {
            Root *root = &g_array_index(roots, Root, i);
            if (root->movable && root->hidden > 1 &&
                g_hash_table_contains(shared, root->location + root->hidden)) {
                root->hidden = start_of_part_before(root->location, root->hidden - 1);
                moved = TRUE;
            }
        }
    }
}

static void root_clear(gpointer root)
{
    g_free(((Root *)root)->location);
}

Walk *walk_inputs(const char *const *inputs, const WalkRules *rules, GError **error)
{
    g_autoptr(Walk) walk = g_new(Walk, 1);
    walk->files = g_array_new(FALSE, FALSE, sizeof(FoundFile));
    g_autofree char *logs = realpath(rules->logs, NULL);
    g_autoptr(GArray) avoided = g_array_new(FALSE, FALSE, sizeof(struct stat));
    Walker walker = {walk->files, rules->threads, rules, avoided, logs, g_get_real_time(), 0};
    for (const char *const *path = rules->avoid; *path; path++) {
        struct stat about;
        if (stat(*path, &about) == 0)
            g_array_append_val(avoided, about);
    }

    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(Root));
    g_array_set_clear_func(roots, root_clear);
    for (const char *const *input = inputs; *input; input++) {
        Root root = {0};
        if (!g_str_equal(*input, "-") && !find_root(&walker, *input, &root, error))
            return NULL;
        g_array_append_val(roots, root);
    }
    separate_namesakes(roots);
    for (; walker.input < roots->len; walker.input++) {
        const Root *root = &g_array_index(roots, Root, walker.input);
        if (root->location)
            visit(&walker, AT_FDCWD, root->location, root->location, root->hidden);
        else
            add_file(&walker, NULL, 0)->is_pipe = TRUE;
    }
    return g_steal_pointer(&walk);
}

void walk_free(Walk *walk)
{
    for (guint i = 0; i < walk->files->len; i++)
        g_free(g_array_index(walk->files, FoundFile, i).location);
    g_array_unref(walk->files);
    g_free(walk);
}
