/* ctest and GoogleTest. gtest_discover_tests makes each test of the one a test of the other. */
#include "runners/runner.h"

static gboolean is_capitalised_word(const char *text)
{
    return g_ascii_isupper(*text) && consists_of(text, WORD_BYTES "/");
}

/* ctest's reports call a test's suite the same as the test. */
static gboolean has_suite(const KnownTest *test)
{
    return *test->suite && !g_str_equal(test->suite, test->name);
}

/* Where GoogleTest numbers the cases of a test, ctest has their values or types: "Fits/1" there may
 * be "Fits/42" here, and another test's "Fits/1". */
#define DOUBT_RENAMED "ctest and GoogleTest give the cases of a test different names"

static char *identify_for_ctest(const KnownTest *test, const char **doubt)
{
    gboolean is_googletest =
        test->runner ? test->runner == &runner_gtest
                     : is_capitalised_word(test->suite) && is_capitalised_word(test->name);
    if (!is_googletest || !has_suite(test))
        return g_strconcat(test->name, ID_END, NULL);
    if (strchr(test->suite, '/') || strchr(test->name, '/'))
        return no_id(doubt, DOUBT_RENAMED);
    return g_strconcat(test->suite, ".", test->name, ID_END, NULL);
}

/* CMake allows few groups in a pattern, so all names share one. */
static void leave_out_of_ctest(GString *filter, const GPtrArray *ids)
{
    g_autofree char *pattern = ids_join(ids, &(Spelling){.escaped = REGEX_BYTES}, "^(", "|", ")$");
    g_string_append(filter, ids->len ? pattern : "^$");
}

static const Spelling CTEST = {.end = "$", .escaped = REGEX_BYTES};

static void select_in_ctest(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    if (keep)
        shell_take(arguments, "-R ", ids_join(keep, &CTEST, "^(", "|", ")"));
    if (drop->len)
        shell_take(arguments, "-E ", ids_join(drop, &CTEST, "^(", "|", ")"));
}

static void reproduce_with_ctest(Reproduction *reproduction, G_GNUC_UNUSED const KnownTest *test,
                                 const char *id)
{
    g_autoptr(GString) pattern = g_string_new("^");
    id_spell(pattern, id, &CTEST);
    shell_add(reproduction->line,
              "ctest --test-dir \"${BUILD_DIR:-build}\" --output-on-failure -R ", pattern->str);
    g_string_append(reproduction->verdicts, IS_BAD("*\"***\"[FTE]*") IS_GOOD("*\"  Passed  \"*"));
    reproduction->needs_build = TRUE;
}

const TestRunner runner_ctest = {
    .name = "ctest",
    .kin = &runner_gtest,
    .formats = FORMATS("ctest", "ctest-log"),
    .shape = "\\A([^\t]+)\t\\1\t\\z",
    /* Many scripts write that shape too. Under ctest, GoogleTest says which one test it runs. */
    .traces = "(?i:\\bctest\\b)|^Note: Google Test filter = ",
    .identify = identify_for_ctest,
    /* CMake refuses a pattern that compiles to 32 KiB. */
    .longest_filter = 16000,
    .leave_out = leave_out_of_ctest,
    .select = select_in_ctest,
    .reproduce = reproduce_with_ctest,
};

/* GoogleTest has no escapes: "?" has to stand for each of its special characters. */
static char *identify_for_gtest(const KnownTest *test, const char **doubt)
{
    if (has_suite(test))
        return g_strdelimit(g_strconcat(test->suite, ID_FILE, test->name, ID_END, NULL), ":*", '?');
    const char *dot = strchr(test->name, '.');
    if (dot && strpbrk(test->name, "/<"))
        return no_id(doubt, DOUBT_RENAMED);
    if (!dot || !consists_of(test->name, WORD_BYTES ".") || strchr(dot + 1, '.'))
        return no_id(doubt, DOUBT_NAME);
    return g_strdelimit(g_strconcat(test->name, ID_END, NULL), ".", *ID_FILE);
}

static void cut_at_wildcard(char *id)
{
    id[strcspn(id, "?")] = '\0';
}

static const Spelling GTEST = {.file = ".", .open = "*"};

static void leave_out_of_gtest(GString *filter, const GPtrArray *ids)
{
    g_autofree char *patterns = ids_join(ids, &GTEST, "-", ":", "");
    g_string_append(filter, ids->len ? patterns : "*");
}

/* The first dash starts the patterns to leave out, so none may stand in a name. */
static char *join_for_gtest(const GPtrArray *ids)
{
    return ids ? g_strdelimit(ids_join(ids, &GTEST, "", ":", ""), "-", '?') : g_strdup("*");
}

static void select_in_gtest(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_autofree char *kept = join_for_gtest(keep), *dropped = join_for_gtest(drop);
    shell_take(arguments, "--gtest_filter=", g_strconcat(kept, *dropped ? "-" : "", dropped, NULL));
}

/* No report names the program. */
static void reproduce_with_gtest(Reproduction *reproduction, G_GNUC_UNUSED const KnownTest *test,
                                 const char *id)
{
    g_autoptr(GString) name = g_string_new(NULL);
    id_spell(name, id, &GTEST);
    shell_add(reproduction->line,
              "\"${TEST_PROGRAM:?}\" --gtest_filter=", g_strdelimit(name->str, "-", '?'));
    g_string_append(reproduction->verdicts, IS_GOOD("*\"[       OK ]\"*") IS_NEITHER(
                                                "*\"[  SKIPPED ]\"*") IS_BAD("*\"[ RUN      ]\"*"));
    reproduction->needs_build = TRUE;
}

const TestRunner runner_gtest = {
    .name = "gtest",
    .kin = &runner_ctest,
    .formats = FORMATS("gtest", "googletest-json"),
    .shape = "\\A[\\w/]+\t[\\w/]+\t",
    .own_shape = "\t[^\t]+\\.(?:cc|cpp|cxx|mm)\\z",
    .traces = "Expected equality of these values|^Value of: |\\bgtest\\b|test_detail\\.xml",
    .identify = identify_for_gtest,
    .blur = cut_at_wildcard,
    .files = FILES_KNOWN,
    .leave_out = leave_out_of_gtest,
    .select = select_in_gtest,
    .reproduce = reproduce_with_gtest,
};
