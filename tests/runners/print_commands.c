/* print-commands HISTORY GOOD BAD
 * For each failure of the latest job, prints its name, the command to reproduce it and that to
 * bisect it. Each ends with a NUL, and a missing command is empty. */
#include <stdio.h>

#include "cli/settings.h"
#include "findings/findings.h"
#include "runners/commands.h"
#include "store/history.h"

static void print_field(const char *text)
{
    printf("%s%c", text ? text : "", '\0');
}

int main(int argc, char **argv)
{
    store_init();
    g_autoptr(Settings) settings = settings_load(NULL, NULL);
    g_autoptr(Store) store = argc == 4 ? store_open(argv[1], STORE_READ, NULL) : NULL;
    g_autoptr(History) history = store && settings ? history_load(store, settings, NULL) : NULL;
    if (!history || !history->jobs->len)
        return 1;
    g_autoptr(Findings) findings = findings_compute(history, settings, FINDINGS_FAILURES);
    const Job *job = history->jobs->pdata[history->jobs->len - 1];
    const JobResults *results = history_results(history, job);
    for (guint i = 0; i < results->outcome_count; i++) {
        guint32 test = results->outcomes[i].test;
        if (result_verdict(results->outcomes[i].status) != VERDICT_FAIL)
            continue;
        g_autofree char *reproduce = command_to_reproduce(findings, job, test);
        g_autofree char *bisect = command_to_bisect(findings, job, test, argv[2], argv[3]);
        print_field(g_array_index(history->tests, Test, test).name);
        print_field(reproduce);
        print_field(bisect);
    }
    return 0;
}
