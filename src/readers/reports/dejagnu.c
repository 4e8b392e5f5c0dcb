/* DejaGnu's summary, such as gcc.sum: a line for each result, and totals at the end. */
#include "base/dates.h"
#include "base/text.h"
#include "readers/lines.h"
#include "readers/reports/report.h"

typedef struct {
    Report report;
    const char *script; /* the .exp file that is running */
    const char *target; /* NULL for the usual one, "unix" */
    gboolean has_totals;
    double stated_tests;
    gboolean states_failure;
} DejaGnu;

/* As runtest's exit status has it, an unexpected pass and an unresolved test fail the run. */
static const ResultWord outcomes[] = {
    {"PASS: ", RESULT_PASSED},        {"FAIL: ", RESULT_FAILED},
    {"XFAIL: ", RESULT_XFAIL},        {"KFAIL: ", RESULT_XFAIL},
    {"XPASS: ", RESULT_XPASS_FAILED}, {"KPASS: ", RESULT_XPASS_FAILED},
    {"UNRESOLVED: ", RESULT_ERROR},   {"UNSUPPORTED: ", RESULT_SKIPPED},
    {"UNTESTED: ", RESULT_SKIPPED},   {NULL, RESULT_FAILED}};

static const ResultWord *find_outcome(const char *line)
{
    for (const ResultWord *row = outcomes; row->word; row++)
        if (text_after(line, row->word))
            return row;
    return NULL;
}

/* "Running /src/gdb/testsuite/gdb.base/break.exp ..." starts the suite "gdb.base/break.exp". */
static void start_script(DejaGnu *gnu, const char *path)
{
    const char *end = strstr(path, ".exp ...");
    if (!end)
        return;
    const char *start = end;
    for (int slashes = 0; start > path && (slashes += start[-1] == '/') < 2;)
        start--;
    start += text_after(start, "./") ? 2 : 0;
    gnu->script =
        document_printf(gnu->report.document, "%s%s%.*s.exp", gnu->target ? gnu->target : "",
                        gnu->target ? " > " : "", (int)(end - start), start);
}

/* Each target has totals, and those of all targets follow, so the largest are kept. */
static void read_total(DejaGnu *gnu, const char *text)
{
    const char *count = text + strcspn(text, "0123456789");
    if (text_after(text, "expected passes"))
        gnu->stated_tests = fmax(gnu->stated_tests, g_ascii_strtod(count, NULL));
    gnu->states_failure |= text_after(text, "unexpected failures") != NULL;
    gnu->has_totals |= *count != '\0';
}

static void read_line(DejaGnu *gnu, const char *line, GTimeZone *zone)
{
    Report *report = &gnu->report;
    const ResultWord *outcome = find_outcome(line);
    const char *rest = NULL;
    if (outcome) {
        if (!result_fails(outcome->status))
            report_drop_message(report);
        rest = text_skip_blanks(line + strlen(outcome->word));
        report_add(report, gnu->script, document_text(report->document, rest, -1), outcome->status,
                   NAN);
        gnu->has_totals = FALSE;
    } else if ((rest = text_after(line, "ERROR: "))) {
        report_explain(report, rest);
        if (text_after(rest, "tcl error sourcing"))
            report_doubt(report, "a script ended in a Tcl error, so its tests may be missing");
    } else if ((rest = text_after(line, "Running target "))) {
        gnu->target = strcmp(rest, "unix") ? document_text(report->document, rest, -1) : NULL;
    } else if ((rest = text_after(line, "Running "))) {
        report_drop_message(report);
        start_script(gnu, rest);
        gnu->has_totals = FALSE;
    } else if ((rest = text_after(line, "# of "))) {
        read_total(gnu, rest);
    } else if (g_ascii_strncasecmp(line, "Test run by ", 12) == 0 &&
               (rest = strstr(line, " on "))) {
        report_span(report, date_parse(rest + 4, strlen(rest + 4), zone), NAN);
    }
}

/* The .log beside a summary opens alike, and tells the same results among the tools' output. */
static gboolean recognise_dejagnu(Input *input)
{
    gboolean is_named = g_str_has_suffix(input->path, ".sum");
    if (!is_named &&
        (g_str_has_suffix(input->path, ".log") || !input_starts_near(input, "Test ", 32)))
        return FALSE;
    g_auto(Lines) lines;
    lines_init(&lines, input->text, input->length);
    for (int i = 0; i < (is_named ? 50 : 1) && lines_next(&lines); i++)
        if (g_ascii_strncasecmp(lines.text, "Test run by ", 12) == 0 || find_outcome(lines.text))
            return TRUE;
    return FALSE;
}

static gboolean read_dejagnu(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    DejaGnu gnu = {0};
    report_init(&gnu.report, document, "dejagnu");
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (lines_next(&lines)) {
        /* The last line of a file that is cut short may have only half a name. */
        if (!lines.unterminated || !text_after(lines.text, "PASS: "))
            read_line(&gnu, g_strchomp(lines.text), input->zone);
    }
    if (gnu.states_failure)
        report_expect_failure(&gnu.report);
    report_expect_total(&gnu.report, gnu.stated_tests, gnu.report.set->results->len);
    report_finish(&gnu.report, input, gnu.has_totals);
    return TRUE;
}

const Reader dejagnu_reader = {"dejagnu", recognise_dejagnu, read_dejagnu, TRUE};
