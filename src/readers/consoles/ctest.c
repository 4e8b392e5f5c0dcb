/* CMake's ctest. As in its JUnit, a test's name is also its suite. */
#include "readers/consoles/nested.h"

static const char disabled[] = "Disabled";

typedef struct {
    Nested *output;
    gboolean running;
    gboolean past_preamble; /* in which -V gives its command, environment and time limit */
    gboolean verbose; /* -V prints the output whatever the outcome, so its tests can be counted */
} CtestCase;

typedef struct {
    GArray *tests;         /* Test, at the positions of their results */
    GHashTable *positions; /* by the test's number, plus 1 */
    gint64 planned, counted, failed;
    ResultMark explained; /* the test whose output follows its result */
    guint inner_runs;     /* of a ctest within that output */
    gboolean reason_continues;
    gboolean listing;
} Ctest;

typedef struct {
    gint64 planned; /* 0 on the line of a repeated try */
    gint64 number;
    const char *name; /* up to the end of the line */
} ResultLine;

static CtestCase *test_at(const Ctest *ctest, guint position)
{
    return &g_array_index(ctest->tests, CtestCase, position);
}

static Result *find_test(Console *console, gint64 number)
{
    const Ctest *ctest = console->state;
    gpointer found =
        ctest->positions ? g_hash_table_lookup(ctest->positions, GINT_TO_POINTER(number)) : NULL;
    return found ? result_list_at(&console->results, GPOINTER_TO_UINT(found) - 1) : NULL;
}

static CtestCase *test_of(Console *console, const Result *result)
{
    return test_at(console->state, result_list_position(&console->results, result));
}

static Result *add_test(Console *console, gint64 number, Span name)
{
    Ctest *ctest = console->state;
    if (!ctest->tests) {
        ctest->tests = g_array_new(FALSE, TRUE, sizeof(CtestCase));
        ctest->positions = g_hash_table_new(NULL, NULL);
    }
    g_array_set_size(ctest->tests, ctest->tests->len + 1);
    g_hash_table_insert(ctest->positions, GINT_TO_POINTER(number),
                        GUINT_TO_POINTER(ctest->tests->len));
    return console_start(console, name, name);
}

/* The message so far is ctest's own reason, which goes before the output. */
static void explain(Console *console, Result *result)
{
    const char *reason = result->message;
    nested_explain(test_of(console, result)->output, result);
    if (result->message != reason)
        console_prefix_message(console, result, reason);
}

static void end_output(Console *console)
{
    Ctest *ctest = console->state;
    if (ctest->explained)
        explain(console, console_marked(console, ctest->explained));
    ctest->explained = ctest->inner_runs = 0;
    ctest->reason_continues = FALSE;
}

/* "    Start  2: NAME", perhaps with " (run 1/3)" */
static gboolean read_start(Console *console, const Line *line)
{
    const char *at = line->start;
    gint64 number = 0;
    if (!scan_text(&at, "Start") || !scan_count(&at, &number) || !scan_text(&at, ": ") ||
        at >= line->end || line->cut || !console->open || console->complete)
        return FALSE;
    Span name = span_between(at, line->end);
    const char *suffix = line->end[-1] == ')' ? span_find_last(name, '(') : NULL;
    if (suffix && suffix > at + 1 && text_after(suffix - 1, " (run ") && strchr(suffix, '/'))
        name = span_between(at, suffix - 1);

    end_output(console);
    console_discard_output(console);
    Result *result = find_test(console, number);
    if (result && span_equals(name, result->name))
        result_restart(result);
    else
        result = add_test(console, number, name);
    test_of(console, result)->running = TRUE;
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
    *text = span_trimmed(text->text, blank);
    return number_parse(blank + 1, (gsize)(span_end(rest) - blank - 1));
}

