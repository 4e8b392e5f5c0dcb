/* LLVM's lit. */
#include "readers/consoles/console.h"

#define STARS "********************"

static const ResultWord codes[] = {
    {"PASS", RESULT_PASSED},      {"FAIL", RESULT_FAILED},      {"UNSUPPORTED", RESULT_SKIPPED},
    {"XFAIL", RESULT_XFAIL},      {"FLAKYPASS", RESULT_PASSED}, {"XPASS", RESULT_XPASS_FAILED},
    {"UNRESOLVED", RESULT_ERROR}, {"TIMEOUT", RESULT_TIMEOUT},  {"SKIPPED", RESULT_SKIPPED},
    {"FIXED", RESULT_PASSED},     {"NOEXE", RESULT_ERROR},      {NULL},
};

/* Of lists and totals, in the present and the old wording. "Excluded" is left out. */
static const ResultWord labels[] = {
    {"Passed", RESULT_PASSED},
    {"Expected Passes", RESULT_PASSED},
    {"Passed With Retry", RESULT_PASSED},
    {"Passes With Retry", RESULT_PASSED},
    {"Passed After Update", RESULT_PASSED},
    {"Expectedly Failed", RESULT_XFAIL},
    {"Expected Failures", RESULT_XFAIL},
    {"Expected Failing", RESULT_XFAIL},
    {"Unsupported", RESULT_SKIPPED},
    {"Unsupported Tests", RESULT_SKIPPED},
    {"Skipped", RESULT_SKIPPED},
    {"Skipped Tests", RESULT_SKIPPED},
    {"Unresolved", RESULT_ERROR},
    {"Unresolved Tests", RESULT_ERROR},
    {"Executable Missing", RESULT_ERROR},
    {"Timed Out", RESULT_TIMEOUT},
    {"Individual Timeouts", RESULT_TIMEOUT},
    {"Failed", RESULT_FAILED},
    {"Failing", RESULT_FAILED},
    {"Unexpected Failures", RESULT_FAILED},
    {"Unexpectedly Passed", RESULT_XPASS_FAILED},
    {"Unexpected Passes", RESULT_XPASS_FAILED},
    {"Unexpected Passing", RESULT_XPASS_FAILED},
    {NULL},
};

typedef struct {
    gint64 planned, done;
    gboolean explaining;    /* lines are the output of the last result */
    gboolean quoting;       /* and they follow a banner, so only the stars end them */
    gboolean summarising;   /* the results are over */
    const ResultWord *list; /* the label of the list that is being read */
} Lit;

/* GoogleTest programs run in shards, "Unit :: dir/./program/3/48", whose number changes with the
 * machine. The totals and lists are of the tests inside. */
static gboolean drop_shard_numbers(Span *test)
{
    const char *end = span_end(*test);
    for (int numbers = 0; numbers < 2; numbers++) {
        const char *digits_end = end;
        while (end > test->text && g_ascii_isdigit(end[-1]))
            end--;
        if (end == digits_end || end == test->text || *--end != '/')
            return FALSE;
    }
    if (!span_find(*test, "/./") && !span_find(*test, "Unit :: ") && !span_find(*test, "unit :: "))
        return FALSE;
    *test = span_between(test->text, end);
    return TRUE;
}

static Result identify(Console *console, Span test, ResultStatus status)
{
    Identity identity = identity_lit(console->document, test.text, test.length);
    return (Result){identity.suite, identity.name, .duration = NAN, .status = status};
}

static void end_output(Console *console)
{
    Lit *lit = console->state;
    Result *result = lit->explaining ? result_list_last(&console->results) : NULL;
    console_explain(console, result && result->status != RESULT_PASSED ? result : NULL);
    lit->explaining = lit->quoting = FALSE;
}

static gboolean read_header(Console *console, const Line *line)
{
    const char *at = line->start;
    gint64 planned = 0;
    if (!scan_text(&at, "-- Testing: ") || !scan_count(&at, &planned) || !strstr(at, " tests, "))
        return FALSE;
    console_begin(console);
    ((Lit *)console->state)->planned = planned;
    return TRUE;
}

/* "CODE: SUITE :: PATH (3 of 13)", or "(3 of 13, 2 of 3 attempts)" */
static gboolean read_result(Console *console, const Line *line)
{
    Lit *lit = console->state;
    const char *colon = line->end[-1] == ')' ? span_find(line_span(line), ":") : NULL;
    const ResultWord *code =
        colon ? result_word_find(codes, span_between(line->start, colon)) : NULL;
    const char *counter = code ? span_find_last(span_between(colon, line->end), '(') : NULL;
    if (!counter)
        return FALSE;
    Span test = span_trimmed(colon + 1, counter++);
    gint64 done = 0;
    gint64 planned = 0;
    gint64 attempts = span_equals(span_of(code->word), "FLAKYPASS") ? 2 : 1;
    if (!strstr(test.text, " :: ") || !scan_count(&counter, &done) ||
        !scan_text(&counter, " of ") || !scan_count(&counter, &planned))
        return FALSE;
    if (scan_text(&counter, ","))
        scan_count(&counter, &attempts);
    if (lit->explaining && (planned != lit->planned || done <= lit->done))
        return FALSE;

    end_output(console);
    if (lit->summarising || !console->open)
        console_begin(console);
    lit->planned = planned;
    lit->done = done;
    if (drop_shard_numbers(&test) && result_verdict(code->status) != VERDICT_FAIL)
        return TRUE;
    result_list_add(&console->results, identify(console, test, code->status))->retries =
        (guint)MAX(attempts - 1, 0);
    lit->explaining = TRUE;
    return TRUE;
}

