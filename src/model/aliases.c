#include "model/aliases.h"

#include <string.h>

#define BETWEEN " :: "

const char *alias_of(const Settings *settings, const char *name)
{
    const char *given = name;
    /* A circle of aliases ends after as many steps as there are aliases. */
    for (char **step = settings->aliases; name && *step; step += 2) {
        char **pair = settings->aliases;
        while (*pair && !g_str_equal(*pair, name))
            pair += 2;
        if (!*pair || !*pair[1] || g_str_equal(pair[1], given))
            break;
        name = pair[1];
    }
    return name;
}

gboolean alias_test(const Settings *settings, const char **suite, const char **name,
                    GStringChunk *text)
{
    const char *old_suite = *suite, *old_name = *name;
    g_autofree char *whole = g_strconcat(old_suite ? old_suite : "", BETWEEN, old_name, NULL);
    const char *renamed = alias_of(settings, whole), *between = strstr(renamed, BETWEEN);
    if (renamed != whole && between) {
        *suite = g_string_chunk_insert_len(text, renamed, between - renamed);
        *name = between + strlen(BETWEEN);
    } else {
        *suite = alias_of(settings, old_suite);
        *name = renamed != whole ? renamed : alias_of(settings, old_name);
    }
    return *suite != old_suite || *name != old_name;
}
