/* cargo nextest. The suite is the binary id, as in its JUnit. */
#include "readers/consoles/run.h"

/* Statuses are right-aligned to this column, which a test's indented output cannot imitate. */
enum { STATUS_WIDTH = 12 };

/* Any other status, such as a signal's name, is an error. */
static const ResultWord statuses[] = {
    {"PASS", RESULT_PASSED},         {"FAIL", RESULT_FAILED},        {"SKIP", RESULT_SKIPPED},
    {"LEAK", RESULT_PASSED},         {"FLAKY", RESULT_PASSED},       {"TIMEOUT", RESULT_TIMEOUT},
    {"TMT", RESULT_TIMEOUT},         {"LEAK-FAIL", RESULT_FAILED},   {"LKFAIL", RESULT_FAILED},
    {"FL+LK", RESULT_FAILED},        {"FLKY-FL", RESULT_FAILED},     {"TMPASS", RESULT_PASSED},
    {"TIMEOUT-PASS", RESULT_PASSED}, {"SLOW+TMPASS", RESULT_PASSED}, {NULL},
};

typedef struct {
    gboolean aligned; /* the log has kept its indentation */
    gboolean has_unfinished;
    gboolean quoting;
    Mark explained; /* the test whose output this is */
} Nextest;

typedef struct {
    Span word;
    gint64 try; /* 0 where there are no retries */
    double duration;
    gboolean still_running;
    const char *rest;
} StatusLine;

static void end_output(Run *run)
{
    Nextest *nextest = run->state;
    if (nextest->explained)
        run_explain(run, run_marked(run, nextest->explained));
    nextest->explained = 0;
    nextest->quoting = FALSE;
}

/* "  TRY 2 PASS [   0.024s] ", "   FLAKY 2/2 [   0.024s] " or "        SLOW [>  1.000s] " */
static gboolean scan_status(const Nextest *nextest, const Line *line, StatusLine *status)
{
    const char *at = line->start;
    const char *bracket = memchr(at, '[', MIN(span_length(line_span(line)), STATUS_WIDTH + 4));
    if (!bracket || !g_ascii_isupper(*at) || bracket[-1] != ' ' ||
        (nextest->aligned && line_indent(line) && bracket - line->text != STATUS_WIDTH + 1))
        return FALSE;
    if (scan_text(&at, "TRY "))
        scan_count(&at, &status->try);
    status->word = scan_word(&at);
    if (span_equals(status->word, "FLAKY"))
        scan_count(&at, &status->try);
    at = bracket + 1;
    status->still_running = scan_text(&at, ">");
    if (scan_decimal(&at, &status->duration) && !scan_text(&at, "s"))
        return FALSE;
    at = text_skip_blanks(at);
    status->rest = at + 2;
    return text_after(at, "] ") != NULL;
}

static gboolean is_no_test(Span word)
{
    return span_equals(word, "SETUP") || span_equals(word, "RETRY") || span_equals(word, "DELAY");
}

static gboolean read_test(Run *run, const Line *line, const StatusLine *status)
{
    Nextest *nextest = run->state;
    const char *at = text_skip_blanks(status->rest);
    while ((*at == '(' || *at == '[') && strpbrk(at, ")]"))
        at = text_skip_blanks(strpbrk(at, ")]") + 1);
    Span suite = scan_word(&at);
    Span name = span_trimmed(at, line->end);
    end_output(run);
    if (line->cut || !span_length(name) || is_no_test(status->word))
        return TRUE;

    gboolean running = status->still_running || span_equals(status->word, "START");
    gboolean repeats = run->complete || status->try > 1;
    Result *result = repeats || nextest->has_unfinished ? run_find(run, suite, name) : NULL;
    if (!result || (!repeats && !result_is_unfinished(result)))
        result = run_start(run, suite, name);
    if (running) {
        nextest->has_unfinished = TRUE;
        return TRUE;
    }
    const ResultWord *known = result_word_find(statuses, status->word);
    if (span_equals(status->word, "SLOW")) /* only the closing list says so of a test that ended */
        known = statuses;
    result_settle(result, known ? known->status : RESULT_ERROR);
    result->duration = status->duration;
    result->retries = (guint)MAX(status->try - 1, (gint64)result->retries);
    if (result_failed(result))
        nextest->explained = run_mark(run, result);
    return TRUE;
}

/* "7 tests run: 6 passed (1 flaky), 1 failed, 2 skipped", or "3/7 tests run" if it stopped early */
static gboolean read_totals(Run *run, const char *at)
{
    gint64 ran = 0;
    gint64 passed = 0;
    if (!scan_count(&at, &ran) || !(at = strstr(at, " run: ")) || !scan_text(&at, " run: ") ||
        !scan_count(&at, &passed) || !scan_text(&at, " passed"))
        return FALSE;
    end_output(run);
    run_continue(run);
    run->totals = (TestCounts){passed, ran - passed};
    const char *last = strrchr(at, ',');
    gint64 skipped = 0;
    if (last && scan_text(&last, ",") && scan_count(&last, &skipped) &&
        scan_text(&last, " skipped"))
        run->totals.skipped = skipped;
    return run->complete = TRUE;
}

/* "    Starting 7 tests across 2 binaries" */
static gboolean read_start(Run *run, const Line *line)
{
    const char *at = line->start;
    gint64 planned = 0;
    if (!scan_text(&at, "Starting ") || !scan_count(&at, &planned) ||
        !(scan_text(&at, " tests across ") || scan_text(&at, " test across ")) ||
        !strstr(at, " binar"))
        return FALSE;
    run_begin(run);
    ((Nextest *)run->state)->aligned =
        line->start + strlen("Starting") == line->text + STATUS_WIDTH;
    return TRUE;
}

static gboolean is_output_heading(const Line *line)
{
    return span_ends_with(line_span(line), " ───") || text_after(line->start, "--- STD") ||
           text_after(line->start, "--- TRY ") || text_after(line->start, "──── ");
}

/* Each test is a run of Rust's harness, whose frame says nothing new. */
static gboolean is_harness_line(const Line *line)
{
    return line_is_blank(line) || line_is(line, "running 1 test") || line_is(line, "failures:") ||
           text_after(line->start, "test result: ") || text_after(line->start, "────") ||
           text_after(line->start, "note: run with `RUST_BACKTRACE") ||
           text_after(line->start, "Cancel") ||
           (text_after(line->start, "test ") && span_ends_with(line_span(line), " ... FAILED"));
}

static void read_output(Run *run, const Line *line)
{
    const Nextest *nextest = run->state;
    const Result *result = run_marked(run, nextest->explained);
    if (result && !is_harness_line(line) && !span_equals(line_span(line), result->name))
        output_add(run->output, line_dedented(line, 4));
}

static gboolean read_nextest(Run *run, const Line *line)
{
    Nextest *nextest = run->state;
    StatusLine status = {.duration = NAN};
    if (read_start(run, line))
        return TRUE;
    if (scan_status(nextest, line, &status)) {
        if (span_equals(status.word, "Summary"))
            return read_totals(run, status.rest);
        if (run->open)
            return read_test(run, line, &status);
    }
    if (!run->open)
        return FALSE;
    if (is_output_heading(line))
        return nextest->quoting = TRUE;
    if (text_after(line->text, "error: test run failed") ||
        (run->complete && text_after(line->start, "Finished "))) {
        run_end(run);
        return TRUE;
    }
    if (nextest->quoting)
        read_output(run, line);
    return nextest->quoting || !run->complete;
}

const Runner nextest_runner = {"nextest", "S", NULL, sizeof(Nextest), read_nextest, end_output};
