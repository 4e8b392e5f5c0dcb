/* CMake's ctest. As in its JUnit, a test's name is also its suite. */
#include "readers/consoles/nested.h"

static const char disabled[] = "Disabled";

typedef struct {
    Nested *output;
    gboolean running;
    gboolean past_preamble; /* in which -V gives its command, environment and time limit */
    gboolean verbose; /* -V prints the output whatever the outcome, so its tests can be counted */
} Test;

typedef struct {
    GArray *tests;         /* Test, at the positions of their results */
    GHashTable *positions; /* by the test's number, plus 1 */
    gint64 planned, counted, failed;
    Mark explained;   /* the test whose output follows its result */
    guint inner_runs; /* of a ctest within that output */
    gboolean reason_continues;
    gboolean listing;
} Ctest;

typedef struct {
    gint64 planned; /* 0 on the line of a repeated try */
    gint64 number;
    const char *name; /* up to the end of the line */
} ResultLine;

static Test *test_at(const Ctest *ctest, guint position)
{
    return &g_array_index(ctest->tests, Test, position);
}

static Result *find_test(Run *run, gint64 number)
{
    const Ctest *ctest = run->state;
    gpointer found =
        ctest->positions ? g_hash_table_lookup(ctest->positions, GINT_TO_POINTER(number)) : NULL;
    return found ? result_list_at(&run->results, GPOINTER_TO_UINT(found) - 1) : NULL;
}

static Test *test_of(Run *run, const Result *result)
{
    return test_at(run->state, result_list_position(&run->results, result));
}

static Result *add_test(Run *run, gint64 number, Span name)
{
    Ctest *ctest = run->state;
    if (!ctest->tests) {
        ctest->tests = g_array_new(FALSE, TRUE, sizeof(Test));
        ctest->positions = g_hash_table_new(NULL, NULL);
    }
    g_array_set_size(ctest->tests, ctest->tests->len + 1);
    g_hash_table_insert(ctest->positions, GINT_TO_POINTER(number),
                        GUINT_TO_POINTER(ctest->tests->len));
    return run_start(run, name, name);
}

/* The message so far is ctest's own reason, which goes before the output. */
static void explain(Run *run, Result *result)
{
    const char *reason = result->message;
    nested_explain(test_of(run, result)->output, result);
    if (result->message != reason)
        run_prefix_message(run, result, reason);
}

static void end_output(Run *run)
{
    Ctest *ctest = run->state;
    if (ctest->explained)
        explain(run, run_marked(run, ctest->explained));
    ctest->explained = ctest->inner_runs = 0;
    ctest->reason_continues = FALSE;
}

/* "    Start  2: NAME", perhaps with " (run 1/3)" */
static gboolean read_start(Run *run, const Line *line)
{
    const char *at = line->start;
    gint64 number = 0;
    if (!scan_text(&at, "Start") || !scan_count(&at, &number) || !scan_text(&at, ": ") ||
        at >= line->end || line->cut || !run->open || run->complete)
        return FALSE;
    Span name = {at, line->end};
    const char *suffix = line->end[-1] == ')' ? span_find_last(name, '(') : NULL;
    if (suffix && suffix > at + 1 && text_after(suffix - 1, " (run ") && strchr(suffix, '/'))
        name.end = suffix - 1;

    end_output(run);
    run_discard_output(run);
    Result *result = find_test(run, number);
    if (result && span_equals(name, result->name))
        result_restart(result);
    else
        result = add_test(run, number, name);
    test_of(run, result)->running = TRUE;
    return TRUE;
}

/* " 2/12 Test  #2: " */
static gboolean scan_result_line(const Line *line, ResultLine *parts)
{
    const char *at = line->start;
    gint64 done = 0;
    if (scan_count(&at, &done) && !(scan_text(&at, "/") && scan_count(&at, &parts->planned)))
        return FALSE;
    at = text_skip_blanks(at);
    if (!scan_text(&at, "Test") && !scan_text(&at, "MemCheck"))
        return FALSE;
    at = text_skip_blanks(at);
    if (!scan_text(&at, "#") || !scan_count(&at, &parts->number) || !scan_text(&at, ": "))
        return FALSE;
    parts->name = at;
    return TRUE;
}

/* Takes "    0.02 sec" off the end. */
static double drop_time(Span *text)
{
    Span rest = *text;
    const char *blank = span_drop_suffix(&rest, " sec") ? span_find_last(rest, ' ') : NULL;
    if (!blank)
        return NAN;
    *text = span_trimmed(text->start, blank);
    return number_parse(blank + 1, (gsize)(rest.end - blank - 1));
}

