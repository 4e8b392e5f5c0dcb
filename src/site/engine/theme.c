#include "site/engine/theme.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "site/engine/output.h"

enum { DEEPEST_FOLDER = 4 };

static const char *const asset_endings[] = {"css",  "js",    "svg",  "png",  "jpg",
                                            "jpeg", "gif",   "webp", "avif", "ico",
                                            "woff", "woff2", "ttf",  "otf",  NULL};

void theme_free(Theme *theme)
{
    mustache_free(theme->templates);
    g_hash_table_unref(theme->assets);
    g_free(theme);
}

/* The built-in files are indented for their readers, and it would be a third of each page. */
static char *without_indentation(const char *source)
{
    char *copy = g_malloc(strlen(source) + 1), *end = copy;
    while (*source) {
        *end++ = *source;
        source = *source == '\n' ? text_skip_blanks(source + 1) : source + 1;
    }
    *end = '\0';
    return copy;
}

/* Changes `text`. */
static gboolean add_template(Theme *theme, const char *name, char *text, GError **error)
{
    if (g_str_has_prefix(name, "parts/"))
        g_strchomp(text); /* so that punctuation can follow a partial */
    const char *after_mark = text_after(text, "\xEF\xBB\xBF");
    return mustache_add(theme->templates, name, after_mark ? after_mark : text, error);
}

static gboolean add_built_in(Theme *theme, const EmbeddedFile *file, GError **error)
{
    const char *asset = text_after(file->name, "static/");
    const char *template = text_after(file->name, "templates/");
    g_autofree char *text = asset || template ? without_indentation(file->text) : NULL;
    if (asset)
        g_hash_table_insert(theme->assets, g_strdup(asset), g_bytes_new(text, strlen(text)));
    if (!template || add_template(theme, template, text, error))
        return TRUE;
    g_prefix_error(error, "%s: ", file->name);
    return FALSE;
}

/* Adds to `names` the paths, from `folder`, of the files below its `below`. */
static void list_files(const char *folder, const char *below, guint depth, GPtrArray *names)
{
    g_autofree char *path = g_build_filename(folder, below, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *name = g_build_filename(below, entry, NULL);
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (*entry == '.')
            continue;
        if (g_file_test(inner, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(names, g_steal_pointer(&name));
        else if (depth < DEEPEST_FOLDER)
            list_files(folder, name, depth + 1, names);
    }
}

static gboolean is_asset(const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(asset_endings, ending);
}

static gboolean add_own(Theme *theme, const char *folder, const char *name, gboolean is_template,
                        GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return FALSE;
    gboolean is_text =
        is_template || g_str_has_suffix(name, ".css") || g_str_has_suffix(name, ".js");
    if (is_text && !g_utf8_validate(text, (gssize)length, NULL))
        return error_fail(error, "%s: not UTF-8 text; save it in that encoding", path);
    if (is_template) {
        if (add_template(theme, name, text, error))
            return TRUE;
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    if (name[strspn(name, OUTPUT_NAME_BYTES)])
        return error_fail(error,
                          "%s: a style, script, image or font must lie directly in %s, and have "
                          "only letters, digits, '.', '_' and '-' in its name",
                          path, folder);
    g_hash_table_insert(theme->assets, g_strdup(name), g_bytes_new(text, length));
    return TRUE;
}

/* A new partial is read once a template includes it, which may be another new one. */
static gboolean add_templates(Theme *theme, const char *folder, GPtrArray *names, GError **error)
{
    for (guint i = 0; i < names->len;) {
        if (!mustache_mentions(theme->templates, names->pdata[i])) {
            i++;
            continue;
        }
        if (!add_own(theme, folder, names->pdata[i], TRUE, error))
            return FALSE;
        g_ptr_array_remove_index(names, i);
        i = 0;
    }
    const char *missing = mustache_find_undefined(theme->templates);
    return !missing || error_fail(error,
                                  "%s: a template includes {{> %s}}, but there is no such "
                                  "file there or among the built-in ones",
                                  folder, missing);
}

static gboolean add_folder(Theme *theme, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, "", 0, names);
    g_ptr_array_sort(names, text_compare_items);
    guint unused = names->len;
    if (!add_templates(theme, folder, names, error))
        return FALSE;
    gboolean is_used = names->len < unused;
    for (guint i = 0; i < names->len; i++) {
        if (!is_asset(names->pdata[i]))
            continue;
        is_used |= g_hash_table_contains(theme->assets, names->pdata[i]);
        if (!add_own(theme, folder, names->pdata[i], FALSE, error))
            return FALSE;
    }
    return is_used || error_fail(error,
                                 "%s: %s; --templates takes a folder with files such as "
                                 "overview.html, parts/foot.html or theme.css",
                                 folder,
                                 g_file_test(folder, G_FILE_TEST_IS_DIR)
                                     ? "nothing here replaces a built-in file"
                                     : "no such folder");
}

/* A sum does not depend on the table's order. */
static void hash_asset(gpointer name, gpointer content, gpointer sum)
{
    gsize length;
    gconstpointer bytes = g_bytes_get_data(content, &length);
    *(guint64 *)sum += XXH3_64bits_withSeed(bytes, length, hash_text(0, name));
}

Theme *theme_load(const char *folder, GError **error)
{
    g_autoptr(Theme) theme = g_new0(Theme, 1);
    theme->templates = mustache_new();
    theme->assets =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (!add_built_in(theme, file, error))
            return NULL;
    if (folder && !add_folder(theme, folder, error))
        return NULL;
    g_hash_table_foreach(theme->assets, hash_asset, &theme->hash);
    return g_steal_pointer(&theme);
}
