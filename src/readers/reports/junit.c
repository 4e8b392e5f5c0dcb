/* JUnit XML. There is no standard, so this follows what the writers do. */
#include "base/numbers.h"
#include "base/text.h"
#include "readers/reports/junit_identity.h"
#include "readers/xml.h"

#define ATTACHMENT_MARK "[[ATTACHMENT|"

typedef struct {
    const char *name;
    const char *path; /* its name after those of the suites around it */
    const char *file;
    const char *browser;
    guint first_result;
    gboolean like_lit, like_node;
    double stated_tests, stated_failures, stated_skips, stated_time;
    gint64 unlisted_skips; /* in the suites within it */
    double longest_test, time_of_tests;
} JunitSuite;

typedef struct {
    guint depth; /* 0 outside a test case */
    const char *suite, *name;
    const char *failure_type;
    const char *file;
    double line, duration;
    ResultStatus status;
    guint retries;
    gboolean is_nameless;
    gboolean in_teardown; /* its error came after the test had run */
    gboolean tolerated;   /* the runner expects or allows it to fail */
    gboolean explained;   /* its failure has a text, so its output is not needed */
} Case;

/* No writer names itself, but the attributes of <testsuites> tell some of them. */
typedef enum {
    ROOT_OTHER,
    ROOT_BARE,       /* node:test, and early lit */
    ROOT_TIME_ONLY,  /* lit */
    ROOT_PLAYWRIGHT, /* an empty id */
} JunitRoot;