static void read_verdict(Run *run, Result *result, Span verdict)
{
    const char *at = verdict.start;
    if (scan_text(&at, "Passed")) {
        result_settle(result, RESULT_PASSED);
        return;
    }
    result->message = NULL;
    if (scan_text(&at, "***Not Run (Disabled)")) {
        result->status = RESULT_SKIPPED;
        result->message = disabled;
    } else if (scan_text(&at, "***Not Run")) {
        result->status = RESULT_ERROR;
        run_explain(run, result);
    } else if (scan_text(&at, "***Timeout")) {
        result->status = RESULT_TIMEOUT;
        result->message = "Timeout";
    } else if (text_after(at, "***Failed") || text_after(at, "***Skipped")) {
        result->status = at[3] == 'F' ? RESULT_FAILED : RESULT_SKIPPED;
        scan_word(&at);
        result->message = run_text(run, span_trimmed(MIN(at, verdict.end), verdict.end));
    } else {
        /* "***Exception: SegFault", or "Subprocess aborted***Exception:" */
        scan_text(&at, "***");
        verdict.start = at;
        span_drop_suffix(&verdict, "***Exception:");
        result->status = RESULT_ERROR;
        result->message = run_text(run, verdict);
    }
}

static gboolean read_result(Run *run, const Line *line, const ResultLine *parts)
{
    Ctest *ctest = run->state;
    Result *result = run->complete ? NULL : find_test(run, parts->number);
    const char *name_end = result ? text_after(parts->name, result->name) : NULL;
    gboolean expected = name_end && test_of(run, result)->running &&
                        (!parts->planned || !ctest->planned || parts->planned == ctest->planned);
    if (ctest->explained && !expected && (ctest->inner_runs || parts->planned != ctest->planned))
        return FALSE;
    const char *dots = name_end && *name_end == ' ' ? name_end : strstr(parts->name, " ...");
    if (!dots)
        dots = result ? strstr(parts->name, "...") : NULL; /* --max-width has cut the name */
    if (!dots || dots == parts->name)
        return FALSE;
    Span verdict = span_trimmed(MIN(dots + 1 + strspn(dots + 1, "."), line->end), line->end);
    double duration = drop_time(&verdict);
    if (isnan(duration) && (line->cut || !(expected || text_after(verdict.start, "***"))))
        return FALSE;

    end_output(run);
    run_continue(run);
    if (!result)
        result = add_test(run, parts->number, (Span){parts->name, dots});
    else if (!test_of(run, result)->running)
        result_restart(result);
    ctest->planned = parts->planned ? parts->planned : ctest->planned;
    ctest->reason_continues = isnan(duration);
    read_verdict(run, result, verdict);
    result->duration = duration;
    Test *test = test_of(run, result);
    test->running = test->past_preamble = FALSE;
    if (test->verbose)
        explain(run, result);
    if (result->status != RESULT_PASSED)
        ctest->explained = run_mark(run, result);
    return TRUE;
}

/* "]  0.02 sec", after a reason that held a line end, as Windows' "Exit code 0xc0000409" does */
static gboolean read_reason_end(Run *run, const Line *line)
{
    Ctest *ctest = run->state;
    Span text = line_span(line);
    double duration = ctest->reason_continues && ctest->explained ? drop_time(&text) : NAN;
    if (isnan(duration))
        return FALSE;
    Result *result = run_marked(run, ctest->explained);
    span_drop_suffix(&text, "***Exception:");
    result->duration = duration;
    if (result->message)
        result->message = document_printf(run->document, "%s%.*s", result->message,
                                          (int)span_length(text), text.start);
    ctest->reason_continues = FALSE;
    return TRUE;
}

/* "13: output", of -V */
static gboolean read_verbose(Run *run, const Line *line)
{
    const char *at = line->text;
    gint64 number = 0;
    if (!g_ascii_isdigit(*at) || !scan_count(&at, &number) || !scan_text(&at, ":"))
        return FALSE;
    const Result *result = find_test(run, number);
    Test *test = result ? test_of(run, result) : NULL;
    if (!test || !test->running)
        return FALSE;
    scan_text(&at, " ");
    test->verbose = TRUE;
    if (test->past_preamble)
        nested_line(&test->output, run, line, at);
    else
        test->past_preamble = text_after(at, "Test timeout ") != NULL;
    return TRUE;
}

/* "36% tests passed, 7 tests failed out of 11", or "100% tests passed out of 2" */
static gboolean read_totals(Run *run, const Line *line)
{
    Ctest *ctest = run->state;
    const char *at = line->start;
    gint64 percent = 0;
    gint64 failed = 0;
    gint64 total = 0;
    if (!scan_count(&at, &percent) || !scan_text(&at, "% tests passed") ||
        (scan_text(&at, ",") && !(scan_count(&at, &failed) && scan_text(&at, " tests failed"))) ||
        !scan_text(&at, " out of ") || !scan_count(&at, &total))
        return FALSE;
    if (ctest->inner_runs) {
        ctest->inner_runs--;
        return FALSE;
    }
    if (ctest->explained && !failed && result_failed(run_marked(run, ctest->explained)))
        return FALSE;
    end_output(run);
    run_continue(run);
    ctest->counted = total;
    ctest->failed = failed;
    return run->complete = TRUE;
}

