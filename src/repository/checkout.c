#include "repository/checkout.h"

#include "base/decode.h"
#include "base/text.h"
#include "repository/git.h"

enum { MOST_ENTRIES = 200 * 1000 };

/* In the order in which GitHub and GitLab look. */
static const char *const CODEOWNERS_PATHS[] = {".github/CODEOWNERS", "CODEOWNERS",
                                               "docs/CODEOWNERS", ".gitlab/CODEOWNERS"};

static gboolean is_source_folder(const char *location, const char *name, const char *logs)
{
    g_autofree char *whole = g_canonicalize_filename(location, NULL);
    g_autofree char *site_mark = g_build_filename(location, ".cidash-site", NULL);
    return !g_str_equal(name, "node_modules") && !g_str_equal(whole, logs) &&
           !g_file_test(site_mark, G_FILE_TEST_EXISTS);
}

/* `below` is "" or ends with "/". */
static void list_folder(const char *top, const char *below, const char *logs, GPtrArray *paths)
{
    g_autofree char *folder = g_build_filename(top, below, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name;
         entries && paths->len < MOST_ENTRIES && (name = g_dir_read_name(entries));) {
        g_autofree char *location = g_build_filename(folder, name, NULL);
        if (*name == '.' || strchr(name, '\n') || g_file_test(location, G_FILE_TEST_IS_SYMLINK))
            continue;
        if (!g_file_test(location, G_FILE_TEST_IS_DIR)) {
            g_ptr_array_add(paths, g_strconcat(below, name, "\n", NULL));
        } else if (is_source_folder(location, name, logs)) {
            g_autofree char *inner = g_strconcat(below, name, "/", NULL);
            list_folder(top, inner, logs, paths);
        }
    }
}

static char *list_plain_files(const char *folder, const char *logs)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *whole_logs = g_canonicalize_filename(logs, NULL);
    list_folder(folder, "", whole_logs, paths);
    g_ptr_array_sort(paths, text_compare_items);
    g_ptr_array_add(paths, NULL);
    return g_strjoinv("", (char **)paths->pdata);
}

const char *checkout_find_codeowners(const char *folder)
{
    for (gsize i = 0; i < G_N_ELEMENTS(CODEOWNERS_PATHS); i++) {
        g_autofree char *path = g_build_filename(folder, CODEOWNERS_PATHS[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return CODEOWNERS_PATHS[i];
    }
    return NULL;
}

gboolean checkout_read(const char *folder, gboolean is_clone, const char *logs, Checkout *checkout,
                       GStringChunk *text, GError **error)
{
    checkout->codeowners_path = checkout_find_codeowners(folder);
    if (checkout->codeowners_path) {
        g_autofree char *path = g_build_filename(folder, checkout->codeowners_path, NULL);
        g_autofree char *content = decode_file(path, error);
        if (!content)
            return FALSE;
        checkout->codeowners = g_string_chunk_insert(text, content);
    }
    g_autofree char *files = is_clone ? git_list_files(folder) : NULL;
    if (!files && checkout->codeowners)
        files = list_plain_files(folder, logs);
    checkout->files = files ? g_string_chunk_insert(text, files) : NULL;
    return TRUE;
}
