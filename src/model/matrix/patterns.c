#include "model/matrix/patterns.h"

#include "base/error.h"
#include "model/matrix/ids.h"

typedef struct {
    char *family;
    GRegex *regex;
    GPtrArray *groups; /* their names, in the pattern's order */
} Pattern;

static void pattern_free(gpointer data)
{
    Pattern *pattern = data;
    g_free(pattern->family);
    g_regex_unref(pattern->regex);
    g_ptr_array_unref(pattern->groups);
    g_free(pattern);
}

/* GRegex knows its groups by name, but cannot list them. */
static GPtrArray *list_groups(const GRegex *regex)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\(\\?(?:P?<|')(\\w+)", g_regex_get_pattern(regex), 0, 0);
    for (guint i = 0; parts[i] && parts[i + 1]; i += 2)
        if (!g_ptr_array_find_with_equal_func(groups, parts[i + 1], g_str_equal, NULL))
            g_ptr_array_add(groups, g_strdup(parts[i + 1]));
    return groups;
}

GPtrArray *patterns_compile(const GStrv setting, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(pattern_free);
    for (guint i = 0; setting && setting[i]; i += 2) {
        g_autoptr(GError) cause = NULL;
        GRegex *regex = g_regex_new(setting[i + 1], G_REGEX_DUPNAMES, 0, &cause);
        if (!regex) {
            error_fail(error, "the pattern \"%s\" in [axes] is not valid: %s", setting[i],
                       cause->message);
            return NULL;
        }
        Pattern *pattern = g_new(Pattern, 1);
        *pattern = (Pattern){g_strdup(setting[i]), regex, list_groups(regex)};
        g_ptr_array_add(patterns, pattern);
    }
    return g_steal_pointer(&patterns);
}

static void fill_cell(const Pattern *pattern, const GMatchInfo *match, Cell *cell,
                      GStringChunk *text)
{
    cell->family = g_string_chunk_insert_const(text, pattern->family);
    cell->series = g_string_chunk_insert_const(text, cell->name);
    for (guint i = 0; i < pattern->groups->len; i++) {
        const char *group = pattern->groups->pdata[i];
        gint start = -1, end = -1;
        if (!g_match_info_fetch_named_pos(match, group, &start, &end) || start >= end)
            continue;
        g_autofree char *value = g_strndup(cell->name + start, (gsize)(end - start));
        if (g_str_equal(group, "family")) {
            cell->family = g_string_chunk_insert_const(text, value);
        } else if (g_str_equal(group, "id")) {
            g_autofree char *series =
                g_strdup_printf("%.*s" ID_MASK "%s", start, cell->name, cell->name + end);
            cell->series = g_string_chunk_insert_const(text, series);
        } else {
            AxisValue axis = {g_string_chunk_insert_const(text, group),
                              g_string_chunk_insert_const(text, value)};
            g_array_append_val(cell->axes, axis);
        }
    }
}

gboolean patterns_apply(const GPtrArray *patterns, Cell *cell, GStringChunk *text)
{
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = patterns->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pattern->regex, cell->name, 0, &match)) {
            fill_cell(pattern, match, cell, text);
            return TRUE;
        }
    }
    return FALSE;
}
