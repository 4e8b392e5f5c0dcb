#include "runners/table.h"

#include "base/error.h"
#include "base/pattern.h"
#include "readers/identity.h"

static const TestRunner *const RUNNERS[] = {
    &runner_ctest,  &runner_gtest,      &runner_lit,    &runner_pytest,
    &runner_go,     &runner_maven,      &runner_gradle, &runner_jest,
    &runner_vitest, &runner_playwright, &runner_dotnet, &runner_nextest,
};
enum { RUNNER_COUNT = G_N_ELEMENTS(RUNNERS) };

/* Linux takes 128 KiB in one argument or variable. */
enum { LONGEST_ARGUMENT = 120 * 1000 };

/* These keep the names that any runner gives them. */
static const char *const COMMON_FORMATS[] = {"junit",  "gitlab-tests", "jenkins-tests",
                                             "testng", "nunit",        NULL};
/* Many runners write these too, each with names of its own making. Any other format is that of a
 * runner which the table lacks, such as Robot Framework. */
static const char *const RENAMING_FORMATS[] = {"allure", "allure-report", "ctrf", "tap", NULL};

const TestRunner *runner_named(const char *name, GError **error)
{
    if (name && g_ascii_strcasecmp(name, "googletest") == 0)
        return &runner_gtest;
    for (guint i = 0; name && i < RUNNER_COUNT; i++)
        if (g_ascii_strcasecmp(name, RUNNERS[i]->name) == 0)
            return RUNNERS[i];
    error_raise(error, ERROR_USAGE, "name the runner with --for: " RUNNER_NAMES);
    return NULL;
}

guint runners_that_write(const char *format)
{
    guint set = 0;
    for (guint i = 0; i < RUNNER_COUNT; i++)
        set |= (guint)g_strv_contains(RUNNERS[i]->formats, format) << i;
    return set;
}

typedef enum { BY_SHAPE, BY_OWN_SHAPE, BY_TRACES, SIGN_COUNT } Sign;

/* Those of the runners in `set` whose pattern for this sign matches. */
static guint narrow(guint set, Sign sign, const char *text)
{
    static Pattern *slots[RUNNER_COUNT][SIGN_COUNT];
    gsize length = strlen(text);
    for (guint i = 0; i < RUNNER_COUNT; i++) {
        const char *sources[] = {RUNNERS[i]->shape, RUNNERS[i]->own_shape, RUNNERS[i]->traces};
        if (set >> i & 1 &&
            !(sources[sign] &&
              pattern_matches(pattern_once(&slots[i][sign], sources[sign]), text, length)))
            set &= ~(1U << i);
    }
    return set;
}

static const TestRunner *only_one(guint set)
{
    return set && !(set & (set - 1)) ? RUNNERS[g_bit_nth_lsf(set, -1)] : NULL;
}

const TestRunner *runner_infer(const KnownTest *test)
{
    guint possible = runners_that_write(test->format);
    if (only_one(possible) || (!possible && !g_strv_contains(COMMON_FORMATS, test->format)))
        return only_one(possible);
    g_autofree char *shape = g_strjoin("\t", test->suite, test->name, test->file, NULL);
    possible = narrow(possible ? possible : (1U << RUNNER_COUNT) - 1, BY_SHAPE, shape);
    const TestRunner *runner = only_one(narrow(possible, BY_OWN_SHAPE, shape));
    runner = runner ? runner : only_one(possible & test->runners_seen);
    runner = runner ? runner : only_one(narrow(possible, BY_TRACES, test->message));
    return runner ? runner : only_one(narrow(possible, BY_TRACES, test->report));
}

gboolean runner_may_run(const TestRunner *runner, const KnownTest *test)
{
    if (test->runner)
        return test->runner == runner || test->runner == runner->kin;
    return !*test->format || g_strv_contains(runner->formats, test->format) ||
           g_strv_contains(COMMON_FORMATS, test->format) ||
           g_strv_contains(RENAMING_FORMATS, test->format);
}

gboolean runner_may_rename(const TestRunner *runner, const KnownTest *test)
{
    return test->runner ? test->runner != runner : g_strv_contains(RENAMING_FORMATS, test->format);
}

/* A secret was hidden in it, it was too long, or it was no UTF-8. */
static gboolean was_altered(const char *name)
{
    return strstr(name, "***") || strstr(name, "\n[…]\n") || strstr(name, "\xef\xbf\xbd");
}

char *runner_identify(const TestRunner *runner, const KnownTest *test, const char **doubt)
{
    *doubt = NULL;
    if (!*test->name || g_str_equal(test->name, OUTSIDE_ANY_TEST))
        return no_id(doubt, "it is no test, but a failure outside of any");
    if (test->is_changing)
        return no_id(doubt, "its name changes from run to run");
    if (was_altered(test->suite) || was_altered(test->name))
        return no_id(doubt, "the history lacks a part of its name");
    if (strchr(test->suite, '\n') || (strchr(test->name, '\n') && !runner->takes_newlines))
        return no_id(doubt, "this runner's filter cannot hold a line break");
    return runner->identify(test, doubt);
}

gboolean runner_can_select(const TestRunner *runner, const KnownTest *test)
{
    const char *doubt;
    g_autofree char *id = runner_identify(runner, test, &doubt);
    return id != NULL;
}

gsize runner_filter_limit(const TestRunner *runner)
{
    return runner->longest_filter ? runner->longest_filter : LONGEST_ARGUMENT;
}
