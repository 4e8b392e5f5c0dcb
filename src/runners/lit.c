/* LLVM's lit. Its filters search "Suite :: folder/file", and ignore case unless told otherwise. */
#include "runners/runner.h"

/* lit's JUnit has "-" for each dot of a suite, and "_" for each dot of a folder. */
#define DASH_OR_DOT "\1"
#define UNDERSCORE_OR_DOT "\2"

static char *identify(const KnownTest *test, const char **doubt)
{
    if (strstr(test->name, "/./"))
        return no_id(doubt, "lit runs the tests of a GoogleTest program in batches");
    g_autofree char *suite = g_strdup(test->suite), *path = g_strdup(test->name);
    if (!g_strv_contains(runner_lit.formats, test->format)) {
        g_strdelimit(suite, "-", *DASH_OR_DOT);
        for (char *at = strrchr(path, '/'); at && at-- > path;)
            if (*at == '_')
                *at = *UNDERSCORE_OR_DOT;
    }
    return g_strconcat(suite, *suite ? " :: " : "", path, ID_END, NULL);
}

static void blur(char *id)
{
    g_strdelimit(id, DASH_OR_DOT UNDERSCORE_OR_DOT "-_", '.');
}

static char *pattern_of(const GPtrArray *ids)
{
    g_autofree char *joined =
        ids_join(ids, &(Spelling){.open = ".*", .escaped = REGEX_BYTES}, "^(?-i:", "|", ")$");
    GString *pattern = g_string_new(joined);
    g_string_replace(pattern, DASH_OR_DOT, "[-.]", 0);
    g_string_replace(pattern, UNDERSCORE_OR_DOT, "[_.]", 0);
    return g_string_free(pattern, FALSE);
}

static void leave_out(GString *filter, const GPtrArray *ids)
{
    g_autofree char *pattern = pattern_of(ids);
    g_string_append(filter, ids->len ? pattern : "^$");
}

static void select_tests(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_string_append(arguments, "--allow-empty-runs");
    if (keep)
        shell_take(arguments, "--filter=", pattern_of(keep));
    if (drop->len)
        shell_take(arguments, "--filter-out=", pattern_of(drop));
}

/* No report says where a suite lies. */
static void reproduce(Reproduction *reproduction, G_GNUC_UNUSED const KnownTest *test,
                      const char *id)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (gpointer)id);
    shell_take(reproduction->line, "lit -v \"${TEST_DIR:?}\" --filter=", pattern_of(ids));
    g_string_append(reproduction->verdicts,
                    IS_BAD("*\" Tests (\"[1-9]*") IS_GOOD("*\"  Passed\"*"));
    reproduction->needs_build = TRUE;
}

const TestRunner runner_lit = {
    .name = "lit",
    .formats = FORMATS("lit", "lit-json"),
    .shape = "\t[^\t]+\\.\\w+\t\\z",
    .traces = "\\bRUN: |^Exit Code: \\d+$",
    .identify = identify,
    .blur = blur,
    .files = FILES_KNOWN,
    .leave_out = leave_out,
    .select = select_tests,
    .reproduce = reproduce,
};
