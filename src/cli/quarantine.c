#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/choice.h"
#include "cli/load.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "runners/quarantine.h"
#include "runners/table.h"

static void explain(const Invocation *invocation, const History *history, const TestRunner *runner,
                    const Quarantine *quarantine)
{
    for (guint i = 0; i < quarantine->refusals->len; i++) {
        const Refusal *refusal = &g_array_index(quarantine->refusals, Refusal, i);
        g_autofree char *name = sentence_subject(history, refusal->test, NULL);
        invocation_warn(invocation, "%s stays in: %s", name, refusal->reason);
    }
    if (quarantine->other_runners)
        invocation_say(invocation, "the filter passes over %u flaky test%s of other runners",
                       quarantine->other_runners, text_plural(quarantine->other_runners));
    guint count = quarantine->left_out;
    g_autofree char *condition =
        quarantine->unsure
            ? g_strdup_printf(", if %s has the same names as the reports", runner->name)
            : g_strdup("");
    invocation_say(invocation, "the filter leaves out %u flaky test%s%s", count, text_plural(count),
                   condition);
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_autofree char *runner_name = NULL, *project_name = NULL;
    gboolean only_proven = FALSE;
    const GOptionEntry entries[] = {
        {"for", 0, 0, G_OPTION_ARG_FILENAME, &runner_name, RUNNER_NAMES, "RUNNER"},
        {"proven", 0, 0, G_OPTION_ARG_NONE, &only_proven,
         "Only tests that both passed and failed on one commit", NULL},
        PROJECT_OPTION(&project_name),
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (invocation->arguments[0])
        return error_raise(error, ERROR_USAGE, "quarantine takes no arguments; use --for RUNNER");
    const TestRunner *runner = runner_named(runner_name, error);
    g_autoptr(Store) store = runner ? store_open(invocation->database, STORE_READ, error) : NULL;
    g_autoptr(History) history = store ? load_history(invocation, store, error) : NULL;
    const Project *project = history ? choose_project(history, project_name, error) : NULL;
    if (!project)
        return FALSE;
    g_autoptr(Findings) findings =
        findings_compute(history, invocation->settings, FINDINGS_FAILURES);
    g_auto(Quarantine) quarantine = quarantine_make(findings, project, runner, only_proven);
    if (!store_check(store, error))
        return FALSE;
    puts(quarantine.filter->str);
    explain(invocation, history, runner, &quarantine);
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
        "  go test -skip \"$(cidash quarantine --for go)\" ./...\n"
        "  mvn test -Dtest=\"$(cidash quarantine --for maven)\"',!*IT'\n"
        "  cidash quarantine --for gradle >flaky.gradle && gradle -I flaky.gradle test\n"
        "  npx jest -t \"$(cidash quarantine --for jest)\"\n"
        "  npx vitest run -t \"$(cidash quarantine --for vitest)\"\n"
        "  npx playwright test --grep-invert \"$(cidash quarantine --for playwright)\"\n"
        "  dotnet test --filter \"$(cidash quarantine --for dotnet)\"\n"
        "  cargo nextest run -E \"$(cidash quarantine --for nextest)\"\n",
    .run = run,
};
