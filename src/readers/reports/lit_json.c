/* What `lit -o` writes. */
#include "readers/identity.h"
#include "readers/json.h"
#include "readers/reports/report.h"

static void read_test(Report *report, json_object *test)
{
    static const ResultWord outcomes[] = {{"PASS", RESULT_PASSED},
                                          {"FLAKYPASS", RESULT_PASSED},
                                          {"FIXED", RESULT_PASSED},
                                          {"XFAIL", RESULT_XFAIL},
                                          {"TIMEOUT", RESULT_TIMEOUT},
                                          {"XPASS", RESULT_XPASS_FAILED},
                                          {"UNSUPPORTED", RESULT_SKIPPED},
                                          {"SKIPPED", RESULT_SKIPPED},
                                          {"EXCLUDED", RESULT_SKIPPED},
                                          {"UNRESOLVED", RESULT_ERROR},
                                          {"FAIL", RESULT_FAILED},
                                          {"REGRESSED", RESULT_FAILED},
                                          {NULL, RESULT_FAILED}};
    const char *name = json_string(test, "name");
    const char *code = json_string(test, "code");
    if (!name || !code)
        return;
    ResultStatus status = report_outcome(report, outcomes, code);
    if (result_fails(status) || status == RESULT_SKIPPED)
        report_explain(report, json_string(test, "output"));
    Identity identity = identity_lit(report->document, name, strlen(name));
    Result *result =
        report_add(report, identity.suite, identity.name, status, json_number(test, "elapsed"));
    result->retries = strcmp(code, "FLAKYPASS") == 0;
}

static gboolean recognise_lit_json(Input *input)
{
    json_object *root = input_json(input);
    return json_has(root, "__version__") && json_has(root, "tests");
}

static gboolean read_lit_json(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_auto(JsonTests) tests;
    json_tests_init(&tests, input, json_get(input_json(input), "tests"));
    Report report;
    report_init(&report, document, "lit");
    while (json_tests_next(&tests))
        read_test(&report, tests.item);
    report.job->duration = json_number(input_json(input), "elapsed");
    report_check_json(&report, input, &tests);
    report_finish(&report, input, TRUE);
    return TRUE;
}

const Reader lit_json_reader = {"lit-json", recognise_lit_json, read_lit_json};
