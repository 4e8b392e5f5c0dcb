#include "site/engine/input_files.h"

#include "archive/walk.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

/* A report often lies a few folders below the one from which it names its files. */
enum { FOLDERS_UP = 4, ZIP_BLOCK = 64 * 1024 };

typedef struct archive Zip;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, archive_read_free)

typedef struct {
    const FoundFile *file;
    gint64 size;
    gint member;        /* its number in the zip that `file` is, or -1 for `file` itself */
    gboolean is_listed; /* its own members were added */
} InputFile;

struct InputFiles {
    Walk *walk;
    GHashTable *by_path; /* to InputFile */
};

static void add_file(InputFiles *files, char *path, InputFile input)
{
    g_hash_table_insert(files->by_path, path, g_memdup2(&input, sizeof input));
}

InputFiles *input_files_new(const char *const *inputs, const char *logs)
{
    static const char *const nothing[] = {NULL};
    InputFiles *files = g_new(InputFiles, 1);
    files->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    files->walk = walk_inputs(inputs ? inputs : nothing, &(WalkRules){logs, nothing}, NULL);
    for (guint i = 0; files->walk && i < files->walk->files->len; i++) {
        const FoundFile *file = &g_array_index(files->walk->files, FoundFile, i);
        if (file->location && !file->refusal && !file->is_pipe)
            add_file(files, g_strdup(file->source.path), (InputFile){file, file->size, -1});
    }
    return files;
}

void input_files_free(InputFiles *files)
{
    g_hash_table_unref(files->by_path);
    if (files->walk)
        walk_free(files->walk);
    g_free(files);
}

/* NULL if it is no zip. */
static Zip *open_zip(const FoundFile *file)
{
    g_autoptr(Zip) zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    return archive_read_open_filename(zip, file->location, ZIP_BLOCK) == ARCHIVE_OK
               ? g_steal_pointer(&zip)
               : NULL;
}

/* If the report lies in a zip, adds the other files of that. */
static void list_zip_around(InputFiles *files, const char *report)
{
    InputFile *around = NULL;
    for (const char *slash = report; !around && (slash = strchr(slash + 1, '/'));) {
        g_autofree char *start = g_strndup(report, (gsize)(slash - report));
        around = g_hash_table_lookup(files->by_path, start);
    }
    if (!around || around->is_listed)
        return;
    around->is_listed = TRUE;
    const FoundFile *file = around->file;
    g_autoptr(Zip) zip = open_zip(file);
    struct archive_entry *entry;
    for (gint member = 0; zip && archive_read_next_header(zip, &entry) == ARCHIVE_OK; member++)
        if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_pathname(entry))
            add_file(files,
                     g_strconcat(file->source.path, "/", archive_entry_pathname(entry), NULL),
                     (InputFile){file, archive_entry_size(entry), member});
}

static GBytes *read_member(const InputFile *input)
{
    g_autoptr(Zip) zip = open_zip(input->file);
    struct archive_entry *entry;
    for (gint member = 0; member <= input->member; member++)
        if (!zip || archive_read_next_header(zip, &entry) != ARCHIVE_OK)
            return NULL;
    gsize size = (gsize)input->size;
    g_autofree char *bytes = g_malloc(size);
    return archive_read_data(zip, bytes, size) == (la_ssize_t)size
               ? g_bytes_new_take(g_steal_pointer(&bytes), size)
               : NULL;
}

/* The path is that of the CI machine, so any end of it may be what was archived. The longest end
 * wins, in the report's folder or one above. A bare name counts only beside the report. */
static const InputFile *find(const InputFiles *files, const char *report, const char *path)
{
    for (const char *end = path; end; end = strchr(end, '/')) {
        end += strspn(end, "/");
        g_autoptr(GString) place = g_string_new(report);
        for (guint up = 0; place->len && up <= (strchr(end, '/') ? FOLDERS_UP : 0); up++) {
            const char *slash = g_strrstr_len(place->str, (gssize)place->len - 1, "/");
            gsize folder = slash ? (gsize)(slash + 1 - place->str) : 0;
            g_string_append(g_string_truncate(place, folder), end);
            const InputFile *found = g_hash_table_lookup(files->by_path, place->str);
            if (found)
                return found;
            g_string_truncate(place, folder);
        }
    }
    return NULL;
}

GBytes *input_files_read_named(InputFiles *files, const char *report, const char *path, gsize limit)
{
    while (g_str_has_prefix(path, "./"))
        path += 2;
    g_autofree char *rooted = g_strconcat("/", path, "/", NULL);
    if (!*report || strstr(rooted, "/../"))
        return NULL;
    list_zip_around(files, report);
    const InputFile *found = find(files, report, path);
    const char *name = strrchr(path, '/');
    if (!found || found->size <= 0 || (gsize)found->size > limit || (name ? name[1] : *path) == '.')
        return NULL;
    if (found->member >= 0)
        return read_member(found);
    char *bytes;
    gsize size;
    return g_file_get_contents(found->file->location, &bytes, &size, NULL)
               ? g_bytes_new_take(bytes, size)
               : NULL;
}
