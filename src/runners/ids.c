#include "runners/ids.h"

#include <stdlib.h>

static void add_optional(GString *text, const char *more)
{
    g_string_append(text, more ? more : "");
}

void id_spell(GString *text, const char *id, const Spelling *spelling)
{
    for (const char *at = id; *at; at++) {
        if (*at == *ID_PART)
            add_optional(text, spelling->part);
        else if (*at == *ID_FILE)
            add_optional(text, spelling->file);
        else if (*at == *ID_END)
            add_optional(text, spelling->end);
        else if (*at == '\n')
            g_string_append(text, "\\n");
        else if (spelling->escaped && strchr(spelling->escaped, *at))
            g_string_append_c(g_string_append_c(text, '\\'), *at);
        else
            g_string_append_c(text, *at);
    }
    if (!strchr(id, *ID_END))
        add_optional(text, spelling->open);
}

char *ids_join(const GPtrArray *ids, const Spelling *spelling, const char *before,
               const char *separator, const char *after)
{
    GString *text = g_string_new(before);
    for (guint i = 0; i < ids->len; i++)
        id_spell(g_string_append(text, i ? separator : ""), ids->pdata[i], spelling);
    return g_string_free(g_string_append(text, after), FALSE);
}

static int compare_start(const void *start, const void *item)
{
    return strncmp(start, *(char *const *)item, strlen(start));
}

gboolean any_starts_with(const GPtrArray *sorted, const char *start)
{
    return sorted->len && bsearch(start, sorted->pdata, sorted->len, sizeof(char *), compare_start);
}

void id_fold_case(char *id)
{
    /* Where the lower case is longer, the id ends, and so stands for all that it starts. */
    char *out = id;
    for (const char *at = id; *at;) {
        gunichar lower = g_unichar_tolower(g_unichar_toupper(g_utf8_get_char(at)));
        at = g_utf8_next_char(at);
        if (out + g_unichar_to_utf8(lower, NULL) > at)
            break;
        out += g_unichar_to_utf8(lower, out);
    }
    *out = '\0';
}

void shell_add(GString *line, const char *option, const char *value)
{
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(line, "%s%s%s", line->len ? " " : "", option,
                           consists_of(value, WORD_BYTES "./:-") ? value : quoted);
}

void shell_take(GString *line, const char *option, char *value)
{
    shell_add(line, option, value);
    g_free(value);
}

void shell_add_path(GString *line, const char *path)
{
    shell_take(line, "", g_strconcat(strchr("-@", *path) ? "./" : "", path, NULL));
}
