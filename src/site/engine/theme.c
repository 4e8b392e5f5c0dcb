#include "site/engine/theme.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/text.h"

void theme_free(Theme *theme)
{
    mustache_free(theme->templates);
    g_hash_table_unref(theme->assets);
    g_free(theme);
}

/* The built-in templates are indented for their readers, and it would be a third of each page. */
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

static gboolean add_file(Theme *theme, const EmbeddedFile *file, const char *folder,
                         guint *replaced, GError **error)
{
    const char *asset = text_after(file->name, "static/");
    const char *name = asset ? asset : text_after(file->name, "templates/");
    if (!name)
        return TRUE;

    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *text = NULL;
    gsize length = 0;
    if (path && g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (!g_file_get_contents(path, &text, &length, error))
            return FALSE;
        if (!g_utf8_validate(text, (gssize)length, NULL))
            return error_fail(error, "%s: not UTF-8 text; save it in that encoding", path);
        ++*replaced;
    }

    if (asset) {
        g_hash_table_insert(theme->assets, (gpointer)name,
                            text ? g_bytes_new(text, length)
                                 : g_bytes_new_static(file->text, file->length));
        return TRUE;
    }
    if (!text)
        text = without_indentation(file->text);
    if (g_str_has_prefix(name, "parts/"))
        g_strchomp(text); /* so that punctuation can follow a partial */
    const char *after_mark = text_after(text, "\xEF\xBB\xBF");
    if (mustache_add(theme->templates, name, after_mark ? after_mark : text, error))
        return TRUE;
    g_prefix_error(error, "%s: ", path ? path : file->name);
    return FALSE;
}

Theme *theme_load(const char *folder, GError **error)
{
    g_autoptr(Theme) theme = g_new(Theme, 1);
    theme->templates = mustache_new();
    theme->assets =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);

    guint replaced = 0;
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (!add_file(theme, file, folder, &replaced, error))
            return NULL;
    if (folder && !replaced) {
        error_fail(error,
                   "%s: %s; --templates takes a folder with files such as overview.html, "
                   "parts/foot.html or theme.css",
                   folder,
                   g_file_test(folder, G_FILE_TEST_IS_DIR) ? "nothing here replaces a built-in file"
                                                           : "no such folder");
        return NULL;
    }
    return g_steal_pointer(&theme);
}
