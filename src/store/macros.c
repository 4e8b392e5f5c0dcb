#include "store/macros.h"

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

static gboolean expand(const GMatchInfo *match, GString *sql, G_GNUC_UNUSED gpointer data)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *name = parts[1];
    const char *first = parts[2];
    gsize before = sql->len;
    for (gsize i = 0; i < G_N_ELEMENTS(constants); i++)
        if (g_str_equal(name, constants[i].name))
            g_string_append_printf(sql, "%d", constants[i].value);
    for (gsize i = 0; first && i < G_N_ELEMENTS(enumerations); i++)
        if (g_str_equal(name, enumerations[i].name))
            append_words(sql, first, enumerations[i].words);
    if (first && (g_str_equal(name, "TEXT") || g_str_equal(name, "LINK")))
        strings_append_sql(sql, first, parts[3]);
    if (g_str_equal(name, "FIGURE"))
        figures_append_sql(sql);
    if (sql->len == before)
        g_string_append(sql, parts[0]);
    return FALSE;
}

char *macros_expand(const char *sql)
{
    if (!strchr(sql, '$'))
        return g_strdup(sql);
    g_autoptr(GRegex) macro =
        g_regex_new("\\$([A-Z_]+)(?:\\(([\\w.]+)(?:, ([\\w.]+))?\\))?", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(macro, sql, -1, 0, 0, expand, NULL, NULL);
}
