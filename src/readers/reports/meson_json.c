/* Meson's testlog.json, a line for each test. Its "env" can hold secrets, and is never read. */
#include "readers/identity.h"
#include "readers/reports/json_lines.h"
#include "readers/reports/report.h"

static void read_test(Report *report, json_object *test)
{
    static const ResultWord outcomes[] = {{"OK", RESULT_PASSED},
                                          {"SKIP", RESULT_SKIPPED},
                                          {"IGNORED", RESULT_SKIPPED},
                                          {"EXPECTEDFAIL", RESULT_XFAIL},
                                          {"UNEXPECTEDPASS", RESULT_XPASS_FAILED},
                                          {"TIMEOUT", RESULT_TIMEOUT},
                                          {"ERROR", RESULT_ERROR},
                                          {"FAIL", RESULT_FAILED},
                                          {"INTERRUPT", RESULT_FAILED},
                                          {NULL, RESULT_FAILED}};
    const char *name = json_string(test, "name");
    if (!name)
        return;
    ResultStatus status = report_outcome(report, outcomes, json_string(test, "result"));
    if (result_fails(status) || status == RESULT_SKIPPED) {
        report_explain(report, json_string(test, "stdout"));
        report_explain(report, json_string(test, "stderr"));
    }
    double start = json_number(test, "starttime");
    double duration = json_number(test, "duration");
    report_span(report, start, start + duration);
    Identity identity = identity_meson(report->document, name, strlen(name));
    report_add(report, identity.suite, identity.name, status, duration);
}

static gboolean recognise_meson_json(Input *input)
{
    json_object *first = input_json(input);
    return json_has(first, "name") && json_has(first, "result") && json_has(first, "returncode");
}

static gboolean read_meson_json(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    Report report;
    report_init(&report, document, "meson");
    g_auto(JsonLines) lines;
    json_lines_init(&lines, input);
    while (json_lines_next(&lines))
        read_test(&report, json_lines_parse(&lines));
    report_finish(&report, input, !lines.damaged);
    return TRUE;
}

const Reader meson_json_reader = {"meson-json", recognise_meson_json, read_meson_json};
