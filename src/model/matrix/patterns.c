#include "model/matrix/patterns.h"

#include <string.h>

#include "base/error.h"
#include "base/pattern.h"
#include "model/matrix/ids.h"

typedef struct {
    char *family;
    Pattern *pattern;
} AxisPattern;

static void rule_free(gpointer data)
{
    AxisPattern *rule = data;
    g_free(rule->family);
    pattern_free(rule->pattern);
    g_free(rule);
}

GPtrArray *patterns_compile(char *const *setting, GError **error)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(rule_free);
    for (guint i = 0; setting && setting[i]; i += 2) {
        g_autoptr(GError) cause = NULL;
        Pattern *pattern = pattern_new(setting[i + 1], &cause);
        if (!pattern) {
            error_fail(error, "the pattern \"%s\" in [axes] is not valid: %s", setting[i],
                       cause->message);
            return NULL;
        }
        AxisPattern *rule = g_new(AxisPattern, 1);
        *rule = (AxisPattern){g_strdup(setting[i]), pattern};
        g_ptr_array_add(rules, rule);
    }
    return g_steal_pointer(&rules);
}

/* Patterns match bytes, so a group may end inside a character. */
static char *intern(const char *start, gssize length, GStringChunk *text)
{
    g_autofree char *valid = g_utf8_make_valid(start, length);
    return g_string_chunk_insert_const(text, valid);
}

static void fill_cell(const AxisPattern *rule, const Match *match, Cell *cell, GStringChunk *text)
{
    cell->family = intern(rule->family, -1, text);
    cell->series = intern(cell->name, -1, text);
    for (guint i = 1; i < MATCH_GROUPS; i++) {
        Span span = match->groups[i];
        const char *group = span.text && span.length ? pattern_group_name(rule->pattern, i) : NULL;
        if (!group)
            continue;
        char *value = intern(span.text, (gssize)span.length, text);
        if (g_str_equal(group, "family")) {
            cell->family = value;
        } else if (g_str_equal(group, "id")) {
            g_autofree char *series = g_strdup_printf(
                "%.*s" ID_MASK "%s", (int)(span.text - cell->name), cell->name, span_end(span));
            cell->series = intern(series, -1, text);
        } else {
            AxisValue axis = {intern(group, -1, text), value};
            g_array_append_val(cell->axes, axis);
        }
    }
}

gboolean patterns_apply(const GPtrArray *patterns, Cell *cell, GStringChunk *text)
{
    for (guint i = 0; i < patterns->len; i++) {
        const AxisPattern *rule = patterns->pdata[i];
        Match match;
        if (pattern_find(rule->pattern, cell->name, strlen(cell->name), 0, &match)) {
            fill_cell(rule, &match, cell, text);
            return TRUE;
        }
    }
    return FALSE;
}
