#include "readers/excerpts/rules.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "readers/formats/description.h"

static const char *const sign_names[] = {[SIGN_STOPPED] = "stopped",
                                         [SIGN_TEST] = "test",
                                         [SIGN_CRASH] = "crash",
                                         [SIGN_COMPILER] = "compiler",
                                         [SIGN_TEST_NAME] = "test_name",
                                         [SIGN_TOOL] = "tool",
                                         [SIGN_LINT] = "lint",
                                         [SIGN_EXCEPTION] = "exception",
                                         [SIGN_FAIL] = "fail",
                                         [SIGN_ERROR] = "error",
                                         [SIGN_EXIT] = "exit",
                                         [SIGN_WORDS] = "words",
                                         NULL};

static const char *const extent_names[] = {
    [EXTENT_DETAILS] = "details",     [EXTENT_AROUND] = "around",
    [EXTENT_BLOCK] = "block",         [EXTENT_PARAGRAPH] = "paragraph",
    [EXTENT_SECTION] = "section",     [EXTENT_BEFORE] = "before",
    [EXTENT_TRACEBACK] = "traceback", NULL};

G_NORETURN static void reject(const Description *file, const DescriptionEntry *entry)
{
    g_error("%s:%u: a rule cannot have \"%s = %s\".", file->origin, entry->line, entry->key,
            entry->value);
}

static int index_of_value(const char *const *names, const Description *file,
                          const DescriptionEntry *entry)
{
    guint index = text_index_of(names, entry->value);
    if (!names[index])
        reject(file, entry);
    return (int)index;
}

/* Each "sign" begins a rule. */
static void read_entry(GArray *rules, const Description *file, const DescriptionEntry *entry)
{
    if (g_str_equal(entry->key, "sign")) {
        ExcerptRule next = {(FailureSign)index_of_value(sign_names, file, entry)};
        g_array_append_val(rules, next);
        return;
    }
    ExcerptRule *rule = &g_array_index(rules, ExcerptRule, rules->len - 1);
    if (g_str_equal(entry->key, "extent"))
        rule->extent = (RuleExtent)index_of_value(extent_names, file, entry);
    else if (g_str_equal(entry->key, "before"))
        rule->lines_before = (guint)strtoul(entry->value, NULL, 10);
    else if (g_str_equal(entry->key, "clues"))
        rule->clues = description_unquote(entry->value);
    else if (g_str_equal(entry->key, "pattern"))
        rule->pattern = g_strdup(entry->value);
    else
        reject(file, entry);
}

GArray *rules_load(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(ExcerptRule));
    g_autoptr(GPtrArray) files = descriptions_embedded("src/readers/excerpts/rules/");
    for (guint i = 0; i < files->len; i++) {
        const Description *file = files->pdata[i];
        for (guint j = 0; j < file->entries->len; j++)
            read_entry(rules, file, description_entry(file, j));
    }
    return rules;
}
