#include "archive/names.h"

#include <string.h>

static gsize without_ending(const char *name, gsize length, const char *const *endings)
{
    for (; *endings; endings++) {
        gsize size = strlen(*endings);
        if (length > size && g_ascii_strncasecmp(name + length - size, *endings, size) == 0)
            return length - size;
    }
    return length;
}

gsize name_length_uncompressed(const char *path)
{
    static const char *const endings[] = {".gz", ".xz", ".zst", ".bz2", NULL};
    return without_ending(path, strlen(path), endings);
}

gsize name_length_unpacked(const char *name)
{
    static const char *const endings[] = {".zip", ".tar", ".tgz", ".txz", NULL};
    return without_ending(name, name_length_uncompressed(name), endings);
}

gsize name_length_of_stem(const char *name)
{
    static const char *const endings[] = {".xml",  ".json", ".jsonl", ".ndjson", ".log",
                                          ".txt",  ".out",  ".trx",   ".tap",    ".md",
                                          ".html", ".eml",  ".junit", ".ctrf",   NULL};
    gsize length = without_ending(name, name_length_unpacked(name), endings);
    return without_ending(name, length, endings);
}

gboolean name_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

gboolean name_promises_results(const char *path)
{
    static const char *const endings[] = {".xml", ".trx", ".json", ".tap", ".log", NULL};
    gsize length = name_length_uncompressed(path);
    return without_ending(path, length, endings) < length || name_length_unpacked(path) < length;
}

static gboolean continues_word(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '+' || *at == '#' ||
           (*at == '.' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]));
}

GStrv name_words(const char *name)
{
    GPtrArray *words = g_ptr_array_new();
    for (const char *at = name; *at;) {
        const char *start = at++;
        if (!g_ascii_isalnum(*start))
            continue;
        while (continues_word(at))
            at++;
        g_ptr_array_add(words, g_ascii_strdown(start, at - start));
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

gboolean name_word_is_generic(const char *word)
{
    static const char *const words[] = {
        "archive", "artifact", "artifacts", "jobs",        "junit",   "log",      "logs",
        "output",  "report",   "reports",   "result",      "results", "surefire", "target",
        "test",    "tests",    "testlog",   "testresults", "xml",     "xunit",    NULL};
    return g_strv_contains(words, word);
}

gboolean name_is_generic(const char *name)
{
    g_auto(GStrv) words = name_words(name);
    for (char **word = words; *word; word++)
        if (!name_word_is_generic(*word))
            return FALSE;
    /* Alone, "test" is a common name of a job; and a name in another script has no words here. */
    return words[0] &&
           (words[1] || (!g_str_equal(words[0], "test") && !g_str_equal(words[0], "tests")));
}
