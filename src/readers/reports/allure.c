/* Allure: the results that its adapters write, a file for each attempt at a test, and the report
 * that `allure generate` makes of them. A report tells of its tests three times, and any of its
 * files may have been archived without the others, so each is read for what it has. */
#include "base/pattern.h"
#include "base/text.h"
#include "readers/reports/report.h"

static const ResultWord outcomes[] = {{"passed", RESULT_PASSED},   {"skipped", RESULT_SKIPPED},
                                      {"pending", RESULT_SKIPPED}, {"unknown", RESULT_SKIPPED},
                                      {"broken", RESULT_ERROR},    {"failed", RESULT_FAILED},
                                      {NULL, RESULT_FAILED}};

static ResultStatus status_of(Report *report, const Node *test)
{
    const char *word = node_text(test, "status");
    if (word && strcmp(word, "unknown") != 0)
        return report_outcome(report, outcomes, word);
    report_doubt(report, "a test has no outcome, so it may not have finished");
    return RESULT_SKIPPED;
}

/* Widens the report's time, and returns the duration. A report keeps its times under "time". */
static double read_times(Report *report, const Node *test)
{
    const Node *times = node_has(test, "time") ? node_get(test, "time") : test;
    double start = node_number(times, "start");
    double stop = node_number(times, "stop");
    report_span(report, start / 1000, stop / 1000);
    return (stop - start) / 1000;
}

static const char *label_of(const Node *test, const char *name)
{
    FOR_EACH_NODE(label, test, "labels")
        if (node_is(label, "name", name))
            return node_text(label, "value");
    return NULL;
}

static void append_part(GString *text, const char *separator, const char *part)
{
    if (part)
        g_string_append(g_string_append(text, text->len ? separator : ""), part);
}

/* JavaScript's adapters add the number of the retry as a parameter. A report forgets that it was
 * to be excluded, and its tree has only the value. */
static gboolean counts_retries(const Node *test, const Node *parameter)
{
    const char *value = node_text(parameter, "");
    return node_is(parameter, "name", "Retry") ||
           (value && node_integer(test, "retriesCount") > 0 &&
            node_is(test, "retriesCount", value + strspn(value, "# ")));
}

/* NULL for one that does not tell tests apart. A secret one is known by the test's own digest. */
static const char *parameter_of(const Node *test, const Node *parameter)
{
    if (node_is_true(parameter, "excluded") || counts_retries(test, parameter))
        return NULL;
    if (node_is(parameter, "mode", "masked") || node_is(parameter, "mode", "hidden"))
        return node_text(test, "historyId");
    return node_text(parameter, parameter->kind == NODE_CONTAINER ? "value" : "");
}

/* Parameters join the name, since a name that repeats is taken for a retry. pytest has put them
 * there already, and Playwright's browser is in the suite. */
static const char *name_of(Report *report, const Node *test, const char *suite)
{
    const char *name = node_text(test, node_text(test, "name") ? "name" : "fullName");
    if (!name || g_str_has_suffix(name, "]"))
        return document_text(report->document, name, -1);
    g_autoptr(GString) values = g_string_new(NULL);
    FOR_EACH_NODE(parameter, test, "parameters") {
        const char *value = parameter_of(test, parameter);
        const char *rest = value && suite ? text_after(suite, value) : NULL;
        if (!rest || (*rest && !text_after(rest, " > ")))
            append_part(values, ", ", value);
    }
    return values->len ? document_printf(report->document, "%s [%s]", name, values->str)
                       : document_text(report->document, name, -1);
}

static Result *add_test(Report *report, const Node *test, const GString *path)
{
    const char *suite = report_suite(report, path->str, path->len);
    ResultStatus status = status_of(report, test);
    if (status == RESULT_SKIPPED && text_after(report->message->str, "XFAIL"))
        status = RESULT_XFAIL;
    return report_add(report, suite, name_of(report, test, suite), status,
                      read_times(report, test));
}

