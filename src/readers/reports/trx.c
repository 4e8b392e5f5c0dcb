/* TRX, from Visual Studio and `dotnet test`. A test's class is defined apart from its result. */
#include "base/hash.h"
#include "readers/reports/dotnet.h"
#include "readers/xml.h"

/* A result that is open. The rows of a data-driven test are results within their parent's. */
typedef struct {
    const char *name;
    guint64 test_id;
    ResultStatus status;
    double duration;
    guint first_result;
    const char *message; /* what it said before its rows began */
} OpenResult;

typedef struct {
    Report report;
    GArray *open;        /* OpenResult */
    GArray *test_ids;    /* guint64, for each result */
    GHashTable *classes; /* by test id */
    guint64 defined_id;
    gboolean run_failed;
} Trx;

static const ResultWord outcomes[] = {{"Passed", RESULT_PASSED},
                                      {"PassedButRunAborted", RESULT_PASSED},
                                      {"Warning", RESULT_PASSED},
                                      {"Completed", RESULT_PASSED},
                                      {"Failed", RESULT_FAILED},
                                      {"NotExecuted", RESULT_SKIPPED},
                                      {"Pending", RESULT_SKIPPED},
                                      {"Inconclusive", RESULT_SKIPPED},
                                      {"Timeout", RESULT_TIMEOUT},
                                      {"Error", RESULT_ERROR},
                                      {"Aborted", RESULT_ERROR},
                                      {"NotRunnable", RESULT_ERROR},
                                      {"Disconnected", RESULT_ERROR},
                                      {"InProgress", RESULT_ERROR},
                                      {NULL, RESULT_ERROR}};

static gboolean is_result(Xml *xml)
{
    return xml_parent_is(xml, "Results") || xml_parent_is(xml, "InnerResults");
}

static OpenResult *innermost(const Trx *trx)
{
    return trx->open->len ? &g_array_index(trx->open, OpenResult, trx->open->len - 1) : NULL;
}

static void start_result(Trx *trx, Xml *xml)
{
    OpenResult *parent = innermost(trx);
    if (parent && !parent->message)
        parent->message = report_take_message(&trx->report);
    OpenResult result = {.name = xml_copy(xml, "testName"),
                         .test_id = hash_text(0, xml_attribute(xml, "testId")),
                         .duration = xml_duration(xml, "duration"),
                         .first_result = trx->report.set->results->len};
    result.status = report_outcome(&trx->report, outcomes, xml_attribute(xml, "outcome"));
    report_host(&trx->report, xml_attribute(xml, "computerName"));
    g_array_append_val(trx->open, result);
}

static void end_result(Trx *trx)
{
    Report *report = &trx->report;
    const OpenResult *result = innermost(trx);
    if (report_counts_itself(report, result->first_result, result->status)) {
        report_explain(report, result->message);
        report_add(report, NULL, result->name, result->status, result->duration);
        g_array_append_val(trx->test_ids, result->test_id);
    }
    report_drop_message(report);
    report->attached = NULL;
    g_array_set_size(trx->open, trx->open->len - 1);
}

static void define_class(Trx *trx, Xml *xml)
{
    const char *class = xml_attribute(xml, "className");
    /* The assembly may follow a comma. */
    if (class)
        g_hash_table_insert(trx->classes, g_memdup2(&trx->defined_id, sizeof trx->defined_id),
                            (gpointer)report_suite(&trx->report, class, strcspn(class, ",")));
}

static void start_element(Xml *xml, const char *name, void *state)
{
    Trx *trx = state;
    if (is_result(xml)) {
        start_result(trx, xml);
    } else if (trx->open->len) {
        if (xml_parent_is(xml, "ErrorInfo"))
            xml_gather(xml);
        else if (strcmp(name, "ResultFile") == 0)
            report_attach(&trx->report, xml_attribute(xml, "path"));
    } else if (xml_parent_is(xml, "TestDefinitions")) {
        trx->defined_id = hash_text(0, xml_attribute(xml, "id"));
    } else if (strcmp(name, "TestMethod") == 0) {
        define_class(trx, xml);
    } else if (strcmp(name, "Times") == 0) {
        report_span(&trx->report, xml_date(xml, "start"), xml_date(xml, "finish"));
    } else if (strcmp(name, "ResultSummary") == 0) {
        trx->run_failed = result_fails(outcome_find(outcomes, xml_attribute(xml, "outcome")));
    } else if (strcmp(name, "RunInfo") == 0 && xml_is(xml, "outcome", "Error")) {
        xml_gather(xml);
    }
}

static void end_element(Xml *xml, G_GNUC_UNUSED const char *name, void *state)
{
    Trx *trx = state;
    if (is_result(xml))
        end_result(trx);
    else
        report_explain(&trx->report, xml_text(xml));
}

static void name_results(Trx *trx)
{
    for (guint i = 0; i < trx->test_ids->len; i++) {
        Result *result = report_result(&trx->report, i);
        result->suite =
            g_hash_table_lookup(trx->classes, &g_array_index(trx->test_ids, guint64, i));
        dotnet_name_result(&trx->report, result);
    }
}

static gboolean recognise_trx(Input *input)
{
    return strcmp(input_xml_root(input), "TestRun") == 0;
}

static gboolean read_trx(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenResult));
    g_autoptr(GArray) test_ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GHashTable) classes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Trx trx = {.open = open, .test_ids = test_ids, .classes = classes};
    Report *report = &trx.report;
    report_init(report, document, "trx");
    gboolean whole = xml_walk(input, document, &events, &trx);
    if (open->len)
        end_result(&trx);
    name_results(&trx);
    /* A test host that crashes leaves only passes, and an error about the run. */
    if (trx.run_failed && report->message->len)
        report_fail_suite(report, NULL, 0);
    if (trx.run_failed)
        report_expect_failure(report);
    report_finish(report, input, whole);
    return TRUE;
}

const Reader trx_reader = {"trx", recognise_trx, read_trx};
