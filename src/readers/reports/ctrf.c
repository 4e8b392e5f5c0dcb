/* The Common Test Report Format. */
#include "readers/json.h"
#include "readers/reports/report.h"

/* Moments should be milliseconds, but some writers give seconds. */
static double moment_of(json_object *summary, const char *key)
{
    double moment = json_number(summary, key);
    return moment > 1e11 ? moment / 1000 : moment;
}

/* The suite is a list of names, and was one string in earlier versions. */
static const char *suite_of(Report *report, json_object *test, GString *path)
{
    json_object *suite = json_get(test, "suite");
    const char *text = json_string(suite, "");
    g_string_assign(path, text ? text : "");
    for (gsize i = 0; i < json_count(suite); i++)
        if ((text = json_string(json_item(suite, i), "")))
            g_string_append(g_string_append(path, path->len ? " > " : ""), text);
    if (!path->len && (text = json_string(test, "filePath")))
        g_string_assign(path, text);
    return report_suite(report, path->str, path->len);
}

static void explain(Report *report, json_object *attempt)
{
    report_explain(report, json_string(attempt, "message"));
    report_explain(report, json_string(attempt, "trace"));
}

static guint retries_of(json_object *test, ResultStatus status)
{
    gint64 retries = json_integer(test, "retries");
    json_object *attempts = json_get(test, "retryAttempts");
    if (retries <= 0 && status == RESULT_PASSED)
        retries = json_true(test, "flaky") || json_is(json_item(attempts, 0), "status", "failed");
    return (guint)CLAMP(retries, 0, G_MAXUINT16);
}

static void read_test(Report *report, json_object *test, GString *path)
{
    static const ResultWord outcomes[] = {{"passed", RESULT_PASSED},   {"skipped", RESULT_SKIPPED},
                                          {"pending", RESULT_SKIPPED}, {"other", RESULT_SKIPPED},
                                          {"failed", RESULT_FAILED},   {NULL, RESULT_FAILED}};
    ResultStatus status = report_outcome(report, outcomes, json_string(test, "status"));
    if (status == RESULT_FAILED && json_is(test, "rawStatus", "timedOut"))
        status = RESULT_TIMEOUT;
    guint retries = retries_of(test, status);
    if (status != RESULT_PASSED)
        explain(report, test);
    else if (retries)
        explain(report, json_item(json_get(test, "retryAttempts"), 0));
    Result *result =
        report_add(report, suite_of(report, test, path), json_copy(report->document, test, "name"),
                   status, json_number(test, "duration") / 1000);
    result->retries = retries;
}

static gboolean recognise_ctrf(Input *input)
{
    json_object *root = input_json(input);
    return json_object_is_type(json_get(root, "results.tests"), json_type_array) ||
           json_is(root, "reportFormat", "CTRF");
}

static gboolean read_ctrf(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    json_object *summary = json_get(input_json(input), "results.summary");
    g_auto(JsonTests) tests;
    json_tests_init(&tests, input, json_get(input_json(input), "results.tests"));
    g_autoptr(GString) path = g_string_new(NULL);
    Report report;
    report_init(&report, document, "ctrf");
    while (json_tests_next(&tests))
        if (json_has(tests.item, "name") && json_has(tests.item, "status"))
            read_test(&report, tests.item, path);
    report_span(&report, moment_of(summary, "start"), moment_of(summary, "stop"));
    if (json_integer(summary, "failed") > 0 && !input->cut_short)
        report_expect_failure(&report);
    report_check_json(&report, input, &tests);
    report_finish(&report, input, tests.array != NULL);
    return TRUE;
}

const Reader ctrf_reader = {"ctrf", recognise_ctrf, read_ctrf};
