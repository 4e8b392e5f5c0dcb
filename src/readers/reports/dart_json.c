/* The events of `dart test --reporter json` and `flutter test --machine`. Tests run side by side,
 * and an error may come after its test has ended, so events are joined by the tests' ids. */
#include "base/text.h"
#include "readers/message.h"
#include "readers/reports/json_lines.h"
#include "readers/reports/naming.h"

typedef struct {
    Result result;
    double line, started_at;
    GString *output; /* what it printed, which is where Flutter says why it failed */
    GString *errors;
    gboolean is_done, is_hidden;
} DartTest;

typedef struct {
    Report report;
    GHashTable *files; /* by the suite's id */
    GHashTable *by_id; /* DartTest */
    GPtrArray *tests;  /* DartTest, in the order in which they started */
    gboolean is_running, states_failure;
} Dart;

static void free_test(gpointer data)
{
    DartTest *test = data;
    g_string_free(test->output, TRUE);
    g_string_free(test->errors, TRUE);
    g_free(test);
}

static gpointer id_of(const Node *event, const char *path)
{
    return GINT_TO_POINTER((int)node_integer(event, path));
}

static void start_test(Dart *dart, const Node *event)
{
    DartTest *test = g_new(DartTest, 1);
    const char *name = node_copy(dart->report.document, event, "test.name");
    /* Loading a file is a test of its own, which is hidden unless it fails. */
    if (name && text_after(name, "loading ") && !node_get(event, "test.groupIDs"))
        name = OUTSIDE_ANY_TEST;
    /* Where a helper such as testWidgets declares the test, "line" lies in the helper. */
    const char *line = node_get(event, "test.root_line") ? "test.root_line" : "test.line";
    *test = (DartTest){
        .result = {.suite = g_hash_table_lookup(dart->files, id_of(event, "test.suiteID")),
                   .name = name,
                   .duration = NAN},
        .line = node_number(event, line),
        .started_at = node_number(event, "time"),
        .output = g_string_new(NULL),
        .errors = g_string_new(NULL)};
    g_ptr_array_add(dart->tests, test);
    g_hash_table_insert(dart->by_id, id_of(event, "test.id"), test);
}

static void append_line(GString *message, const char *text)
{
    if (text)
        message_append(message, text, strlen(text));
    if (text && !g_str_has_suffix(text, "\n"))
        g_string_append_c(message, '\n');
}

static void end_test(Dart *dart, DartTest *test, const Node *event)
{
    static const ResultWord outcomes[] = {{"success", RESULT_PASSED},
                                          {"failure", RESULT_FAILED},
                                          {"error", RESULT_ERROR},
                                          {NULL, RESULT_FAILED}};
    Result *result = &test->result;
    result->status = report_outcome(&dart->report, outcomes, node_text(event, "result"));
    if (result->status == RESULT_PASSED && node_is_true(event, "skipped"))
        result->status = RESULT_SKIPPED;
    else if (result_fails(result->status) && text_after(test->errors->str, "TimeoutException"))
        result->status = RESULT_TIMEOUT;
    result->duration = (node_number(event, "time") - test->started_at) / 1000;
    test->is_hidden = node_is_true(event, "hidden");
    test->is_done = TRUE;
    if (result->status == RESULT_PASSED) {
        g_string_free(test->output, TRUE);
        test->output = g_string_new(NULL);
    }
}

static void follow_test(Dart *dart, DartTest *test, const Node *event)
{
    if (node_is(event, "type", "testDone")) {
        end_test(dart, test, event);
    } else if (node_is(event, "type", "error")) {
        append_line(test->errors, node_text(event, "error"));
        append_line(test->errors, node_text(event, "stackTrace"));
        if (!result_fails(test->result.status))
            test->result.status = node_is_true(event, "isFailure") ? RESULT_FAILED : RESULT_ERROR;
    } else if (node_text(event, "message")) {
        const char *retried = text_after(node_text(event, "message"), "Retry: ");
        if (retried && g_strcmp0(retried, test->result.name) == 0)
            test->result.retries++;
        else
            append_line(test->output, node_text(event, "message"));
    }
}

static void read_event(Dart *dart, const Node *event)
{
    Report *report = &dart->report;
    if (node_has(event, "testID")) {
        DartTest *test = g_hash_table_lookup(dart->by_id, id_of(event, "testID"));
        if (test)
            follow_test(dart, test, event);
    } else if (node_is(event, "type", "testStart")) {
        start_test(dart, event);
    } else if (node_is(event, "type", "suite")) {
        const char *path = node_copy(report->document, event, "suite.path");
        g_hash_table_insert(dart->files, id_of(event, "suite.id"),
                            (gpointer)naming_project_path(report, path));
    } else if (node_is(event, "type", "start")) {
        if (dart->is_running)
            report_doubt(report, "a run starts before the last one has ended");
        dart->is_running = TRUE;
    } else if (node_is(event, "type", "done")) {
        dart->is_running = FALSE;
        dart->states_failure |= !node_is_true(event, "success");
        report->job->duration = fmax(report->job->duration, 0) + node_number(event, "time") / 1000;
    }
}

static void add_test(Report *report, const DartTest *test)
{
    const Result *known = &test->result;
    if (!test->is_done)
        report_doubt(report, "the report is cut short: a test starts and never ends");
    if ((test->is_hidden || !test->is_done) && !result_fails(known->status))
        return;
    if (known->status != RESULT_PASSED || known->retries)
        report_explain(report, test->errors->str);
    if (known->status != RESULT_PASSED &&
        (!test->errors->len || strstr(test->errors->str, "logs above")))
        report_explain(report, test->output->str);
    Result *result = report_add(report, known->suite, known->name, known->status, known->duration);
    result->retries = known->retries;
    report_locate(report, result, known->suite, test->line);
}

/* Flutter prints a few lines before the first event. */
static gboolean recognise_dart_json(Input *input)
{
    return input_starts_near(input, "\"protocolVersion\":", 8192) &&
           input_starts_near(input, "\"runnerVersion\":", 8192);
}

static gboolean read_dart_json(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(free_test);
    Dart dart = {.files = files, .by_id = by_id, .tests = tests};
    report_init(&dart.report, document, "dart-json");
    g_auto(JsonLines) lines;
    json_lines_init(&lines, input);
    while (json_lines_next(&lines))
        read_event(&dart, json_lines_parse(&lines));
    for (guint i = 0; i < tests->len; i++)
        add_test(&dart.report, tests->pdata[i]);
    if (dart.states_failure)
        report_expect_failure(&dart.report);
    report_finish(&dart.report, input, !dart.is_running && !lines.damaged);
    return TRUE;
}

const Reader dart_json_reader = {"dart-json", recognise_dart_json, read_dart_json};
