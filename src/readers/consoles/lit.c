/* LLVM's lit. */
#include "readers/consoles/run.h"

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
    const char *end = test->end;
    for (int numbers = 0; numbers < 2; numbers++) {
        const char *digits_end = end;
        while (end > test->start && g_ascii_isdigit(end[-1]))
            end--;
        if (end == digits_end || end == test->start || *--end != '/')
            return FALSE;
    }
    if (!span_find(*test, "/./") && !span_find(*test, "Unit :: ") && !span_find(*test, "unit :: "))
        return FALSE;
    test->end = end;
    return TRUE;
}

static Result identify(Run *run, Span test, ResultStatus status)
{
    Identity identity = identity_lit(run->document, test.start, span_length(test));
    return (Result){identity.suite, identity.name, .duration = NAN, .status = status};
}

static void end_output(Run *run)
{
    Lit *lit = run->state;
    Result *result = lit->explaining ? result_list_last(&run->results) : NULL;
    run_explain(run, result && result->status != RESULT_PASSED ? result : NULL);
    lit->explaining = lit->quoting = FALSE;
}

static gboolean read_header(Run *run, const Line *line)
{
    const char *at = line->start;
    gint64 planned = 0;
    if (!scan_text(&at, "-- Testing: ") || !scan_count(&at, &planned) || !strstr(at, " tests, "))
        return FALSE;
    run_begin(run);
    ((Lit *)run->state)->planned = planned;
    return TRUE;
}

/* "CODE: SUITE :: PATH (3 of 13)", or "(3 of 13, 2 of 3 attempts)" */
static gboolean read_result(Run *run, const Line *line)
{
    Lit *lit = run->state;
    const char *colon = line->end[-1] == ')' ? span_find(line_span(line), ":") : NULL;
    const ResultWord *code = colon ? result_word_find(codes, (Span){line->start, colon}) : NULL;
    const char *counter = code ? span_find_last((Span){colon, line->end}, '(') : NULL;
    if (!counter)
        return FALSE;
    Span test = span_trimmed(colon + 1, counter++);
    gint64 done = 0;
    gint64 planned = 0;
    gint64 attempts = span_equals(span_of(code->word), "FLAKYPASS") ? 2 : 1;
    if (!strstr(test.start, " :: ") || !scan_count(&counter, &done) ||
        !scan_text(&counter, " of ") || !scan_count(&counter, &planned))
        return FALSE;
    if (scan_text(&counter, ","))
        scan_count(&counter, &attempts);
    if (lit->explaining && (planned != lit->planned || done <= lit->done))
        return FALSE;

    end_output(run);
    if (lit->summarising || !run->open)
        run_begin(run);
    lit->planned = planned;
    lit->done = done;
    if (drop_shard_numbers(&test) && result_verdict(code->status) != VERDICT_FAIL)
        return TRUE;
    result_list_add(&run->results, identify(run, test, code->status))->retries =
        (guint)MAX(attempts - 1, 0);
    lit->explaining = TRUE;
    return TRUE;
}

/* A listed test takes the place of the failed shard that ran it. */
static void replace_shard(Run *run, Result *test)
{
    enum { MOST_NAME_PARTS = 4 };
    Span program = span_of(test->name);
    for (int i = 0; i < MOST_NAME_PARTS && (program.end = span_find_last(program, '/')); i++) {
        Result *shard = run_find(run, span_of(test->suite), program);
        if (shard && result_failed(shard)) {
            test->message = shard->message;
            shard->name = NULL;
            return;
        }
    }
}

static void read_listed(Run *run, Span name, const ResultWord *label)
{
    drop_shard_numbers(&name);
    Result test = identify(run, name, label->status);
    if (!test.name || result_list_find_same(&run->results, &test))
        return;
    if (result_failed(&test))
        replace_shard(run, &test);
    test.retries = strstr(label->word, "Retry") != NULL;
    result_list_add(&run->results, test);
}

/* "Failed Tests (2):" */
static gboolean read_list_heading(Run *run, const Line *line)
{
    Lit *lit = run->state;
    const char *tests =
        span_ends_with(line_span(line), "):") ? strstr(line->start, " Tests (") : NULL;
    const ResultWord *label = tests ? result_word_find(labels, (Span){line->start, tests}) : NULL;
    if (!label)
        return FALSE;
    end_output(run);
    lit->list = label;
    return run->open = lit->summarising = TRUE;
}

/* "  Passed   : 4 (30.77%)". Nothing marks the last row, so the sum tells when all are there. */
static gboolean read_total(Run *run, const Line *line)
{
    const Lit *lit = run->state;
    const char *at = span_find(line_span(line), ":");
    const ResultWord *label = at ? result_word_find(labels, span_trimmed(line->start, at++)) : NULL;
    gint64 count = 0;
    if (!label || !scan_count(&at, &count) || (at != line->end && !text_after(at, " (")))
        return FALSE;
    test_counts_add(&run->totals, label->status, count);
    run->complete = test_counts_total(run->totals) >= lit->planned || run->totals.failed;
    return TRUE;
}

/* "0.03s: SUITE :: PATH", of --time-tests */
static gboolean read_time(Run *run, const Line *line)
{
    const char *at = line->start;
    double seconds = NAN;
    if (!scan_decimal(&at, &seconds) || !scan_text(&at, "s: ") || at >= line->end)
        return FALSE;
    Result test = identify(run, (Span){at, line->end}, RESULT_PASSED);
    Result *result = line->cut ? NULL : result_list_find_same(&run->results, &test);
    if (result)
        result->duration = seconds;
    return TRUE;
}

static gboolean read_summary(Run *run, const Line *line)
{
    Lit *lit = run->state;
    if (lit->list && strstr(line->start, " :: ")) {
        if (!line->cut)
            read_listed(run, line_span(line), lit->list);
        return TRUE;
    }
    lit->list = NULL;
    if (read_total(run, line))
        return TRUE;
    if (run->complete)
        run_end(run);
    return run->open && read_time(run, line);
}

static gboolean read_lit(Run *run, const Line *line)
{
    Lit *lit = run->state;
    if (run->open && line_is(line, STARS)) {
        end_output(run);
        return TRUE;
    }
    if (!lit->quoting && !line_is_blank(line)) {
        if (read_result(run, line) || read_header(run, line) || read_list_heading(run, line))
            return TRUE;
        if (text_after(line->start, "Testing Time: ") ||
            (run->open && line_is(line, "Slowest Tests:"))) {
            end_output(run);
            if (run->complete)
                run_end(run);
            return run->open = lit->summarising = TRUE;
        }
        if (lit->explaining && text_after(line->start, STARS " TEST '"))
            return lit->quoting = TRUE;
        if (lit->summarising)
            return read_summary(run, line);
    }
    if (lit->quoting ||
        (lit->explaining && result_list_last(&run->results)->status == RESULT_SKIPPED))
        run_gather(run, line);
    return lit->explaining;
}

const Runner lit_runner = {"lit", "-FPTUX", NULL, sizeof(Lit), read_lit, end_output};
