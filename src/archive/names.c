#include "archive/names.h"

#include <string.h>

static const char *const text_endings[] = {".xml",  ".json", ".jsonl", ".ndjson", ".log",
                                           ".txt",  ".out",  ".trx",   ".tap",    ".md",
                                           ".html", ".eml",  ".junit", ".ctrf",   NULL};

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

gsize name_length_unrotated(const char *path)
{
    gsize length = name_length_uncompressed(path), end = length;
    while (end && g_ascii_isdigit(path[end - 1]))
        end--;
    gboolean is_rotated = end && end < length && path[end - 1] == '.' &&
                          without_ending(path, end - 1, text_endings) < end - 1;
    return is_rotated ? end - 1 : length;
}

void name_remove_extensions(char *name)
{
    name[name_length_unpacked(name)] = '\0';
    gsize end = name_length_unrotated(name);
    gsize stem = without_ending(name, without_ending(name, end, text_endings), text_endings);
    memmove(name + stem, name + end, strlen(name + end) + 1);
}

Extension name_extension(const char *path)
{
    Extension extension = {""};
    gsize end = name_length_unrotated(path), start = end;
    while (start && path[start - 1] != '.' && path[start - 1] != '/')
        start--;
    for (gsize i = 0;
         start && path[start - 1] == '.' && i < MIN(end - start, sizeof extension.text - 1); i++)
        extension.text[i] = g_ascii_tolower(path[start + i]);
    return extension;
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
