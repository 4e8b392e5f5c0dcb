/* cargo nextest. An id is "io::copy" END "binary id" END. The output of plain cargo test does not
 * give the binary as nextest spells it, so an id from there ends after the name. */
#include "runners/runner.h"

static gboolean is_from_cargo(const KnownTest *test)
{
    return g_str_equal(test->format, "cargo");
}

static char *identify(const KnownTest *test, const char **doubt)
{
    if (is_from_cargo(test) && strstr(test->name, ".rs - "))
        return no_id(doubt, "nextest does not run the examples in documentation");
    /* nextest refuses a filter that names a binary which it does not have. */
    if (!test->runner && (strpbrk(test->suite, ". ") || strpbrk(test->name, ". ")))
        return no_id(doubt, DOUBT_NAME);
    gboolean has_binary = *test->suite && !is_from_cargo(test);
    return g_strconcat(test->name, ID_END, has_binary ? test->suite : NULL, ID_END, NULL);
}

static void add_test(GString *expression, const char *id)
{
    static const Spelling exactly = {.escaped = "\\/),"};
    g_auto(GStrv) parts = g_strsplit(id, ID_END, -1);
    if (*parts[1]) {
        id_spell(g_string_append(expression, "binary_id(="), parts[1], &exactly);
        g_string_append(expression, ") & ");
    }
    id_spell(g_string_append(expression, "test(="), parts[0], &exactly);
    g_string_append_c(expression, ')');
}

static void leave_out(GString *filter, const GPtrArray *ids)
{
    for (guint i = 0; i < ids->len; i++)
        add_test(g_string_append(filter, i ? " | " : "not ("), ids->pdata[i]);
    g_string_append(filter, ids->len ? ")" : "all()");
}

/* Shards name no binaries, since nextest fails on one that is gone. */
static void select_tests(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    static const Spelling names = {.end = "$", .escaped = REGEX_BYTES "/"};
    g_autofree char *kept = keep ? ids_join(keep, &names, "test(/^(?:", "|", ")/)") : NULL;
    g_autofree char *dropped =
        drop->len ? ids_join(drop, &names, " - test(/^(?:", "|", ")/)") : NULL;
    shell_take(arguments, "--no-tests=pass -E ", g_strconcat(kept ? kept : "all()", dropped, NULL));
}

static void reproduce(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    if (!is_from_cargo(test)) {
        g_autoptr(GString) expression = g_string_new(NULL);
        add_test(expression, id);
        shell_add(reproduction->line, "cargo nextest run --workspace -E ", expression->str);
        g_string_append(reproduction->verdicts, IS_BAD("*\" 1 test run: 0 passed\"*")
                                                    IS_GOOD("*\" 1 test run: 1 passed\"*"));
    } else if (*test->name != '-') {
        shell_add(reproduction->line, "cargo test --workspace -- --exact ", test->name);
        g_string_append(reproduction->verdicts,
                        IS_BAD("*\"error: test failed\"*") IS_GOOD("*\"result: ok. \"[1-9]*"));
    }
}

const TestRunner runner_nextest = {
    .name = "nextest",
    .formats = FORMATS("nextest", "cargo"),
    .shape = "\\A[\\w:/-]+\t[\\w:\\x80-\\xff]+\t\\z",
    .traces = "\\bnextest\\b|\\Athread '.*' (?:\\(\\d+\\) )?panicked at ",
    .identify = identify,
    .leave_out = leave_out,
    .select = select_tests,
    .reproduce = reproduce,
};
