/* xUnit.net, versions 1 to 3. What other tools call xunit is JUnit. */
#include "readers/reports/dotnet.h"
#include "readers/xml.h"

typedef struct {
    Report report;
    gboolean in_test;
    Result test;
} XUnit;

static void start_test(XUnit *xunit, Xml *xml)
{
    static const ResultWord outcomes[] = {{"Pass", RESULT_PASSED},
                                          {"Skip", RESULT_SKIPPED},
                                          {"NotRun", RESULT_SKIPPED},
                                          {"Fail", RESULT_FAILED},
                                          {NULL, RESULT_FAILED}};
    Result *test = &xunit->test;
    test->suite = xml_copy_unless(xml, "type", test->suite);
    test->name = xml_copy(xml, "name");
    test->status = report_outcome(&xunit->report, outcomes, xml_attribute(xml, "result"));
    test->duration = xml_duration(xml, "time");
    xunit->in_test = TRUE;
}

static void end_test(XUnit *xunit)
{
    dotnet_add_result(&xunit->report, &xunit->test);
    xunit->in_test = FALSE;
}

static void start_assembly(Report *report, Xml *xml)
{
    double start = xml_date(xml, "start-rtf");
    if (isnan(start))
        start = xml_date_and_time(xml, "run-date", "run-time");
    report_span(report, start, start + xml_duration(xml, "time"));
}

static void start_element(Xml *xml, const char *name, void *state)
{
    XUnit *xunit = state;
    if (strcmp(name, "test") == 0)
        start_test(xunit, xml);
    else if (strcmp(name, "reason") == 0 || xml_parent_is(xml, "failure"))
        xml_gather(xml);
    else if (strcmp(name, "error") == 0 || strcmp(name, "class") == 0)
        xunit->test.suite = xml_copy(xml, "name");
    else if (strcmp(name, "assembly") == 0)
        start_assembly(&xunit->report, xml);
    else if (strcmp(name, "assemblies") == 0)
        report_host(&xunit->report, xml_attribute(xml, "computer"));
}

static void end_element(Xml *xml, const char *name, void *state)
{
    XUnit *xunit = state;
    if (strcmp(name, "test") == 0)
        end_test(xunit);
    else if (strcmp(name, "failure") == 0 && !xunit->in_test)
        report_add(&xunit->report, xunit->test.suite, OUTSIDE_ANY_TEST, RESULT_ERROR, NAN);
    else
        report_explain(&xunit->report, xml_text(xml));
}

static gboolean recognise_xunit(Input *input)
{
    const char *root = input_xml_root(input);
    /* Windows manifests and Maven descriptors have an assembly for their root too. */
    return strcmp(root, "assemblies") == 0 ||
           (strcmp(root, "assembly") == 0 && input_starts_near(input, "run-date=", 4096));
}

static gboolean read_xunit(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    XUnit xunit = {0};
    report_init(&xunit.report, document, "xunit");
    gboolean whole = xml_walk(input, document, &events, &xunit);
    if (xunit.in_test)
        end_test(&xunit);
    report_finish(&xunit.report, input, whole);
    return TRUE;
}

const Reader xunit_reader = {"xunit", recognise_xunit, read_xunit};
