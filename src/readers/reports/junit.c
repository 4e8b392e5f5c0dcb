/* JUnit XML. There is no standard, so this follows what the writers do. */
#include "base/numbers.h"
#include "base/text.h"
#include "readers/reports/report.h"
#include "readers/xml.h"

typedef struct {
    const char *name;
    guint first_result;
    double stated_tests, stated_time;
    double longest_test, time_of_tests;
} Suite;

typedef struct {
    guint depth; /* 0 outside a test case */
    const char *suite, *name;
    const char *failure_type;
    double duration;
    ResultStatus status;
    guint retries;
    gboolean tolerated; /* the runner expects or allows it to fail */
    gboolean explained; /* its failure has a text, so its output is not needed */
} Case;

typedef struct {
    Report report;
    Case test;
    const char *last_class;
    gboolean last_was_explained;
    Suite suites[XML_DEPTH_LIMIT + 1]; /* the first stands for the file */
    Suite *suite;
    double stated_time;
    gboolean states_failure, excuses_failure;
    gboolean hosts_are_browsers;
    gboolean by_lit;
} Junit;

static ResultStatus status_of_attributes(Xml *xml)
{
    static const ResultWord outcomes[] = {
        {"run", RESULT_PASSED},       {"notrun", RESULT_SKIPPED},     {"disabled", RESULT_SKIPPED},
        {"skipped", RESULT_SKIPPED},  {"suppressed", RESULT_SKIPPED}, {"pending", RESULT_SKIPPED},
        {"ignored", RESULT_SKIPPED},  {"untested", RESULT_SKIPPED},   {"fail", RESULT_FAILED},
        {"failed", RESULT_FAILED},    {"failure", RESULT_FAILED},     {"error", RESULT_ERROR},
        {"timedout", RESULT_TIMEOUT}, {"timeout", RESULT_TIMEOUT},    {"broken", RESULT_ERROR},
        {NULL, RESULT_PASSED}};
    const char *word = xml_is(xml, "ignored", "true") ? "ignored" : xml_attribute(xml, "status");
    ResultStatus status = word ? outcome_find(outcomes, word) : RESULT_PASSED;
    word = status == RESULT_PASSED ? xml_attribute(xml, "result") : NULL;
    return word ? outcome_find(outcomes, word) : status;
}

/* Gives the tests of lit and Bazel the names that they have on the console. */
static void rename_case(Junit *junit, Xml *xml)
{
    Case *test = &junit->test;
    Document *document = junit->report.document;
    const char *suite = junit->suite->name;
    if (!suite || !test->name)
        return;
    const char *path =
        junit->by_lit ? identity_lit_path(document, suite, test->suite, test->name) : NULL;
    if (path) {
        test->suite = suite;
        test->name = path;
    } else if (!junit->last_class && strcmp(test->name, suite) == 0 &&
               xml_attribute(xml, "duration") && xml_is(xml, "status", "run")) {
        test->suite = identity_bazel_label(document, suite);
    }
}

static void start_case(Junit *junit, Xml *xml)
{
    const char *class = xml_copy_unless(xml, "classname", junit->last_class);
    junit->last_class = class ? class : xml_copy_unless(xml, "class", junit->last_class);
    junit->test = (Case){.depth = xml_depth(xml),
                         .suite = junit->last_class ? junit->last_class : junit->suite->name,
                         .name = xml_copy(xml, "name"),
                         .duration = xml_duration(xml, "time"),
                         .status = status_of_attributes(xml)};
    rename_case(junit, xml);
}

static void end_case(Junit *junit)
{
    Case *test = &junit->test;
    if (test->tolerated && test->status != RESULT_ERROR)
        test->status = RESULT_XFAIL;
    if (!junit->report.message->len)
        report_explain(&junit->report, test->failure_type);
    Result *result =
        report_add(&junit->report, test->suite, test->name, test->status, test->duration);
    result->retries = test->retries;
    junit->excuses_failure |= test->tolerated || test->retries;
    junit->last_was_explained = test->explained;
    if (test->duration > 0) {
        junit->suite->time_of_tests += test->duration;
        junit->suite->longest_test = MAX(junit->suite->longest_test, test->duration);
    }
    test->depth = 0;
}

static void explain(Junit *junit, Xml *xml)
{
    report_explain(&junit->report, xml_attribute(xml, "message"));
    xml_gather(xml);
}

