/* Allure: the results that its adapters write, a file for each attempt at a test, and the report
 * that `allure generate` makes of them. A report tells of its tests three times, and any of its
 * files may have been archived without the others, so each is read for what it has. */
#include "base/pattern.h"
#include "base/text.h"
#include "readers/json.h"
#include "readers/reports/report.h"

static const ResultWord outcomes[] = {{"passed", RESULT_PASSED},   {"skipped", RESULT_SKIPPED},
                                      {"pending", RESULT_SKIPPED}, {"unknown", RESULT_SKIPPED},
                                      {"broken", RESULT_ERROR},    {"failed", RESULT_FAILED},
                                      {NULL, RESULT_FAILED}};

static ResultStatus status_of(Report *report, json_object *test)
{
    const char *word = json_string(test, "status");
    if (word && strcmp(word, "unknown") != 0)
        return report_outcome(report, outcomes, word);
    report_doubt(report, "a test has no outcome, so it may not have finished");
    return RESULT_SKIPPED;
}

/* Widens the report's time, and returns the duration. A report keeps its times under "time". */
static double read_times(Report *report, json_object *test)
{
    json_object *times = json_has(test, "time") ? json_get(test, "time") : test;
    double start = json_number(times, "start");
    double stop = json_number(times, "stop");
    report_span(report, start / 1000, stop / 1000);
    return (stop - start) / 1000;
}

static const char *label_of(json_object *test, const char *name)
{
    json_object *labels = json_get(test, "labels");
    for (gsize i = 0; i < json_count(labels); i++)
        if (json_is(json_item(labels, i), "name", name))
            return json_string(json_item(labels, i), "value");
    return NULL;
}

static void append_part(GString *text, const char *separator, const char *part)
{
    if (part)
        g_string_append(g_string_append(text, text->len ? separator : ""), part);
}

/* JavaScript's adapters add the number of the retry as a parameter. A report forgets that it was
 * to be excluded, and its tree has only the value. */
static gboolean counts_retries(json_object *test, json_object *parameter)
{
    const char *value = json_string(parameter, "");
    return json_is(parameter, "name", "Retry") ||
           (value && json_integer(test, "retriesCount") > 0 &&
            json_is(test, "retriesCount", value + strspn(value, "# ")));
}

/* NULL for one that does not tell tests apart. A secret one is known by the test's own digest. */
static const char *parameter_of(json_object *test, json_object *parameter)
{
    if (json_true(parameter, "excluded") || counts_retries(test, parameter))
        return NULL;
    if (json_is(parameter, "mode", "masked") || json_is(parameter, "mode", "hidden"))
        return json_string(test, "historyId");
    return json_string(parameter, json_object_is_type(parameter, json_type_object) ? "value" : "");
}

/* Parameters join the name, since a name that repeats is taken for a retry. pytest has put them
 * there already, and Playwright's browser is in the suite. */
static const char *name_of(Report *report, json_object *test, const char *suite)
{
    const char *name = json_string(test, json_string(test, "name") ? "name" : "fullName");
    json_object *parameters = json_get(test, "parameters");
    g_autoptr(GString) values = g_string_new(NULL);
    for (gsize i = 0; name && !g_str_has_suffix(name, "]") && i < json_count(parameters); i++) {
        const char *value = parameter_of(test, json_item(parameters, i));
        const char *rest = value && suite ? text_after(suite, value) : NULL;
        if (!rest || (*rest && !text_after(rest, " > ")))
            append_part(values, ", ", value);
    }
    return values->len ? document_printf(report->document, "%s [%s]", name, values->str)
                       : document_text(report->document, name, -1);
}

static Result *add_test(Report *report, json_object *test, const GString *path)
{
    const char *suite = report_suite(report, path->str, path->len);
    ResultStatus status = status_of(report, test);
    if (status == RESULT_SKIPPED && text_after(report->message->str, "XFAIL"))
        status = RESULT_XFAIL;
    return report_add(report, suite, name_of(report, test, suite), status,
                      read_times(report, test));
}

static void explain(Report *report, json_object *attempt)
{
    static const char *const places[] = {
        "statusDetails", "statusDetails.message", "statusDetails.trace", "statusMessage",
        "statusTrace",   "error.message",         "error.trace"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        report_explain(report, json_string(attempt, places[i]));
}

/* Results that were never cleared away are listed as retries too, so only failures count. */
static guint read_retries(Report *report, json_object *test, gboolean passed)
{
    json_object *attempts = json_get(test, json_has(test, "extra") ? "extra.retries" : "retries");
    guint failures = 0;
    for (gsize i = 0; i < json_count(attempts); i++) {
        json_object *attempt = json_item(attempts, i);
        if (!json_is(attempt, "status", "failed") && !json_is(attempt, "status", "broken"))
            continue;
        if (failures++ == 0 && passed)
            explain(report, attempt);
    }
    return failures;
}

/* Attachments hang on the test, or on its steps at any depth. A report has these in stages. */
static void attach(Report *report, json_object *holder)
{
    static const char *const inner[] = {"steps", "afterStages"};
    json_object *attachments = json_get(holder, "attachments");
    for (gsize i = 0; i < json_count(attachments); i++)
        report_attach(report, json_string(json_item(attachments, i), "source"));
    if (json_get(holder, "testStage"))
        attach(report, json_get(holder, "testStage"));
    for (gsize i = 0; i < G_N_ELEMENTS(inner); i++)
        for (gsize j = 0; j < json_count(json_get(holder, inner[i])); j++)
            attach(report, json_item(json_get(holder, inner[i]), j));
}

static void read_test(Report *report, json_object *test, gboolean is_raw)
{
    static const char *const levels[] = {"parentSuite", "suite", "subSuite"};
    static const char *const substitutes[] = {"testClass", "package", "feature"};
    g_autoptr(GString) path = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++)
        append_part(path, " > ", label_of(test, levels[i]));
    /* A report's tree of suites has no substitutes, and its tests must have the same names. */
    for (gsize i = 0; is_raw && !path->len && i < G_N_ELEMENTS(substitutes); i++)
        append_part(path, "", label_of(test, substitutes[i]));
    gboolean passed = json_is(test, "status", "passed");
    if (!passed) {
        explain(report, test);
        attach(report, test);
    }
    guint retries = read_retries(report, test, passed);
    add_test(report, test, path)->retries = retries;
    report_host(report, label_of(test, "host"));
}