/* A listed test takes the place of the failed shard that ran it. */
static void replace_shard(Console *console, Result *test)
{
    enum { MOST_NAME_PARTS = 4 };
    Span program = span_of(test->name);
    const char *slash = NULL;
    for (int i = 0; i < MOST_NAME_PARTS && (slash = span_find_last(program, '/')); i++) {
        program = span_between(program.text, slash);
        Result *shard = console_find(console, span_of(test->suite), program);
        if (shard && result_failed(shard)) {
            test->message = shard->message;
            shard->name = NULL;
            return;
        }
    }
}

static void read_listed(Console *console, Span name, const ResultWord *label)
{
    drop_shard_numbers(&name);
    Result test = identify(console, name, label->status);
    if (!test.name || result_list_find_same(&console->results, &test))
        return;
    if (result_failed(&test))
        replace_shard(console, &test);
    test.retries = strstr(label->word, "Retry") != NULL;
    result_list_add(&console->results, test);
}

/* "Failed Tests (2):" */
static gboolean read_list_heading(Console *console, const Line *line)
{
    Lit *lit = console->state;
    const char *tests = line->end[-1] == ':' ? span_find(line_span(line), " Tests (") : NULL;
    const ResultWord *label =
        tests ? result_word_find(labels, span_between(line->start, tests)) : NULL;
    if (!label)
        return FALSE;
    end_output(console);
    lit->list = label;
    return console->open = lit->summarising = TRUE;
}

/* "  Passed   : 4 (30.77%)". Nothing marks the last row, so the sum tells when all are there. */
static gboolean read_total(Console *console, const Line *line)
{
    const Lit *lit = console->state;
    const char *at = span_find(line_span(line), ":");
    const ResultWord *label = at ? result_word_find(labels, span_trimmed(line->start, at++)) : NULL;
    gint64 count = 0;
    if (!label || !scan_count(&at, &count) || (at != line->end && !text_after(at, " (")))
        return FALSE;
    test_counts_add(&console->totals, label->status, count);
    console->complete =
        test_counts_total(console->totals) >= lit->planned || console->totals.failed;
    return TRUE;
}

/* "0.03s: SUITE :: PATH", of --time-tests */
static gboolean read_time(Console *console, const Line *line)
{
    const char *at = line->start;
    double seconds = NAN;
    if (!scan_decimal(&at, &seconds) || !scan_text(&at, "s: ") || at >= line->end)
        return FALSE;
    Result test = identify(console, span_between(at, line->end), RESULT_PASSED);
    Result *result = line->cut ? NULL : result_list_find_same(&console->results, &test);
    if (result)
        result->duration = seconds;
    return TRUE;
}

static gboolean read_summary(Console *console, const Line *line)
{
    Lit *lit = console->state;
    if (lit->list && strstr(line->start, " :: ")) {
        if (!line->cut)
            read_listed(console, line_span(line), lit->list);
        return TRUE;
    }
    lit->list = NULL;
    if (read_total(console, line))
        return TRUE;
    if (console->complete)
        console_end(console);
    return console->open && read_time(console, line);
}

static gboolean read_lit(Console *console, const Line *line)
{
    Lit *lit = console->state;
    if (console->open && line_is(line, STARS)) {
        end_output(console);
        return TRUE;
    }
    if (!lit->quoting && !line_is_blank(line)) {
        if (read_result(console, line) || read_header(console, line) ||
            read_list_heading(console, line))
            return TRUE;
        if (text_after(line->start, "Testing Time: ") ||
            (console->open && line_is(line, "Slowest Tests:"))) {
            end_output(console);
            if (console->complete)
                console_end(console);
            return console->open = lit->summarising = TRUE;
        }
        if (lit->explaining && text_after(line->start, STARS " TEST '"))
            return lit->quoting = TRUE;
        if (lit->summarising)
            return read_summary(console, line);
    }
    if (lit->quoting ||
        (lit->explaining && result_list_last(&console->results)->status == RESULT_SKIPPED))
        console_gather(console, line);
    return lit->explaining;
}

const Runner lit_runner = {"lit", "-FPTUX", NULL, sizeof(Lit), read_lit, end_output};
