#include "store/macros.h"

#include "base/pattern.h"
#include "model/document.h"
#include "model/source.h"
#include "store/figures.h"
#include "store/strings.h"

#define CONSTANT(name) \
    { \
#name, name \
    }

static const struct {
    const char *name;
    int value;
} constants[] = {
    CONSTANT(STATUS_UNKNOWN), CONSTANT(STATUS_SUCCESS),    CONSTANT(STATUS_RUNNING),
    CONSTANT(SOURCE_PARTIAL), CONSTANT(SOURCE_SKIPPED),    CONSTANT(SOURCE_ERROR),
    CONSTANT(SOURCE_PRUNED),  CONSTANT(HOLDS_STEPS),       CONSTANT(HOLDS_ANNOTATIONS),
    CONSTANT(HOLDS_METRICS),  CONSTANT(HOLDS_ENVIRONMENT), CONSTANT(HOLDS_EXCERPTS),
};

static const struct {
    const char *name;
    const char *const *words;
} enumerations[] = {
    {"STATUS_NAME", status_names},
    {"CANCEL_REASON_NAME", cancel_reason_names},
    {"LEVEL_NAME", level_names},
    {"BETTER_NAME", better_names},
    {"SOURCE_STATUS_NAME", source_status_names},
};

static void append_words(GString *sql, const char *column, const char *const *words)
{
    g_string_append_printf(sql, "CASE %s", column);
    for (int value = 0; words[value]; value++)
        if (*words[value])
            g_string_append_printf(sql, " WHEN %d THEN '%s'", value, words[value]);
    g_string_append(sql, " END");
}

static void expand(const Span *groups, GString *sql)
{
    g_autofree char *name = span_dup(groups[1]);
    g_autofree char *first = span_dup(groups[2]);
    g_autofree char *second = span_dup(groups[3]);
    gsize before = sql->len;
    for (gsize i = 0; i < G_N_ELEMENTS(constants); i++)
        if (g_str_equal(name, constants[i].name))
            g_string_append_printf(sql, "%d", constants[i].value);
    for (gsize i = 0; first && i < G_N_ELEMENTS(enumerations); i++)
        if (g_str_equal(name, enumerations[i].name))
            append_words(sql, first, enumerations[i].words);
    if (first && (g_str_equal(name, "TEXT") || g_str_equal(name, "LINK")))
        strings_append_sql(sql, first, second);
    if (g_str_equal(name, "FIGURE"))
        figures_append_sql(sql);
    if (sql->len == before)
        g_string_append_len(sql, groups[0].text, (gssize)groups[0].length);
}

char *macros_expand(const char *sql)
{
    GString *expanded = g_string_new(NULL);
    for (Match match;
         strchr(sql, '$') && FIND("\\$([A-Z_]+)(?:\\(([\\w.]+)(?:, ([\\w.]+))?\\))?", sql, &match);
         sql = span_end(match.groups[0]))
        expand(match.groups, g_string_append_len(expanded, sql, match.groups[0].text - sql));
    return g_string_free(g_string_append(expanded, sql), FALSE);
}