static void start_failure(Junit *junit, Xml *xml, ResultStatus status)
{
    const char *message = xml_attribute(xml, "message");
    if (message && text_after(message, "[XPASS(strict)]"))
        status = RESULT_XPASS_FAILED;
    else if (xml_is(xml, "message", "Timeout") || xml_is(xml, "type", "timeout") ||
             xml_is(xml, "type", "test timeout"))
        status = RESULT_TIMEOUT;
    if (!result_fails(junit->test.status) || status != RESULT_FAILED)
        junit->test.status = status;
    junit->test.failure_type = xml_copy(xml, "type");
    explain(junit, xml);
}

static void start_skipped(Junit *junit, Xml *xml)
{
    /* ctest writes these as skipped, and fails the run. */
    static const char *const broken[] = {"Unable to find executable", "Required Files Missing",
                                         "Fixture dependency failed", NULL};
    Case *test = &junit->test;
    const char *message = xml_attribute(xml, "message");
    gboolean is_broken = message && g_strv_contains(broken, message);
    gboolean may_fail = message && strstr(message, "!mayfail");
    test->tolerated |= may_fail || xml_is(xml, "type", "pytest.xfail") ||
                       xml_is(xml, "type", "xfail") || xml_is(xml, "type", "todo");
    if (!result_fails(test->status))
        test->status = is_broken ? RESULT_ERROR : RESULT_SKIPPED;
    explain(junit, xml);
}

static gboolean is_output(const char *name)
{
    return strcmp(name, "system-out") == 0 || strcmp(name, "system-err") == 0;
}

static void start_case_child(Junit *junit, Xml *xml, const char *name)
{
    Case *test = &junit->test;
    if (strcmp(name, "failure") == 0) {
        start_failure(junit, xml, RESULT_FAILED);
    } else if (strcmp(name, "error") == 0) {
        start_failure(junit, xml, RESULT_ERROR);
    } else if (strcmp(name, "skipped") == 0 || strcmp(name, "skip") == 0) {
        start_skipped(junit, xml);
    } else if (strcmp(name, "flakyFailure") == 0 || strcmp(name, "flakyError") == 0) {
        if (test->retries++ == 0)
            explain(junit, xml);
    } else if (strcmp(name, "rerunFailure") == 0 || strcmp(name, "rerunError") == 0) {
        test->retries++;
    } else if (strcmp(name, "time") == 0 ||
               (is_output(name) && result_fails(test->status) && !test->explained)) {
        xml_gather(xml);
    }
}

static void end_case_child(Junit *junit, Xml *xml, const char *name)
{
    const char *text = xml_text(xml);
    if (text && strcmp(name, "time") == 0) {
        junit->test.duration = duration_parse(text, strlen(text));
    } else if (text) {
        report_explain(&junit->report, text);
        junit->test.explained |= !is_output(name);
    }
}

static void note_totals(Junit *junit, Xml *xml)
{
    junit->states_failure |= xml_number(xml, "failures") > 0 || xml_number(xml, "errors") > 0;
    report_span(&junit->report, xml_date(xml, "timestamp"), NAN);
}

static void start_suite(Junit *junit, Xml *xml)
{
    const char *name = xml_copy(xml, "name");
    const Suite *parent = junit->suite++;
    *junit->suite = (Suite){.name = name ? name : parent->name,
                            .first_result = junit->report.set->results->len,
                            .stated_tests = xml_number(xml, "tests"),
                            .stated_time = xml_duration(xml, "time")};
    junit->last_class = name;
    junit->by_lit = junit->by_lit && xml_attribute(xml, "skipped") &&
                    !xml_attribute(xml, "errors") && !xml_attribute(xml, "timestamp");
    note_totals(junit, xml);
    if (!junit->hosts_are_browsers)
        report_host(&junit->report, xml_attribute(xml, "hostname"));
}

/* pytest-rerunfailures writes each failed try as a bare case, which the header does not count. */
static void fold_pytest_reruns(GArray *results, const Suite *suite)
{
    guint kept = suite->first_result;
    if (g_strcmp0(suite->name, "pytest") != 0 || !(suite->stated_tests < results->len - kept))
        return;
    for (guint i = kept; i < results->len; i++) {
        Result result = g_array_index(results, Result, i);
        const Result *last =
            kept > suite->first_result ? &g_array_index(results, Result, kept - 1) : NULL;
        if (last && last->status == RESULT_PASSED && strcmp(last->name, result.name) == 0 &&
            g_strcmp0(last->suite, result.suite) == 0) {
            result.retries = last->retries + 1;
            kept--;
        }
        g_array_index(results, Result, kept++) = result;
    }
    g_array_set_size(results, kept);
}

