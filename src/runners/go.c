/* go test. It splits a pattern at each "|" and "/", and matches a subtest level by level. */
#include "runners/runner.h"

static char *identify(const KnownTest *test, const char **doubt)
{
    /* Go puts "_" for each blank. */
    if (strchr(test->name, ' ') ||
        !(g_str_has_prefix(test->name, "Test") || g_str_has_prefix(test->name, "Example") ||
          g_str_has_prefix(test->name, "Fuzz")) ||
        g_str_equal(test->name, "TestMain"))
        return no_id(doubt, DOUBT_NAME);
    return g_strdelimit(g_strconcat(test->name, "/", NULL), "/", *ID_END);
}

static void add_pattern(GString *text, const char *id)
{
    g_string_append(text, text->len ? "|^" : "^");
    id_spell(text, id, &(Spelling){.end = "$/^", .escaped = REGEX_BYTES});
    if (g_str_has_suffix(id, ID_END))
        g_string_truncate(text, text->len - strlen("/^"));
}

static char *pattern_of(const GPtrArray *ids)
{
    GString *pattern = g_string_new(ids->len ? "" : "^$");
    for (guint i = 0; i < ids->len; i++)
        add_pattern(pattern, ids->pdata[i]);
    return g_string_free(pattern, FALSE);
}

static void leave_out(GString *filter, const GPtrArray *ids)
{
    g_autofree char *pattern = pattern_of(ids);
    g_string_append(filter, pattern);
}

static void select_tests(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    if (keep)
        shell_take(arguments, "-run=", pattern_of(keep));
    if (drop->len)
        shell_take(arguments, "-skip=", pattern_of(drop));
}

static void reproduce(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    add_pattern(pattern, id);
    shell_add(reproduction->line, "go test -count=1 -v -run=", pattern->str);
    /* Some JUnit writers keep only the last part of a package's path. */
    gboolean is_package = g_ascii_isalnum(*test->suite) &&
                          (strchr(test->suite, '/') || g_str_equal(test->format, "go")) &&
                          !g_str_equal(test->suite, "command-line-arguments");
    shell_add(reproduction->line, "", is_package ? test->suite : "./...");

    /* A test passes where the subtest that is wanted is missing, so the name must be seen. */
    g_autoptr(GString) name = g_string_new(NULL);
    id_spell(name, test->name, &(Spelling){.escaped = "\\\"$`"});
    g_string_append_printf(reproduction->verdicts,
                           IS_BAD("*\"FAIL: %s (\"*") IS_GOOD("*\"PASS: %s (\"*")
                               IS_BAD("*\"RUN   %s\"*\"panic: \"*"),
                           name->str, name->str, name->str);
}

const TestRunner runner_go = {
    .name = "go",
    .formats = FORMATS("go", "gotestsum"),
    .shape = "\t(?:Test|Example|Fuzz)[^\t ]*\t",
    .own_shape = "\\A[\\w-]+(?:\\.[\\w-]+)+/",
    .traces = "_test\\.go:\\d",
    .identify = identify,
    .names_recur = TRUE,
    .has_subtests = TRUE,
    .leave_out = leave_out,
    .select = select_tests,
    .reproduce = reproduce,
};