typedef struct {
    Report report;
    Case test;
    const char *last_class, *last_file;
    GArray *changes; /* Stretch */
    gboolean last_was_explained;
    JunitSuite suites[XML_DEPTH_LIMIT + 1]; /* the first stands for the file */
    JunitSuite *suite;
    double stated_time;
    gboolean states_failure, excuses_failure;
    JunitRoot root;
    const Input *input;
    gsize free_text_end;
    gboolean marks_sought, has_marks; /* of attachments, anywhere in the file */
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

static const char *lit_path(const Junit *junit)
{
    const Case *test = &junit->test;
    const JunitSuite *suite = junit->suite;
    if (!suite->like_lit || (junit->root != ROOT_TIME_ONLY && junit->root != ROOT_BARE))
        return NULL;
    /* Many writers have a bare root, so there the test must also look like a file. */
    if (junit->root == ROOT_BARE && !strchr(test->name, '.') && !strchr(test->suite, '/'))
        return NULL;
    return identity_lit_path(junit->report.document, suite->name, test->suite, test->name);
}

/* Gives the tests of node:test, Playwright, lit and Bazel the names that their consoles do. */
static void rename_case(Junit *junit, Xml *xml)
{
    Case *test = &junit->test;
    Document *document = junit->report.document;
    const JunitSuite *suite = junit->suite;
    const char *path = NULL;
    if (junit->root == ROOT_BARE && (suite->like_node || !suite->name) &&
        g_strcmp0(test->suite, "test") == 0) {
        test->suite = suite->path;
    } else if (!suite->name || !test->name) {
        return;
    } else if (suite->browser) {
        const char *rest = test->name[0] == '[' ? text_after(test->name + 1, suite->browser) : NULL;
        if (!rest || *rest != ']')
            test->name = document_printf(document, "[%s] %s", suite->browser, test->name);
    } else if ((path = lit_path(junit))) {
        test->suite = suite->name;
        test->name = path;
    } else if (!junit->last_class && strcmp(test->name, suite->name) == 0 &&
               xml_attribute(xml, "duration") && xml_is(xml, "status", "run")) {
        test->suite = identity_bazel_label(document, suite->name);
    }
}

static gboolean is_pytest(const JunitSuite *suite)
{
    return g_strcmp0(suite->name, "pytest") == 0;
}

static void start_case(Junit *junit, Xml *xml)
{
    const char *class = xml_copy_unless(xml, "classname", junit->last_class);
    junit->last_class = class ? class : xml_copy_unless(xml, "class", junit->last_class);
    junit->last_file = xml_copy_unless(xml, "file", junit->last_file);
    Case *test = &junit->test;
    *test = (Case){.depth = xml_depth(xml),
                   .suite = junit->last_class ? junit->last_class : junit->suite->name,
                   .name = xml_copy(xml, "name"),
                   .file = junit->last_file ? junit->last_file : junit->suite->file,
                   .duration = xml_duration(xml, "time"),
                   .status = status_of_attributes(xml)};
    /* pytest counts lines from 0. */
    test->line = test->file ? xml_number(xml, "line") + is_pytest(junit->suite) : NAN;
    test->is_nameless = !test->name && !junit->last_class && !xml_has(xml, "name");
    rename_case(junit, xml);
}

/* pytest writes a second case for a test that fails, and then fails again in its teardown. */
static gboolean fold_teardown(Junit *junit)
{
    Report *report = &junit->report;
    guint count = report->set->results->len;
    Result *last = junit->test.in_teardown && count ? report_result(report, count - 1) : NULL;
    if (!last || !result_fails(last->status) || g_strcmp0(last->name, junit->test.name) != 0 ||
        g_strcmp0(last->suite, junit->test.suite) != 0)
        return FALSE;
    const char *teardown = report_take_message(report);
    report_explain(report, last->message);
    report_explain(report, teardown);
    last->message = report_take_message(report);
    last->attached = last->attached ? last->attached : report->attached;
    report->attached = NULL;
    junit->suite->stated_tests--;
    junit->suite->stated_failures--;
    return TRUE;
}

static void add_case(Junit *junit)
{
    const Case *test = &junit->test;
    Report *report = &junit->report;
    suite_changes_extend(junit->changes, report->set->results->len, junit->suite->path);
    Result *result = report_add(report, test->suite, test->name, test->status, test->duration);
    result->retries = test->retries;
    if (test->file)
        report_locate(report, result, test->file, test->line);
}

static void end_case(Junit *junit)
{
    Case *test = &junit->test;
    if (test->tolerated && test->status != RESULT_ERROR)
        test->status = RESULT_XFAIL;
    if (!junit->report.message->len)
        report_explain(&junit->report, test->failure_type);
    /* pytest opens a case when a test starts, and names it only when it has an outcome. */
    if (test->is_nameless && test->status == RESULT_PASSED)
        report_doubt(&junit->report, "a case has no name or outcome, so the run was interrupted");
    else if (!fold_teardown(junit))
        add_case(junit);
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
    junit->test.in_teardown =
        status == RESULT_ERROR && message &&
        (text_after(message, "failed on teardown") || text_after(message, "test teardown failure"));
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

/* Most output is not wanted, and would take long to gather. */
static gboolean may_name_attachments(Junit *junit)
{
    if (!junit->marks_sought)
        junit->has_marks = strstr(junit->input->text, ATTACHMENT_MARK) != NULL;
    junit->marks_sought = TRUE;
    return junit->has_marks;
}

/* "[[ATTACHMENT|shots/login.png]]". Jenkins allows more after a second bar. */
static void attach_marked(Report *report, const char *text)
{
    while ((text = strstr(text, ATTACHMENT_MARK))) {
        text += strlen(ATTACHMENT_MARK);
        const char *end = text;
        while (*end && *end != '|' && *end != '\n' && (!text_after(end, "]]") || end[2] == ']'))
            end++;
        g_autofree char *path = g_strndup(text, (gsize)(end - text));
        if (*end == '|' || *end == ']')
            report_attach(report, g_strstrip(path));
        text = end;
    }
}

/* <property name="attachment" value="shots/login.png"/>, also as "attachment2" or "screenshot". */
static void attach_property(Report *report, Xml *xml)
{
    const char *name = xml_attribute(xml, "name");
    const char *rest = name ? text_after(name, "attachment") : NULL;
    rest = rest || !name ? rest : text_after(name, "screenshot");
    if (rest && !rest[strspn(rest, "0123456789")])
        report_attach(report, xml_attribute(xml, "value"));
}

static gboolean output_explains(const Case *test)
{
    return result_fails(test->status) && !test->explained;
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
    } else if (is_output(name) && may_name_attachments(junit)) {
        xml_gather_all(xml);
    } else if (strcmp(name, "time") == 0 || (is_output(name) && output_explains(test))) {
        xml_gather(xml);
    }
}

static void end_case_child(Junit *junit, Xml *xml, const char *name)
{
    const char *text = xml_text(xml);
    if (text && strcmp(name, "time") == 0) {
        junit->test.duration = duration_parse(text, strlen(text));
    } else if (text) {
        attach_marked(&junit->report, text);
        if (!is_output(name) || output_explains(&junit->test))
            report_explain(&junit->report, text);
        junit->test.explained |= !is_output(name);
    }
}

static void read_totals(Junit *junit, Xml *xml)
{
    JunitSuite *suite = junit->suite;
    double failures = xml_number(xml, "failures");
    double errors = xml_number(xml, "errors");
    suite->stated_tests = xml_number(xml, "tests");
    suite->stated_failures = failures + fmax(errors, 0);
    suite->stated_skips = fmax(xml_number(xml, "skipped"), xml_number(xml, "skips"));
    junit->states_failure |= failures > 0 || errors > 0;
    report_span(&junit->report, xml_date(xml, "timestamp"), NAN);
}

static void start_suite(Junit *junit, Xml *xml)
{
    const char *name = xml_copy(xml, "name");
    const char *file = xml_copy(xml, "file");
    const JunitSuite *parent = junit->suite++;
    JunitSuite *suite = junit->suite;
    *suite = (JunitSuite){.name = name ? name : parent->name,
                          .path = name ? name : parent->path,
                          .file = file ? file : parent->file,
                          .first_result = junit->report.set->results->len,
                          .like_lit = xml_has(xml, "skipped") && !xml_has(xml, "errors") &&
                                      !xml_has(xml, "timestamp"),
                          .like_node = xml_has(xml, "disabled"),
                          .stated_time = xml_duration(xml, "time")};
    /* nextest has a suite for each round of a stress run, and they hold the same tests. */
    if (name && strstr(name, "@stress-"))
        suite->path = parent->path;
    else if (name && parent->path)
        suite->path = document_printf(junit->report.document, "%s > %s", parent->path, name);
    junit->last_class = name;
    read_totals(junit, xml);
    if (junit->root == ROOT_PLAYWRIGHT) {
        suite->browser = xml_copy(xml, "hostname");
        suite->file = name;
    } else {
        report_host(&junit->report, xml_attribute(xml, "hostname"));
    }
}

static JunitRoot root_of(Xml *xml)
{
    if (xml_attribute_count(xml) == 0)
        return ROOT_BARE;
    if (xml_attribute_count(xml) == 1 && xml_has(xml, "time"))
        return ROOT_TIME_ONLY;
    return xml_has(xml, "id") && !xml_attribute(xml, "id") ? ROOT_PLAYWRIGHT : ROOT_OTHER;
}

static void start_root(Junit *junit, Xml *xml)
{
    junit->root = root_of(xml);
    junit->stated_time = xml_duration(xml, "time");
    junit->suite->first_result = junit->report.set->results->len;
    read_totals(junit, xml);
}

/* Some writers count a skipped test and do not list it. Others count assertions as tests, so both
 * totals must be above what is listed. */
static gint64 count_unlisted_skips(const Report *report, const JunitSuite *suite)
{
    guint count = report->set->results->len;
    double missing = suite->stated_tests - (count - suite->first_result);
    if (!(missing > 0 && suite->stated_skips > 0))
        return suite->unlisted_skips;
    double skips = suite->stated_skips;
    for (guint i = suite->first_result; i < count; i++)
        skips -= result_verdict(report_result(report, i)->status) == VERDICT_SKIP;
    return MAX(suite->unlisted_skips, (gint64)CLAMP(fmin(skips, missing), 0, G_MAXINT32));
}

static void end_root(Junit *junit)
{
    junit->report.set->unnamed.skipped += count_unlisted_skips(&junit->report, junit->suite);
    junit->suite->unlisted_skips = 0;
}

static void end_suite(Junit *junit)
{
    const JunitSuite *suite = junit->suite--;
    GArray *results = junit->report.set->results;
    if (is_pytest(suite) && suite->stated_tests < results->len - suite->first_result)
        retries_fold_bare(results, suite->first_result);
    retries_fold_uncounted(results, suite->first_result, suite->stated_failures);
    suite_changes_cut(junit->changes, results->len);
    junit->suite->unlisted_skips += count_unlisted_skips(&junit->report, suite);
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
        return;
    }
    if (junit->test.depth) {
        if (xml_depth(xml) == junit->test.depth + 1)
            start_case_child(junit, xml, name);
        else if (strcmp(name, "property") == 0)
            attach_property(&junit->report, xml);
    } else if (strcmp(name, "testsuite") == 0) {
        start_suite(junit, xml);
    } else if (strcmp(name, "testsuites") == 0) {
        start_root(junit, xml);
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
    if (xml_depth(xml) == junit->test.depth) {
        end_case(junit);
        return;
    }
    if (is_output(name) || strcmp(name, "property") == 0)
        junit->free_text_end = xml_position(xml);
    if (junit->test.depth) {
        end_case_child(junit, xml, name);
    } else if (strcmp(name, "testsuite") == 0) {
        end_suite(junit);
    } else if (strcmp(name, "testsuites") == 0) {
        end_root(junit);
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
    junit->report.attached = NULL;
    junit->suites[0].name = junit->suite->name;
    junit->suite = junit->suites;
}

static gboolean recognise_junit(Input *input)
{
    const char *root = input_xml_root(input);
    return strcmp(root, "testsuites") == 0 || strcmp(root, "testsuite") == 0 ||
           /* Eclipse's export */
           (strcmp(root, "testrun") == 0 && input_holds(input, "<testcase "));
}

static gboolean read_junit(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element, abandon, "<test"};
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(SuiteChange));
    Junit junit = {.changes = changes, .stated_time = NAN, .input = input};
    junit.suite = junit.suites;
    report_init(&junit.report, document, "junit");
    gboolean whole = xml_walk(input, document, &events, &junit);
    if (whole)
        document->free_text_end = junit.free_text_end;
    junit.report.set->unnamed.skipped += junit.suites[0].unlisted_skips;
    suite_changes_qualify(changes, &junit.report);
    if (junit.states_failure && !junit.excuses_failure)
        report_expect_failure(&junit.report);
    double duration = junit.stated_time > 0 ? junit.stated_time : junit.suites[0].time_of_tests;
    junit.report.job->duration = duration > 0 ? duration : NAN;
    report_finish(&junit.report, input, whole);
    return TRUE;
}

const Reader junit_reader = {"junit", recognise_junit, read_junit};