static void end_suite(Junit *junit)
{
    const Suite *suite = junit->suite--;
    fold_pytest_reruns(junit->report.set->results, suite);
    /* Meson states the time of a suite's first test as that of the suite. */
    gboolean credible = 2 * suite->stated_time >= suite->longest_test;
    junit->suite->time_of_tests += credible                    ? suite->stated_time
                                   : isnan(suite->stated_time) ? NAN
                                                               : suite->time_of_tests;
}

/* Bazel has a suite for each target, whose output says why its one case failed. */
static Result *lone_unexplained_failure(const Junit *junit)
{
    GArray *results = junit->report.set->results;
    if (results->len != junit->suite->first_result + 1 || junit->last_was_explained)
        return NULL;
    Result *result = &g_array_index(results, Result, results->len - 1);
    return result_fails(result->status) ? result : NULL;
}

static gboolean is_failure(const char *name)
{
    return strcmp(name, "failure") == 0 || strcmp(name, "error") == 0;
}

static void start_element(Xml *xml, const char *name, void *state)
{
    Junit *junit = state;
    if (strcmp(name, "testcase") == 0) {
        if (junit->test.depth)
            end_case(junit);
        start_case(junit, xml);
    } else if (junit->test.depth) {
        if (xml_depth(xml) == junit->test.depth + 1)
            start_case_child(junit, xml, name);
    } else if (strcmp(name, "testsuite") == 0) {
        start_suite(junit, xml);
    } else if (strcmp(name, "testsuites") == 0) {
        junit->stated_time = xml_duration(xml, "time");
        note_totals(junit, xml);
    } else if (is_failure(name)) {
        explain(junit, xml);
    } else if (is_output(name) && lone_unexplained_failure(junit)) {
        xml_gather(xml);
    }
}

static void end_element(Xml *xml, const char *name, void *state)
{
    Junit *junit = state;
    Report *report = &junit->report;
    Result *result = NULL;
    if (junit->test.depth) {
        if (xml_depth(xml) == junit->test.depth)
            end_case(junit);
        else
            end_case_child(junit, xml, name);
    } else if (strcmp(name, "testsuite") == 0) {
        end_suite(junit);
    } else if (is_failure(name)) {
        report_explain(report, xml_text(xml));
        report_add(report, junit->suite->name, OUTSIDE_ANY_TEST, RESULT_ERROR, NAN);
    } else if (is_output(name) && (result = lone_unexplained_failure(junit))) {
        report_explain(report, result->message);
        report_explain(report, xml_text(xml));
        result->message = report_take_message(report);
    }
}

/* A case that is left open may have had a failure to come, so only one that failed is known. */
static void abandon(void *state, const char *tag)
{
    Junit *junit = state;
    if (text_after(tag, "<failure ") || text_after(tag, "<error "))
        junit->test.status = tag[1] == 'f' ? RESULT_FAILED : RESULT_ERROR;
    if (junit->test.depth && result_fails(junit->test.status) && !junit->test.tolerated)
        end_case(junit);
    junit->test.depth = 0;
    report_drop_message(&junit->report);
    junit->suites[0].name = junit->suite->name;
    junit->suite = junit->suites;
}

static gboolean recognise_junit(Input *input)
{
    const char *root = input_xml_root(input);
    return strcmp(root, "testsuites") == 0 || strcmp(root, "testsuite") == 0 ||
           /* Eclipse's export */
           (strcmp(root, "testrun") == 0 && input_starts_near(input, "<testcase ", input->length));
}

static gboolean read_junit(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element, abandon, "<test"};
    /* Playwright, known by its root, gives the browser as the host. */
    Junit junit = {.stated_time = NAN,
                   .by_lit = input_starts_near(input, "<testsuites time=", 64) ||
                             input_starts_near(input, "<testsuites>\n<testsuite ", 80),
                   .hosts_are_browsers = input_starts_near(input, "<testsuites id=\"\"", 256)};
    junit.suite = junit.suites;
    report_init(&junit.report, document, "junit");
    gboolean whole = xml_walk(input, document, &events, &junit);
    if (junit.states_failure && !junit.excuses_failure)
        report_expect_failure(&junit.report);
    double duration = junit.stated_time > 0 ? junit.stated_time : junit.suites[0].time_of_tests;
    junit.report.job->duration = duration > 0 ? duration : NAN;
    report_finish(&junit.report, input, whole);
    return TRUE;
}

const Reader junit_reader = {"junit", recognise_junit, read_junit};