/* A test with two labels of one kind is listed under each. */
static void read_tree(Report *report, json_object *group, GString *path, GHashTable *seen)
{
    json_object *children = json_get(group, "children");
    gsize length = path->len;
    for (gsize i = 0; i < json_count(children); i++) {
        json_object *child = json_item(children, i);
        const char *uid = json_string(child, "uid");
        if (json_has(child, "children")) {
            append_part(path, " > ", json_string(child, "name"));
            read_tree(report, child, path, seen);
            g_string_truncate(path, length);
        } else if (uid && json_has(child, "status") && g_hash_table_add(seen, (gpointer)uid)) {
            Result *result = add_test(report, child, path);
            if (result_fails(result->status) || json_true(child, "retriesStatusChange"))
                result->retries = (guint)CLAMP(json_integer(child, "retriesCount"), 0, G_MAXUINT16);
        }
    }
}

static gint64 count_of(json_object *summary, const char *path)
{
    return CLAMP(json_integer(summary, path), 0, G_MAXINT32);
}

static void read_summary(Report *report, json_object *summary)
{
    report->set->format = FORMAT_TOTALS;
    report->set->unnamed = (TestCounts){
        .passed = count_of(summary, "statistic.passed"),
        .failed = count_of(summary, "statistic.failed") + count_of(summary, "statistic.broken"),
        .skipped = count_of(summary, "statistic.skipped") + count_of(summary, "statistic.unknown")};
    if (count_of(summary, "statistic.unknown"))
        report_doubt(report, "a test has no outcome, so it may not have finished");
    read_times(report, summary);
}

static gboolean is_test_case(json_object *root)
{
    return json_has(root, "status") && json_has(root, "labels") &&
           (json_has(root, "hidden") || json_has(root, "isRetry")) &&
           (json_has(root, "uid") || json_has(root, "sourceMetadata") ||
            json_has(root, "groupedLabels"));
}

/* The other trees, by behaviour or package, differ from this one only in their names. */
static gboolean is_suite_tree(Input *input)
{
    return g_str_has_suffix(input->path, "suites.json") && json_has(input_json(input), "uid") &&
           json_has(input_json(input), "children");
}

static gboolean is_summary(json_object *root)
{
    return json_has(root, "reportName") && json_has(root, "statistic") && json_has(root, "time");
}

static gboolean recognise_report(Input *input)
{
    return is_test_case(input_json(input)) || is_suite_tree(input) || is_summary(input_json(input));
}

static gboolean read_report(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    json_object *root = input_json(input);
    /* This is an earlier attempt, which the last one lists among its retries. */
    if (json_true(root, "hidden") || json_true(root, "isRetry"))
        return FALSE;
    Report report;
    report_init(&report, document, "allure-report");
    if (is_test_case(root)) {
        read_test(&report, root, FALSE);
    } else if (is_summary(root)) {
        read_summary(&report, root);
    } else {
        g_autoptr(GString) path = g_string_new(NULL);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        read_tree(&report, root, path, seen);
        /* Like a console, the tree has less to say of a test than the test's own file. */
        report.set->from_console = TRUE;
    }
    report_finish(&report, input, TRUE);
    return TRUE;
}

const Reader allure_report_reader = {"allure-report", recognise_report, read_report};

static gboolean recognise_result(Input *input)
{
    json_object *root = input_json(input);
    if (!json_has(root, "name") && !json_has(root, "fullName"))
        return FALSE;
    if (g_str_has_suffix(input->path, "-result.json"))
        return json_has(root, "uuid") || json_has(root, "historyId") || json_has(root, "labels") ||
               (json_has(root, "status") && json_has(root, "start") && json_has(root, "stop"));
    return json_has(root, "uuid") && (json_has(root, "labels") || json_has(root, "stage"));
}

static gboolean read_result(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    Report report;
    report_init(&report, document, "allure");
    /* Half a file may lack the labels and parameters that name its test. */
    json_object *root = input_json(input);
    if (!input->cut_short || json_is(root, "status", "failed") || json_is(root, "status", "broken"))
        read_test(&report, root, TRUE);
    report_finish(&report, input, TRUE);
    return TRUE;
}

const Reader allure_reader = {"allure", recognise_result, read_result};

/* Attachments hold whatever a test saw, which may look like a log or a report of the job's own. */
static gboolean recognise_extra(Input *input)
{
    static Pattern *slot;
    const Pattern *names = pattern_once(
        &slot, "(?:^|/)(?:data/attachments/[0-9a-f]{8,}|[0-9a-f-]{32,36}-attachment)(?:\\.[^/]*)?$"
               "|(?:^|/)export/(?:influxDbData|prometheusData)\\.txt$");
    return pattern_matches(names, input->path, strlen(input->path));
}

static gboolean read_nothing(G_GNUC_UNUSED Input *input, G_GNUC_UNUSED Document *document,
                             G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

const Reader allure_extra_reader = {"allure-attachment", recognise_extra, read_nothing};