static void read_verdict(Console *console, Result *result, Span verdict)
{
    const char *at = verdict.text;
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
        console_explain(console, result);
    } else if (scan_text(&at, "***Timeout")) {
        result->status = RESULT_TIMEOUT;
        result->message = "Timeout";
    } else if (text_after(at, "***Failed") || text_after(at, "***Skipped")) {
        result->status = at[3] == 'F' ? RESULT_FAILED : RESULT_SKIPPED;
        scan_word(&at);
        result->message =
            console_text(console, span_trimmed(MIN(at, span_end(verdict)), span_end(verdict)));
    } else {
        /* "***Exception: SegFault", or "Subprocess aborted***Exception:" */
        scan_text(&at, "***");
        verdict = span_between(at, span_end(verdict));
        span_drop_suffix(&verdict, "***Exception:");
        result->status = RESULT_ERROR;
        result->message = console_text(console, verdict);
    }
}

static gboolean read_result(Console *console, const Line *line, const ResultLine *parts)
{
    Ctest *ctest = console->state;
    Result *result = console->complete ? NULL : find_test(console, parts->number);
    const char *name_end = result ? text_after(parts->name, result->name) : NULL;
    gboolean expected = name_end && test_of(console, result)->running &&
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
    if (isnan(duration) && (line->cut || !(expected || text_after(verdict.text, "***"))))
        return FALSE;

    end_output(console);
    console_continue(console);
    if (!result)
        result = add_test(console, parts->number, span_between(parts->name, dots));
    else if (!test_of(console, result)->running)
        result_restart(result);
    ctest->planned = parts->planned ? parts->planned : ctest->planned;
    ctest->reason_continues = isnan(duration);
    read_verdict(console, result, verdict);
    result->duration = duration;
    CtestCase *test = test_of(console, result);
    test->running = test->past_preamble = FALSE;
    if (test->verbose)
        explain(console, result);
    if (result->status != RESULT_PASSED)
        ctest->explained = console_mark(console, result);
    return TRUE;
}

/* "]  0.02 sec", after a reason that held a line end, as Windows' "Exit code 0xc0000409" does */
static gboolean read_reason_end(Console *console, const Line *line)
{
    Ctest *ctest = console->state;
    Span text = line_span(line);
    double duration = ctest->reason_continues && ctest->explained ? drop_time(&text) : NAN;
    if (isnan(duration))
        return FALSE;
    Result *result = console_marked(console, ctest->explained);
    span_drop_suffix(&text, "***Exception:");
    result->duration = duration;
    if (result->message)
        result->message = document_printf(console->document, "%s%.*s", result->message,
                                          (int)text.length, text.text);
    ctest->reason_continues = FALSE;
    return TRUE;
}

/* "13: output", of -V */
static gboolean read_verbose(Console *console, const Line *line)
{
    const char *at = line->text;
    gint64 number = 0;
    if (!g_ascii_isdigit(*at) || !scan_count(&at, &number) || !scan_text(&at, ":"))
        return FALSE;
    const Result *result = find_test(console, number);
    CtestCase *test = result ? test_of(console, result) : NULL;
    if (!test || !test->running)
        return FALSE;
    scan_text(&at, " ");
    test->verbose = TRUE;
    if (test->past_preamble)
        nested_line(&test->output, console, line, at);
    else
        test->past_preamble = text_after(at, "Test timeout ") != NULL;
    return TRUE;
}

/* "36% tests passed, 7 tests failed out of 11", or "100% tests passed out of 2" */
static gboolean read_totals(Console *console, const Line *line)
{
    Ctest *ctest = console->state;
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
    if (ctest->explained && !failed && result_failed(console_marked(console, ctest->explained)))
        return FALSE;
    end_output(console);
    console_continue(console);
    ctest->counted = total;
    ctest->failed = failed;
    return console->complete = TRUE;
}

