/* TestNG's own testng-results.xml. */
#include "base/hash.h"
#include "readers/reports/report.h"
#include "readers/xml.h"

/* One call of a method. Data providers call it many times, and so do retries. */
typedef struct {
    guint64 key; /* of its name and parameters */
    gboolean retried;
} Call;

typedef struct {
    Report report;
    const char *class;
    GArray *calls; /* Call, for each result of the current class */
    gboolean class_has_retries;
    gboolean in_method;
    Call call;
    Result test;
} TestNg;

static void start_method(TestNg *testng, Xml *xml)
{
    static const ResultWord outcomes[] = {{"PASS", RESULT_PASSED},
                                          {"SKIP", RESULT_SKIPPED},
                                          {"SUCCESS_PERCENTAGE_FAILURE", RESULT_XFAIL},
                                          {"FAIL", RESULT_FAILED},
                                          {NULL, RESULT_FAILED}};
    ResultStatus status = report_outcome(&testng->report, outcomes, xml_attribute(xml, "status"));
    /* Set-up and tear-down are no tests, but one that fails fails the run. */
    if (xml_is(xml, "is-config", "true")) {
        if (status != RESULT_FAILED)
            return;
        status = RESULT_ERROR;
    }
    testng->test = (Result){.name = xml_copy(xml, "name"),
                            .status = status,
                            .duration = xml_number(xml, "duration-ms") / 1000};
    testng->call = (Call){hash_text(0, testng->test.name), xml_is(xml, "retried", "true")};
    testng->class_has_retries |= testng->call.retried;
    testng->in_method = TRUE;
}

static void end_method(TestNg *testng)
{
    const Result *test = &testng->test;
    report_add(&testng->report, testng->class, test->name, test->status, test->duration);
    g_array_append_val(testng->calls, testng->call);
    testng->in_method = FALSE;
}

/* Methods are listed by start time, so a retry need not follow its first try directly. */
static void fold_retries(TestNg *testng)
{
    GArray *results = testng->report.set->results;
    guint count = testng->calls->len;
    Call *calls = &g_array_index(testng->calls, Call, 0);
    Result *first = report_result(&testng->report, results->len - count);
    g_autoptr(GHashTable) last_tries = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < count; i++)
        if (!calls[i].retried)
            g_hash_table_insert(last_tries, &calls[i].key, &first[i]);
    for (guint i = 0; i < count; i++) {
        Result *last = calls[i].retried ? g_hash_table_lookup(last_tries, &calls[i].key) : NULL;
        calls[i].retried = last != NULL;
        if (last) {
            last->retries++;
            last->message = last->message ? last->message : first[i].message;
        }
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (!calls[i].retried)
            first[kept++] = first[i];
    g_array_set_size(results, results->len - count + kept);
}

static void end_class(TestNg *testng)
{
    if (testng->class_has_retries && testng->calls->len)
        fold_retries(testng);
    testng->class_has_retries = FALSE;
    g_array_set_size(testng->calls, 0);
}

static void start_element(Xml *xml, const char *name, void *state)
{
    TestNg *testng = state;
    if (testng->in_method) {
        /* A test that passes has an exception if it expected one. */
        if (xml_parent_is(xml, "param") ||
            (xml_parent_is(xml, "exception") && testng->test.status != RESULT_PASSED))
            xml_gather(xml);
    } else if (strcmp(name, "test-method") == 0) {
        start_method(testng, xml);
    } else if (strcmp(name, "class") == 0) {
        testng->class = xml_copy(xml, "name");
    } else if (strcmp(name, "suite") == 0) {
        report_span(&testng->report, xml_date(xml, "started-at"), xml_date(xml, "finished-at"));
    }
}

static void end_element(Xml *xml, const char *name, void *state)
{
    TestNg *testng = state;
    if (!testng->in_method) {
        if (strcmp(name, "class") == 0)
            end_class(testng);
    } else if (strcmp(name, "test-method") == 0) {
        end_method(testng);
    } else if (xml_parent_is(xml, "param")) {
        testng->call.key = hash_text(testng->call.key, xml_text(xml));
    } else {
        report_explain(&testng->report, xml_text(xml));
    }
}

static gboolean recognise_testng(Input *input)
{
    return strcmp(input_xml_root(input), "testng-results") == 0;
}

static gboolean read_testng(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
    TestNg testng = {.calls = calls};
    report_init(&testng.report, document, "testng");
    gboolean whole = xml_walk(input, document, &events, &testng);
    if (testng.in_method)
        end_method(&testng);
    end_class(&testng);
    report_finish(&testng.report, input, whole);
    return TRUE;
}

const Reader testng_reader = {"testng", recognise_testng, read_testng};
