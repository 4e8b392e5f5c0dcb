/* The events of `go test -json`. Packages interleave, and so do the tests of one package. */
#include "base/text.h"
#include "readers/figures/printed.h"
#include "readers/message.h"
#include "readers/reports/json_lines.h"
#include "readers/reports/report.h"

typedef struct {
    Result result;
    gboolean ended;
    GString *output; /* NULL until it prints */
} GoTest;

typedef struct {
    const char *name;
    gboolean active;     /* it has had an event since its last verdict */
    GPtrArray *tests;    /* Test, in the order in which they started */
    GHashTable *running; /* Test, by name */
    GString *output;     /* of no running test */
    GHashTable *earlier; /* indexes of results by name, from a run of the package that failed */
} GoPackage;

typedef struct {
    Report report;
    GTimeZone *zone;
    GPtrArray *packages; /* Package, in the order in which they appeared */
    GHashTable *by_name;
    Printed *figures;
    gboolean has_verdict; /* on any package */
} GoEvents;

static void test_free(gpointer data)
{
    GoTest *test = data;
    if (test->output)
        g_string_free(test->output, TRUE);
    g_free(test);
}

static void package_free(gpointer data)
{
    GoPackage *package = data;
    g_ptr_array_unref(package->tests);
    g_hash_table_unref(package->running);
    g_hash_table_unref(package->earlier);
    g_string_free(package->output, TRUE);
    g_free(package);
}

static GoPackage *find_package(GoEvents *go, const char *name)
{
    GoPackage *package = g_hash_table_lookup(go->by_name, name ? name : "");
    if (package)
        return package;
    package = g_new(GoPackage, 1);
    *package = (GoPackage){.name = document_text(go->report.document, name, -1),
                           .tests = g_ptr_array_new_with_free_func(test_free),
                           .running = g_hash_table_new(g_str_hash, g_str_equal),
                           .earlier = g_hash_table_new(g_str_hash, g_str_equal),
                           .output = g_string_new(NULL)};
    g_ptr_array_add(go->packages, package);
    g_hash_table_insert(go->by_name, (gpointer)(name ? package->name : ""), package);
    return package;
}

static GoTest *start_test(GoEvents *go, GoPackage *package, const char *name)
{
    GoTest *test = g_new0(GoTest, 1);
    test->result = (Result){.name = document_text(go->report.document, name, -1), .duration = NAN};
    g_ptr_array_add(package->tests, test);
    g_hash_table_insert(package->running, (gpointer)test->result.name, test);
    return test;
}

static void end_test(GoEvents *go, GoPackage *package, const char *name, ResultStatus status,
                     double time)
{
    GoTest *test = g_hash_table_lookup(package->running, name);
    test = test ? test : start_test(go, package, name);
    g_hash_table_remove(package->running, name);
    test->ended = TRUE;
    test->result.status = status;
    test->result.duration = time;
    if (test->output && status == RESULT_PASSED)
        g_string_free(g_steal_pointer(&test->output), TRUE);
}

static void add_output(GoPackage *package, const char *test_name, const char *text)
{
    GoTest *test = test_name ? g_hash_table_lookup(package->running, test_name) : NULL;
    if (test && !test->output)
        test->output = g_string_new(NULL);
    message_append(test ? test->output : package->output, text, strlen(text));
}

static Result *earlier_result(GoEvents *go, const GoPackage *package, const char *name)
{
    gpointer index = NULL;
    return g_hash_table_lookup_extended(package->earlier, name, NULL, &index)
               ? report_result(&go->report, GPOINTER_TO_UINT(index))
               : NULL;
}

/* A rerun holds only tests that failed. A second run with other flags must not hide the first. */
static gboolean is_rerun(GoEvents *go, const GoPackage *package)
{
    for (guint i = 0; i < package->tests->len; i++) {
        const char *name = ((GoTest *)package->tests->pdata[i])->result.name;
        const Result *earlier = earlier_result(go, package, name);
        if (!strchr(name, '/') && !(earlier && (result_fails(earlier->status) || earlier->retries)))
            return FALSE;
    }
    return TRUE;
}

static void add_test(GoEvents *go, GoPackage *package, GoTest *test, gboolean rerun)
{
    Report *report = &go->report;
    Result *result = &test->result;
    if (test->output)
        report_explain(report, text_skip_blanks(test->output->str));
    if (!test->ended) {
        report_explain(report, test->output ? NULL : package->output->str);
        gboolean timed_out = strstr(report->message->str, "panic: test timed out") != NULL;
        result->status = timed_out ? RESULT_TIMEOUT : RESULT_FAILED;
        report_explain(report, report->message->len ? NULL : "The test never ended.");
    }
    Result *earlier = rerun ? earlier_result(go, package, result->name) : NULL;
    if (!earlier) {
        report_add(report, package->name, result->name, result->status, result->duration);
        return;
    }
    const char *message = report_take_message(report);
    earlier->message = message ? message : earlier->message;
    earlier->retries += result_fails(earlier->status);
    earlier->status = result->status;
    earlier->duration = result->duration;
}