static void explain(Report *report, const Node *attempt)
{
    static const char *const places[] = {
        "statusDetails", "statusDetails.message", "statusDetails.trace", "statusMessage",
        "statusTrace",   "error.message",         "error.trace"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        report_explain(report, node_text(attempt, places[i]));
}

/* Results that were never cleared away are listed as retries too, so only failures count. */
static guint read_retries(Report *report, const Node *test, gboolean passed)
{
    guint failures = 0;
    FOR_EACH_NODE(attempt, test, node_has(test, "extra") ? "extra.retries" : "retries") {
        if (!node_is(attempt, "status", "failed") && !node_is(attempt, "status", "broken"))
            continue;
        if (failures++ == 0 && passed)
            explain(report, attempt);
    }
    return failures;
}

/* Attachments hang on the test, or on its steps at any depth. A report has these in stages. */
static void attach(Report *report, const Node *holder)
{
    static const char *const inner[] = {"testStage", "steps", "afterStages"};
    FOR_EACH_NODE(attachment, holder, "attachments")
        report_attach(report, node_text(attachment, "source"));
    for (gsize i = 0; i < G_N_ELEMENTS(inner); i++)
        FOR_EACH_NODE(step, holder, inner[i])
            attach(report, step);
}

static void read_test(Report *report, const Node *test, gboolean is_raw)
{
    static const char *const levels[] = {"parentSuite", "suite", "subSuite"};
    static const char *const substitutes[] = {"testClass", "package", "feature"};
    g_autoptr(GString) path = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++)
        append_part(path, " > ", label_of(test, levels[i]));
    /* A report's tree of suites has no substitutes, and its tests must have the same names. */
    for (gsize i = 0; is_raw && !path->len && i < G_N_ELEMENTS(substitutes); i++)
        append_part(path, "", label_of(test, substitutes[i]));
    gboolean passed = node_is(test, "status", "passed");
    if (!passed) {
        explain(report, test);
        attach(report, test);
    }
    guint retries = read_retries(report, test, passed);
    add_test(report, test, path)->retries = retries;
    report_host(report, label_of(test, "host"));
}

/* A test with two labels of one kind is listed under each. */
static void read_tree(Report *report, const Node *group, GString *path, GHashTable *seen)
{
    gsize length = path->len;
    FOR_EACH_NODE(child, group, "children") {
        const char *uid = node_text(child, "uid");
        if (node_has(child, "children")) {
            append_part(path, " > ", node_text(child, "name"));
            read_tree(report, child, path, seen);
            g_string_truncate(path, length);
        } else if (uid && node_has(child, "status") && g_hash_table_add(seen, (gpointer)uid)) {
            Result *result = add_test(report, child, path);
            if (result_fails(result->status) || node_is_true(child, "retriesStatusChange"))
                result->retries = (guint)CLAMP(node_integer(child, "retriesCount"), 0, G_MAXUINT16);
        }
    }
}

static gint64 count_of(const Node *summary, const char *path)
{
    return CLAMP(node_integer(summary, path), 0, G_MAXINT32);
}

static void read_summary(Report *report, const Node *summary)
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

static gboolean is_test_case(const Node *root)
{
    return node_has(root, "status") && node_has(root, "labels") &&
           (node_has(root, "hidden") || node_has(root, "isRetry")) &&
           (node_has(root, "uid") || node_has(root, "sourceMetadata") ||
            node_has(root, "groupedLabels"));
}

/* The other trees, by behaviour or package, differ from this one only in their names. */
static gboolean is_suite_tree(Input *input)
{
    return g_str_has_suffix(input->path, "suites.json") && node_has(input_json(input), "uid") &&
           node_has(input_json(input), "children");
}

static gboolean is_summary(const Node *root)
{
    return node_has(root, "reportName") && node_has(root, "statistic") && node_has(root, "time");
}

static gboolean recognise_report(Input *input)
{
    return is_test_case(input_json(input)) || is_suite_tree(input) || is_summary(input_json(input));
}

static gboolean read_report(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    const Node *root = input_json(input);
    /* This is an earlier attempt, which the last one lists among its retries. */
    if (node_is_true(root, "hidden") || node_is_true(root, "isRetry"))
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
    const Node *root = input_json(input);
    if (!node_has(root, "name") && !node_has(root, "fullName"))
        return FALSE;
    if (g_str_has_suffix(input->path, "-result.json"))
        return node_has(root, "uuid") || node_has(root, "historyId") || node_has(root, "labels") ||
               (node_has(root, "status") && node_has(root, "start") && node_has(root, "stop"));
    return node_has(root, "uuid") && (node_has(root, "labels") || node_has(root, "stage"));
}

static gboolean read_result(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    Report report;
    report_init(&report, document, "allure");
    /* Half a file may lack the labels and parameters that name its test. */
    const Node *root = input_json(input);
    if (!input->cut_short || node_is(root, "status", "failed") || node_is(root, "status", "broken"))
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
