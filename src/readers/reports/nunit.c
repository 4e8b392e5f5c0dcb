/* NUnit 2 (root test-results) and NUnit 3 (root test-run). */
#include "readers/reports/dotnet.h"
#include "readers/xml.h"

typedef struct {
    const char *name; /* only if it failed */
    guint first_result;
    const char *message;
} NunitSuite;

typedef struct {
    Report report;
    NunitSuite suites[XML_DEPTH_LIMIT + 1]; /* the first stands for the file */
    NunitSuite *suite;
    gboolean in_case;
    Result test;
} NUnit;

static ResultStatus status_of(Report *report, Xml *xml)
{
    static const ResultWord outcomes[] = {
        {"Passed", RESULT_PASSED},        {"Success", RESULT_PASSED},  {"Warning", RESULT_PASSED},
        {"Failed", RESULT_FAILED},        {"Failure", RESULT_FAILED},  {"Skipped", RESULT_SKIPPED},
        {"Inconclusive", RESULT_SKIPPED}, {"Ignored", RESULT_SKIPPED}, {"Error", RESULT_ERROR},
        {"NotRunnable", RESULT_ERROR},    {"Cancelled", RESULT_ERROR}, {NULL, RESULT_ERROR}};
    const char *word = xml_attribute(xml, "result");
    if (!word)
        return xml_is(xml, "executed", "false") ? RESULT_SKIPPED
               : xml_is(xml, "success", "true") ? RESULT_PASSED
                                                : RESULT_FAILED;
    ResultStatus status = report_outcome(report, outcomes, word);
    gboolean erred = status == RESULT_FAILED &&
                     (xml_is(xml, "label", "Error") || xml_is(xml, "label", "Invalid"));
    return erred ? RESULT_ERROR : status;
}

static double duration_of(Xml *xml)
{
    double duration = xml_duration(xml, "duration");
    return isnan(duration) ? xml_duration(xml, "time") : duration;
}

/* The full name has a fixture's arguments, which the class name lacks. */
static const char *fixture_of(Report *report, Xml *xml, const char *name)
{
    const char *full = xml_attribute(xml, "fullname");
    if (!full || !name || !g_str_has_suffix(full, name) || strlen(full) <= strlen(name) + 1)
        return xml_copy_unless(xml, "classname", report->suite);
    return report_suite(report, full, strlen(full) - strlen(name) - 1);
}

static void keep_suite_message(NUnit *nunit)
{
    if (nunit->report.message->len)
        nunit->suite->message = report_take_message(&nunit->report);
}

static void start_case(NUnit *nunit, Xml *xml)
{
    keep_suite_message(nunit);
    const char *name = xml_copy(xml, "name");
    nunit->test = (Result){.name = name, .suite = fixture_of(&nunit->report, xml, name)};
    nunit->test.status = status_of(&nunit->report, xml);
    nunit->test.duration = duration_of(xml);
    nunit->in_case = TRUE;
}

static void end_case(NUnit *nunit)
{
    dotnet_add_result(&nunit->report, &nunit->test);
    nunit->in_case = FALSE;
}

static void start_suite(NUnit *nunit, Xml *xml)
{
    keep_suite_message(nunit);
    if (xml_parent_is(xml, "test-results"))
        nunit->report.job->duration = duration_of(xml);
    *++nunit->suite = (NunitSuite){.first_result = nunit->report.set->results->len};
    if (xml_attribute(xml, "result") && result_fails(status_of(&nunit->report, xml)))
        nunit->suite->name = xml_copy(xml, xml_attribute(xml, "fullname") ? "fullname" : "name");
}

static void end_suite(NUnit *nunit)
{
    keep_suite_message(nunit);
    const NunitSuite *suite = nunit->suite--;
    if (suite->name) {
        report_explain(&nunit->report, suite->message);
        report_fail_suite(&nunit->report, suite->name, suite->first_result);
    }
}

static void start_element(Xml *xml, const char *name, void *state)
{
    NUnit *nunit = state;
    Report *report = &nunit->report;
    if (strcmp(name, "test-case") == 0) {
        start_case(nunit, xml);
    } else if (strcmp(name, "test-suite") == 0) {
        start_suite(nunit, xml);
    } else if (xml_parent_is(xml, "failure") || xml_parent_is(xml, "reason")) {
        if (!nunit->in_case || nunit->test.status != RESULT_PASSED)
            xml_gather(xml);
    } else if (nunit->in_case && strcmp(name, "filePath") == 0) {
        xml_gather(xml);
    } else if (strcmp(name, "environment") == 0) {
        report_host(report, xml_attribute(xml, "machine-name"));
    } else if (strcmp(name, "test-run") == 0) {
        report_span(report, xml_date(xml, "start-time"), xml_date(xml, "end-time"));
        report->job->duration = xml_duration(xml, "duration");
    } else if (strcmp(name, "test-results") == 0) {
        report_span(report, xml_date_and_time(xml, "date", "time"), NAN);
    }
}

static void end_element(Xml *xml, const char *name, void *state)
{
    NUnit *nunit = state;
    if (strcmp(name, "test-case") == 0)
        end_case(nunit);
    else if (strcmp(name, "test-suite") == 0)
        end_suite(nunit);
    else if (strcmp(name, "filePath") == 0)
        report_attach(&nunit->report, xml_text(xml));
    else
        report_explain(&nunit->report, xml_text(xml));
}

static gboolean recognise_nunit(Input *input)
{
    const char *root = input_xml_root(input);
    return strcmp(root, "test-results") == 0 || strcmp(root, "test-run") == 0 ||
           strcmp(root, "test-suite") == 0;
}

static gboolean read_nunit(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    NUnit nunit = {0};
    nunit.suite = nunit.suites;
    report_init(&nunit.report, document, "nunit");
    gboolean whole = xml_walk(input, document, &events, &nunit);
    if (nunit.in_case)
        end_case(&nunit);
    report_finish(&nunit.report, input, whole);
    return TRUE;
}

const Reader nunit_reader = {"nunit", recognise_nunit, read_nunit};