/* `status` is RESULT_ERROR for a package that never ended. */
static void end_package(GoEvents *go, GoPackage *package, ResultStatus status)
{
    Report *report = &go->report;
    guint first = report->set->results->len;
    gboolean rerun = is_rerun(go, package);
    gboolean explained = FALSE;
    for (guint i = 0; i < package->tests->len; i++) {
        GoTest *test = package->tests->pdata[i];
        /* A benchmark gets no verdict even if all goes well. */
        if (!test->ended && (!result_fails(status) || text_after(test->result.name, "Benchmark")))
            continue;
        add_test(go, package, test, rerun);
        explained |= result_fails(test->result.status);
    }
    if (status == RESULT_FAILED && !explained) {
        report_explain(report, package->output->str);
        report_add(report, package->name, OUTSIDE_ANY_TEST, RESULT_ERROR, NAN);
    }
    for (guint i = first; explained && i < report->set->results->len; i++)
        g_hash_table_insert(package->earlier, (gpointer)report_result(report, i)->name,
                            GUINT_TO_POINTER(i));
    g_hash_table_remove_all(package->running);
    g_ptr_array_set_size(package->tests, 0);
    g_string_truncate(package->output, 0);
    package->active = FALSE;
}

static void read_verdict(GoEvents *go, GoPackage *package, const Node *event, ResultStatus status)
{
    const char *test = node_text(event, "Test");
    const char *failed_build = test ? NULL : node_text(event, "FailedBuild");
    if (failed_build)
        g_string_assign(package->output, find_package(go, failed_build)->output->str);
    if (test) {
        end_test(go, package, test, status, node_number(event, "Elapsed"));
    } else {
        end_package(go, package, status);
        go->has_verdict = TRUE;
        report_span(&go->report, NAN, node_date(event, "Time", go->zone));
    }
}

/* A benchmark's name and its result may be two events, which Printed takes as two lines. */
static void find_figures(GoEvents *go, const char *output)
{
    g_autofree char *line = g_strchomp(g_strdup(output));
    printed_line(go->figures, line, strlen(line));
}

static void read_event(GoEvents *go, const Node *event)
{
    static const ResultWord verdicts[] = {{"pass", RESULT_PASSED},
                                          {"fail", RESULT_FAILED},
                                          {"skip", RESULT_SKIPPED},
                                          {NULL, RESULT_ERROR}};
    const char *action = node_text(event, "Action");
    if (!action)
        return;
    if (isnan(go->report.job->started_at))
        report_span(&go->report, node_date(event, "Time", go->zone), NAN);
    gboolean builds = text_after(action, "build-") != NULL;
    GoPackage *package = find_package(go, node_text(event, builds ? "ImportPath" : "Package"));
    package->active |= !builds;
    if (strcmp(action, "build-fail") == 0)
        go->report.job->status = STATUS_FAILURE;

    const char *test = node_text(event, "Test");
    const char *output = node_text(event, "Output");
    ResultStatus status = outcome_find(verdicts, action);
    if (output)
        find_figures(go, output);
    if (output)
        add_output(package, test, output);
    else if (status != RESULT_ERROR)
        read_verdict(go, package, event, status);
    else if (test && strcmp(action, "run") == 0)
        start_test(go, package, test);
}

/* Half of all events only echo a line such as "=== RUN" or "--- PASS", and need no parsing. */
static gboolean is_echo(const JsonLines *lines)
{
    static const char key[] = "\"Output\":\"";
    const char *output = memmem(lines->text, lines->length, key, strlen(key));
    if (!output || lines->text[lines->length - 1] != '}')
        return FALSE;
    output = text_skip_blanks(output + strlen(key));
    return text_after(output, "=== RUN") || text_after(output, "--- PASS:") ||
           text_after(output, "--- FAIL:") || text_after(output, "--- SKIP:") ||
           text_after(output, "=== PAUSE") || text_after(output, "=== CONT") ||
           text_after(output, "=== NAME");
}

/* Before Go 1.24, a package that does not compile gets no event. */
static void read_plain_line(Report *report, const char *line)
{
    const char *rest = text_after(line, "FAIL\t");
    if (rest && g_str_has_suffix(rest, " failed]")) {
        report->job->status = STATUS_FAILURE;
        document_warn(report->document, "a package has no results: %s", rest);
    }
}

static gboolean recognise_go_json(Input *input)
{
    static const char key[] = "\"Action\":";
    /* What the compiler and the module loader print may come first. */
    const char *at = memmem(input->text, MIN(input->length, 64 * 1024), key, strlen(key));
    if (!at)
        return FALSE;
    const char *line = text_find_last(input->text, '\n', (gsize)(at - input->text));
    line = line ? line + 1 : input->text;
    g_autofree char *event = g_strndup(line, strcspn(line, "\n"));
    text_strip_controls(event, strlen(event));
    return event[0] == '{' &&
           (strstr(event, "\"Package\":") || strstr(event, "\"Test\":") ||
            strstr(event, "\"ImportPath\":") || text_after(event, "{\"Action\""));
}

static gboolean read_go_json(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) packages = g_ptr_array_new_with_free_func(package_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GoEvents go = {.zone = input->zone, .packages = packages, .by_name = by_name};
    report_init(&go.report, document, "go");
    g_autoptr(Printed) figures = go.figures =
        printed_new(document, document->records->pdata[document->records->len - 1]);
    g_auto(JsonLines) lines;
    json_lines_init(&lines, input);
    while (json_lines_next(&lines)) {
        if (lines.text[0] != '{')
            read_plain_line(&go.report, lines.text);
        else if (!is_echo(&lines))
            read_event(&go, json_lines_parse(&lines));
    }
    gboolean whole = !lines.damaged && go.has_verdict;
    for (guint i = 0; i < packages->len; i++) {
        GoPackage *package = packages->pdata[i];
        whole &= !package->active;
        end_package(&go, package, RESULT_ERROR);
    }
    printed_finish(figures);
    report_finish(&go.report, input, whole);
    return TRUE;
}

const Reader go_json_reader = {"go-json", recognise_go_json, read_go_json};