/* "  4 - NAME (Timeout)", perhaps with labels after it */
static gboolean read_listed(Run *run, const Line *line)
{
    static const ResultWord reasons[] = {{"Failed", RESULT_FAILED},
                                         {"Timeout", RESULT_TIMEOUT},
                                         {"Skipped", RESULT_SKIPPED},
                                         {disabled, RESULT_SKIPPED},
                                         {NULL}};
    const char *at = line->start;
    gint64 number = 0;
    if (!scan_count(&at, &number) || !scan_text(&at, " - ") || at >= line->end)
        return FALSE;
    const char *close = span_find_last((Span){at, line->end}, ')');
    const char *open = close ? span_find_last((Span){at, close}, '(') : NULL;
    if (!open || open <= at + 1)
        return FALSE;
    if (find_test(run, number))
        return TRUE;
    Span reason = {open + 1, close};
    const ResultWord *known = result_word_find(reasons, reason);
    if (line->cut && !known)
        return FALSE;
    Result *result = add_test(run, number, (Span){at, open - 1});
    result->status = known ? known->status : RESULT_ERROR;
    result->message = known && known->word == disabled ? disabled
                      : known                          ? NULL
                                                       : run_text(run, reason);
    return TRUE;
}

static gboolean read_after_totals(Run *run, const Line *line)
{
    Ctest *ctest = run->state;
    if (text_after(line->start, "The following tests "))
        return ctest->listing = TRUE;
    ctest->listing = ctest->listing && read_listed(run, line);
    return ctest->listing || text_after(line->start, "Total Test time ") != NULL;
}

static gboolean read_ctest(Run *run, const Line *line)
{
    Ctest *ctest = run->state;
    ResultLine parts = {0};
    if (text_after(line->start, "Test project ")) {
        if (!ctest->explained) {
            run_begin(run);
            return TRUE;
        }
        ctest->inner_runs++;
    } else if (line_is(line, "No tests were found!!!") && run->open) {
        if (ctest->inner_runs)
            ctest->inner_runs--;
        else if (!ctest->tests)
            run->announced = FALSE;
    }
    if ((!ctest->inner_runs && read_start(run, line)) ||
        (scan_result_line(line, &parts) && read_result(run, line, &parts)) ||
        read_totals(run, line))
        return TRUE;
    if (!run->open || run->complete)
        return run->open && read_after_totals(run, line);
    if (read_verbose(run, line) || read_reason_end(run, line))
        return TRUE;
    /* With -V as well, --output-on-failure only repeats the output. */
    Test *test = ctest->explained ? test_at(ctest, ctest->explained - 1) : NULL;
    if (test && !test->verbose)
        nested_line(&test->output, run, line, line->text);
    else if (text_after(line->start, "Unable to find ") ||
             text_after(line->start, "Failed test dependencies:"))
        run_gather(run, line);
    return ctest->explained > 0;
}

/* ctest does not announce --rerun-failed, but then runs just the failures of a larger run. */
static gboolean is_rerun(Run *run)
{
    gint64 count = result_list_length(&run->results);
    for (guint i = 0; i < count; i++) {
        const Result *was = result_list_find_same(&run->earlier, result_list_at(&run->results, i));
        if (!was || !result_failed(was))
            return FALSE;
    }
    return count && count < run->earlier_total && count == result_list_counts(&run->earlier).failed;
}

static void close_ctest(Run *run)
{
    Ctest *ctest = run->state;
    end_output(run);
    run->totals = (TestCounts){ctest->counted - ctest->failed, ctest->failed};
    run->is_rerun = is_rerun(run);
    for (guint i = 0; i < result_list_length(&run->results); i++) {
        Result *result = result_list_at(&run->results, i);
        Test *test = test_at(ctest, i);
        if (run->complete && result_is_unfinished(result))
            result->name = NULL; /* only output that looked like a start */
        explain(run, result);
        /* The totals count a skipped test as passed, and a disabled one not at all. */
        run->totals.passed -= result->status == RESULT_SKIPPED && result->message != disabled;
        if (result->name && test->verbose && !run->is_rerun &&
            nested_promote(test->output, run->record, result)) {
            test_counts_add(&run->totals, result->status, -1);
            result->name = NULL;
        }
        nested_free(test->output);
    }
    g_clear_pointer(&ctest->tests, g_array_unref);
    g_clear_pointer(&ctest->positions, g_hash_table_unref);
}

const Runner ctest_runner = {"ctest", "T0123456789", NULL, sizeof(Ctest), read_ctest, close_ctest};
