#include "runners/file_finder.h"

#include "base/text.h"

#define AMBIGUOUS GINT_TO_POINTER(-1)

/* The keys have dots between all parts, and the values are an index plus 1. */
struct FileFinder {
    GHashTable *wholes; /* each path, with and without its extension */
    GHashTable *tails;  /* the same, less some folders at the start */
};

static char *with_dots(const char *path)
{
    const char *rest = text_after(path, "./");
    char *dotted = g_strdelimit(g_strdup(rest ? rest : path), "/\\$", '.');
    for (char *end = dotted + strlen(dotted); end > dotted && end[-1] == '.';)
        *--end = '\0';
    return dotted;
}

static void add_path(FileFinder *finder, const char *path, gpointer value)
{
    g_hash_table_insert(finder->wholes, with_dots(path), value);
    for (const char *at = path; (at = strpbrk(at, "/\\"));) {
        char *tail = with_dots(++at);
        g_hash_table_insert(finder->tails, tail,
                            g_hash_table_contains(finder->tails, tail) ? AMBIGUOUS : value);
    }
}

FileFinder *file_finder_new(const GPtrArray *paths)
{
    FileFinder *finder = g_new(FileFinder, 1);
    finder->wholes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    finder->tails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i], *dot = strrchr(path, '.');
        add_path(finder, path, GUINT_TO_POINTER(i + 1));
        g_autofree char *stem =
            dot && dot > path && !strpbrk(dot, "/\\") ? g_strndup(path, (gsize)(dot - path)) : NULL;
        if (stem)
            add_path(finder, stem, GUINT_TO_POINTER(i + 1));
    }
    return finder;
}

void file_finder_free(FileFinder *finder)
{
    g_hash_table_unref(finder->wholes);
    g_hash_table_unref(finder->tails);
    g_free(finder);
}

/* Either may have folders at its start that the other lacks. */
static gint find_same(const FileFinder *finder, const char *name)
{
    gint found = GPOINTER_TO_INT(g_hash_table_lookup(finder->wholes, name));
    found = found ? found : GPOINTER_TO_INT(g_hash_table_lookup(finder->tails, name));
    for (const char *at = name; found <= 0 && (at = strchr(at, '.'));)
        found = GPOINTER_TO_INT(g_hash_table_lookup(finder->wholes, ++at));
    return found - 1;
}

/* What holds it may lack parts at its end: a class, or the file within a folder. */
static gint find_holder(const FileFinder *finder, const char *name)
{
    g_autofree char *dotted = with_dots(name);
    gint found = *dotted ? find_same(finder, dotted) : -1;
    for (char *dot; found < 0 && (dot = strrchr(dotted, '.')) && dot > dotted;) {
        *dot = '\0';
        found = find_same(finder, dotted);
    }
    return found;
}

gint file_finder_find(const FileFinder *finder, const KnownTest *test)
{
    const char *names[] = {test->file, test->suite, test->name};
    gint found = -1;
    for (gsize i = 0; found < 0 && i < G_N_ELEMENTS(names); i++)
        found = find_holder(finder, names[i]);
    return found;
}
