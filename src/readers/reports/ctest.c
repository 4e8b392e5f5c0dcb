/* CTest's Test.xml, as it is submitted to CDash. */
#include <zlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "readers/message.h"
#include "readers/reports/report.h"
#include "readers/xml.h"

/* Of one test's packed output; the rest is passed over. */
enum { OUTPUT_LIMIT = 16 * 1024 * 1024 };

typedef enum {
    MEASURED_UNUSED,
    MEASURED_TIME,
    MEASURED_COMPLETION,
    MEASURED_EXIT_CODE,
    MEASURED_REASON,
    MEASURED_OUTPUT,
    MEASURED_PACKED_OUTPUT,
} Measured;

typedef struct {
    Report report;
    gboolean in_test, not_run;
    const char *name;
    ResultStatus status;
    double duration;
    Measured value;
} CTest;

/* Labelled gzip, but a zlib stream. */
static void explain_packed(Report *report, const char *base64)
{
    gsize length = 0;
    g_autofree guchar *packed = g_base64_decode(base64, &length);
    g_autoptr(GString) output = g_string_new(NULL);
    z_stream stream = {.next_in = packed, .avail_in = (uInt)length};
    int state = inflateInit(&stream);
    while (state == Z_OK && stream.total_out < OUTPUT_LIMIT) {
        char buffer[16 * 1024];
        stream.next_out = (Bytef *)buffer;
        stream.avail_out = sizeof buffer;
        state = inflate(&stream, Z_NO_FLUSH);
        message_append(output, buffer, sizeof buffer - stream.avail_out);
    }
    inflateEnd(&stream);
    report_explain(report, output->str);
}

static void start_test(CTest *ctest, Xml *xml)
{
    ctest->in_test = TRUE;
    ctest->not_run = xml_is(xml, "Status", "notrun");
    ctest->name = NULL;
    ctest->duration = NAN;
    /* A test that was not run fails the run, unless its completion status excuses it. */
    ctest->status = xml_is(xml, "Status", "passed") ? RESULT_PASSED
                    : ctest->not_run                ? RESULT_ERROR
                                                    : RESULT_FAILED;
}

static void end_test(CTest *ctest)
{
    report_add(&ctest->report, ctest->name, ctest->name, ctest->status, ctest->duration);
    ctest->in_test = FALSE;
}

static Measured kind_of_measurement(const CTest *ctest, Xml *xml)
{
    if (xml_is(xml, "name", "Execution Time"))
        return MEASURED_TIME;
    if (ctest->status == RESULT_PASSED)
        return MEASURED_UNUSED;
    return xml_is(xml, "name", "Completion Status") ? MEASURED_COMPLETION
           : xml_is(xml, "name", "Exit Code")       ? MEASURED_EXIT_CODE
           : xml_is(xml, "name", "Fail Reason")     ? MEASURED_REASON
                                                    : MEASURED_UNUSED;
}

static void start_value(CTest *ctest, Xml *xml)
{
    if (ctest->value == MEASURED_OUTPUT && xml_is(xml, "encoding", "base64")) {
        ctest->value = MEASURED_PACKED_OUTPUT;
        xml_gather_all(xml);
    } else if (ctest->value != MEASURED_UNUSED) {
        xml_gather(xml);
    }
}

static void end_value(CTest *ctest, const char *text)
{
    if (ctest->value == MEASURED_TIME) {
        ctest->duration = number_parse(text, strlen(text));
    } else if (ctest->value == MEASURED_PACKED_OUTPUT) {
        explain_packed(&ctest->report, text);
    } else if (strcmp(text, "Completed") != 0 && strcmp(text, "Failed") != 0) {
        if (ctest->value == MEASURED_EXIT_CODE && strcmp(text, "Timeout") == 0)
            ctest->status = RESULT_TIMEOUT;
        if (ctest->not_run && (strcmp(text, "Disabled") == 0 || text_after(text, "SKIP_")))
            ctest->status = RESULT_SKIPPED;
        report_explain(&ctest->report, text);
    }
}

static void start_element(Xml *xml, const char *name, void *state)
{
    CTest *ctest = state;
    if (strcmp(name, "Value") == 0)
        start_value(ctest, xml);
    else if (strcmp(name, "NamedMeasurement") == 0)
        ctest->value = kind_of_measurement(ctest, xml);
    else if (strcmp(name, "Measurement") == 0)
        ctest->value = ctest->status == RESULT_PASSED ? MEASURED_UNUSED : MEASURED_OUTPUT;
    else if (strcmp(name, "Test") == 0 && xml_parent_is(xml, "Testing"))
        start_test(ctest, xml);
    else if (strcmp(name, "Site") == 0)
        report_host(&ctest->report,
                    xml_attribute(xml, xml_attribute(xml, "Hostname") ? "Hostname" : "Name"));
    else if (strcmp(name, "Name") == 0 || g_str_has_suffix(name, "TestTime"))
        xml_gather(xml);
}

static void end_element(Xml *xml, const char *name, void *state)
{
    CTest *ctest = state;
    const char *text = xml_text(xml);
    if (!text) {
        if (ctest->in_test && xml_parent_is(xml, "Testing"))
            end_test(ctest);
    } else if (strcmp(name, "Value") == 0) {
        end_value(ctest, text);
    } else if (strcmp(name, "Name") == 0) {
        ctest->name = document_text(ctest->report.document, text, -1);
    } else {
        double moment = number_parse(text, strlen(text));
        report_span(&ctest->report, moment, moment);
    }
}

static gboolean recognise_ctest(Input *input)
{
    return strcmp(input_xml_root(input), "Site") == 0 &&
           input_starts_near(input, "<Testing", 64 * 1024);
}

static gboolean read_ctest(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    CTest ctest = {0};
    report_init(&ctest.report, document, "ctest");
    gboolean whole = xml_walk(input, document, &events, &ctest);
    if (ctest.in_test && ctest.name && !ctest.not_run)
        end_test(&ctest);
    report_finish(&ctest.report, input, whole);
    return TRUE;
}

const Reader ctest_xml_reader = {"ctest-xml", recognise_ctest, read_ctest};
