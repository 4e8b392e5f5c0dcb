#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/load.h"
#include "findings/compare/marks.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "readers/identity.h"
#include "runners/filters.h"

typedef void (*FilterWriter)(Filter *filter);

static const struct {
    const char *name;
    FilterWriter write;
} RUNNERS[] = {
    {"ctest", filter_for_ctest}, {"gtest", filter_for_gtest},   {"googletest", filter_for_gtest},
    {"lit", filter_for_lit},     {"pytest", filter_for_pytest}, {"go", filter_for_go},
};

static FilterWriter find_writer(const char *runner, GError **error)
{
    for (gsize i = 0; runner && i < G_N_ELEMENTS(RUNNERS); i++)
        if (g_ascii_strcasecmp(runner, RUNNERS[i].name) == 0)
            return RUNNERS[i].write;
    error_raise(error, ERROR_USAGE, "name the runner with --for: ctest, gtest, lit, pytest or go");
    return NULL;
}

static const Project *choose_project(const History *history, const char *name, GError **error)
{
    const GPtrArray *projects = history->projects;
    if (!name && projects->len == 1)
        return projects->pdata[0];
    for (guint i = 0; name && i < projects->len; i++)
        if (g_strcmp0(((const Project *)projects->pdata[i])->name, name) == 0)
            return projects->pdata[i];
    if (name)
        error_fail(error, "the history has no project named \"%s\"", name);
    else if (projects->len)
        error_raise(error, ERROR_USAGE,
                    "the history has several projects; name one with --project");
    else
        error_fail(error, "the history has no runs; add some with cidash ingest");
    return NULL;
}

/* A filter is one line, and a suite that failed outside its tests is no test to leave out. */
static gboolean can_be_named(const Test *test)
{
    return *test->name && !g_str_equal(test->name, OUTSIDE_ANY_TEST) &&
           !strpbrk(test->name, "\r\n") && !(test->suite && strpbrk(test->suite, "\r\n"));
}

/* The tests that fail now, and not in the way that they flake. */
static GHashTable *find_unexplained(const Findings *findings, const Branch *branch)
{
    GHashTable *tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < findings->open_failures->len; i++) {
        const Failure *failure = findings->open_failures->pdata[i];
        if (failure->job->run->branch == branch &&
            marks_blame(findings, failure, NULL, TRUE).mark == MARK_NEW)
            g_hash_table_add(tests, GUINT_TO_POINTER(failure->test));
    }
    return tests;
}

static void choose_tests(Filter *filter, const Findings *findings, const Project *project,
                         gboolean only_proven)
{
    const Branch *branch = branches_default(findings->branches, project);
    g_autoptr(GHashTable) unexplained = find_unexplained(findings, branch);
    for (guint32 i = 0; i < filter->known->len; i++) {
        const Flake *flake = findings_flake(findings, branch, i, NULL);
        Test *test = &g_array_index(filter->known, Test, i);
        if (flake && !flake->broken_now && (flake->proven || !only_proven) &&
            !g_hash_table_contains(unexplained, GUINT_TO_POINTER(i)))
            g_ptr_array_add(can_be_named(test) ? filter->tests : filter->refused, test);
    }
}

static void print_filter(const Invocation *invocation, const History *history, Filter *filter,
                         FilterWriter write)
{
    guint count = filter->tests->len + filter->refused->len;
    write(filter);
    puts(filter->text->str);
    for (guint i = 0; i < filter->refused->len; i++) {
        const Test *test = filter->refused->pdata[i];
        g_autofree char *name =
            sentence_subject(history, (guint32)(test - (Test *)history->tests->data), NULL);
        invocation_warn(invocation, "%s stays in: this runner's filter cannot single it out", name);
    }
    count -= filter->refused->len;
    invocation_say(invocation, "the filter leaves out %u flaky test%s", count, text_plural(count));
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_autofree char *runner = NULL, *project_name = NULL;
    gboolean only_proven = FALSE;
    const GOptionEntry entries[] = {
        {"for", 0, 0, G_OPTION_ARG_FILENAME, &runner, "ctest, gtest, lit, pytest or go", "RUNNER"},
        {"proven", 0, 0, G_OPTION_ARG_NONE, &only_proven,
         "Only tests that both passed and failed on one commit", NULL},
        {"project", 0, 0, G_OPTION_ARG_FILENAME, &project_name,
         "The project, if the history has several", "OWNER/REPO"},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (invocation->arguments[0])
        return error_raise(error, ERROR_USAGE, "quarantine takes no arguments; use --for RUNNER");
    FilterWriter write = find_writer(runner, error);
    g_autoptr(Store) store = write ? store_open(invocation->database, STORE_READ, error) : NULL;
    g_autoptr(History) history = store ? load_history(invocation, store, error) : NULL;
    const Project *project = history ? choose_project(history, project_name, error) : NULL;
    if (!project)
        return FALSE;
    g_autoptr(Findings) findings =
        findings_compute(history, invocation->settings, FINDINGS_FAILURES);
    if (!store_check(store, error))
        return FALSE;

    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    Filter filter = {history->tests, tests, refused, text};
    choose_tests(&filter, findings, project, only_proven);
    print_filter(invocation, history, &filter, write);
    return TRUE;
}

const Command quarantine_command = {
    .name = "quarantine",
    .usage = "--for RUNNER",
    .summary = "Print a filter that makes a test runner leave out the flaky tests",
    .details =
        "Tests that are broken now stay in. With no flaky tests, the filter leaves out none.\n"
        "\n"
        "  ctest -E \"$(cidash quarantine --for ctest)\"\n"
        "  ./unit-tests --gtest_filter=\"$(cidash quarantine --for gtest)\"\n"
        "  lit --filter-out \"$(cidash quarantine --for lit)\" test/\n"
        "  PYTEST_ADDOPTS=\"$(cidash quarantine --for pytest)\" pytest\n"
        "  go test -skip \"$(cidash quarantine --for go)\" ./...\n",
    .run = run,
};
