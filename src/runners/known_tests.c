#include "runners/known_tests.h"

#include "runners/table.h"
#include "store/history.h"
#include "store/job_reports.h"
#include "store/test_files.h"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A format that several runners write is no sign of any of them. */
static guint find_runners(const GArray *reports)
{
    guint seen = 0;
    for (guint i = 0; i < reports->len; i++) {
        guint writers = runners_that_write(g_array_index(reports, JobReport, i).format);
        seen |= writers & (writers - 1) ? 0 : writers;
    }
    return seen;
}

static KnownTest start_test(const History *history, const Job *job, guint32 index, const char *file)
{
    const Test *test = &g_array_index(history->tests, Test, index);
    return (KnownTest){.suite = or_empty(test->suite),
                       .name = test->name,
                       .file = or_empty(file),
                       .path = "",
                       .format = "",
                       .report = "",
                       .message = "",
                       .job = job,
                       .is_changing = test->is_changing};
}

/* Of the reports that name a test, the first that shows its runner counts, else the first. */
static void offer_report(KnownTest *test, const JobReport *report, guint runners_seen)
{
    if (test->runner)
        return;
    KnownTest offered = *test;
    offered.format = report->format;
    offered.report = report->path;
    offered.runners_seen = runners_seen;
    offered.runner = runner_infer(&offered);
    if (offered.runner || !*test->format)
        *test = offered;
}

KnownTest known_test_read(const History *history, const Job *job, guint32 test, const char *message)
{
    gint position = test_list_find(history_results(history, job)->list, test);
    KnownTest known = start_test(
        history, job, test, position < 0 ? NULL : history_read_test_file(history, job, position));
    known.message = or_empty(message);
    g_autoptr(GArray) reports = history_read_reports(history, job);
    for (guint i = 0; i < reports->len; i++) {
        const JobReport *report = &g_array_index(reports, JobReport, i);
        if (test_list_find(report->list, test) >= 0)
            offer_report(&known, report, find_runners(reports));
    }
    return known;
}

/* Returns whether the job names any test that no later one did. */
static gboolean claim_tests(GArray *tests, const Job *job, const TestList *list)
{
    gboolean has_new = FALSE;
    for (guint i = 0; i < list->count; i++) {
        KnownTest *test = &g_array_index(tests, KnownTest, list->tests[i]);
        has_new |= !test->job;
        test->job = test->job ? test->job : job;
    }
    return has_new;
}

static void add_reports(GArray *tests, const History *history, const Job *job)
{
    g_autoptr(GArray) reports = history_read_reports(history, job);
    guint seen = find_runners(reports);
    for (guint i = 0; i < reports->len; i++) {
        const JobReport *report = &g_array_index(reports, JobReport, i);
        for (guint k = 0; k < report->list->count; k++) {
            KnownTest *test = &g_array_index(tests, KnownTest, report->list->tests[k]);
            if (test->job == job)
                offer_report(test, report, seen);
        }
    }
}

GArray *known_tests_read(const History *history, const GPtrArray *jobs)
{
    g_autofree const char **files = history_read_test_files(history);
    GArray *tests = g_array_sized_new(FALSE, FALSE, sizeof(KnownTest), history->tests->len);
    for (guint32 i = 0; i < history->tests->len; i++) {
        KnownTest test = start_test(history, NULL, i, files[i]);
        g_array_append_val(tests, test);
    }
    g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
    for (guint i = jobs->len; i-- > 0;) {
        const Job *job = jobs->pdata[i];
        const TestList *list = history_results(history, job)->list;
        if (g_hash_table_add(lists, (gpointer)list) && claim_tests(tests, job, list))
            add_reports(tests, history, job);
    }
    return tests;
}