/* "  4 - NAME (Timeout)", perhaps with labels after it */
static gboolean read_listed(Console *console, const Line *line)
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
    const char *close = span_find_last(span_between(at, line->end), ')');
    const char *open = close ? span_find_last(span_between(at, close), '(') : NULL;
    if (!open || open <= at + 1)
        return FALSE;
    if (find_test(console, number))
        return TRUE;
    Span reason = span_between(open + 1, close);
    const ResultWord *known = result_word_find(reasons, reason);
    if (line->cut && !known)
        return FALSE;
    Result *result = add_test(console, number, span_between(at, open - 1));
    result->status = known ? known->status : RESULT_ERROR;
    result->message = known && known->word == disabled ? disabled
                      : known                          ? NULL
                                                       : console_text(console, reason);
    return TRUE;
}

static gboolean read_after_totals(Console *console, const Line *line)
{
    Ctest *ctest = console->state;
    if (text_after(line->start, "The following tests "))
        return ctest->listing = TRUE;
    ctest->listing = ctest->listing && read_listed(console, line);
    return ctest->listing || text_after(line->start, "Total Test time ") != NULL;
}

static gboolean read_ctest(Console *console, const Line *line)
{
    Ctest *ctest = console->state;
    ResultLine parts = {0};
    if (text_after(line->start, "Test project ")) {
        if (!ctest->explained) {
            console_begin(console);
            return TRUE;
        }
        ctest->inner_runs++;
    } else if (line_is(line, "No tests were found!!!") && console->open) {
        if (ctest->inner_runs)
            ctest->inner_runs--;
        else if (!ctest->tests)
            console->announced = FALSE;
    }
    if ((!ctest->inner_runs && read_start(console, line)) ||
        (scan_result_line(line, &parts) && read_result(console, line, &parts)) ||
        read_totals(console, line))
        return TRUE;
    if (!console->open || console->complete)
        return console->open && read_after_totals(console, line);
    if (read_verbose(console, line) || read_reason_end(console, line))
        return TRUE;
    /* With -V as well, --output-on-failure only repeats the output. */
    CtestCase *test = ctest->explained ? test_at(ctest, ctest->explained - 1) : NULL;
    if (test && !test->verbose)
        nested_line(&test->output, console, line, line->text);
    else if (text_after(line->start, "Unable to find ") ||
             text_after(line->start, "Failed test dependencies:"))
        console_gather(console, line);
    return ctest->explained > 0;
}

/* ctest does not announce --rerun-failed, but then runs just the failures of a larger run. */
static gboolean is_rerun(Console *console)
{
    gint64 count = result_list_length(&console->results);
    for (guint i = 0; i < count; i++) {
        const Result *was =
            result_list_find_same(&console->earlier, result_list_at(&console->results, i));
        if (!was || !result_failed(was))
            return FALSE;
    }
    return count && count < console->earlier_total &&
           count == result_list_counts(&console->earlier).failed;
}

static void close_ctest(Console *console)
{
    Ctest *ctest = console->state;
    end_output(console);
    console->totals = (TestCounts){ctest->counted - ctest->failed, ctest->failed};
    console->is_rerun = is_rerun(console);
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        CtestCase *test = test_at(ctest, i);
        if (console->complete && result_is_unfinished(result))
            result->name = NULL; /* only output that looked like a start */
        explain(console, result);
        /* The totals count a skipped test as passed, and a disabled one not at all. */
        console->totals.passed -= result->status == RESULT_SKIPPED && result->message != disabled;
        if (result->name && test->verbose && !console->is_rerun &&
            nested_promote(test->output, console->record, result)) {
            test_counts_add(&console->totals, result->status, -1);
            result->name = NULL;
        }
        nested_free(test->output);
    }
    g_clear_pointer(&ctest->tests, g_array_unref);
    g_clear_pointer(&ctest->positions, g_hash_table_unref);
}

const Runner ctest_runner = {"ctest", "T0123456789", NULL, sizeof(Ctest), read_ctest, close_ctest};
