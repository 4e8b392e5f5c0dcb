/* meson test. A program that speaks TAP is one test. */
#include "readers/consoles/nested.h"
#include "readers/identity.h"

static const ResultWord statuses[] = {
    {"OK", RESULT_PASSED},          {"FAIL", RESULT_FAILED},
    {"SKIP", RESULT_SKIPPED},       {"ERROR", RESULT_ERROR},
    {"TIMEOUT", RESULT_TIMEOUT},    {"INTERRUPT", RESULT_ERROR},
    {"EXPECTEDFAIL", RESULT_XFAIL}, {"UNEXPECTEDPASS", RESULT_XPASS_FAILED},
    {"IGNORED", RESULT_SKIPPED},    {NULL},
};

/* Releases before 0.48 write their totals with the words above. */
static const ResultWord labels[] = {
    {"Ok", RESULT_PASSED},       {"Expected Fail", RESULT_XFAIL},
    {"Fail", RESULT_FAILED},     {"Unexpected Pass", RESULT_XPASS_FAILED},
    {"Skipped", RESULT_SKIPPED}, {"Ignored", RESULT_SKIPPED},
    {"Timeout", RESULT_TIMEOUT}, {NULL},
};

typedef struct {
    gint64 planned;
    TestCounts totals;
    gboolean repeating; /* result lines are now those of a closing list */
    gboolean quoting;
    Nested *output;
    Mark explained; /* the test that the output is of */
    gboolean has_unfinished;
} Meson;

typedef struct {
    gint64 planned;
    Span name;
    const ResultWord *status; /* NULL for a test that starts */
    double duration;
    Span detail;
} ResultLine;

/* The message so far, such as "exit status 1", says least and so goes last. */
static void end_output(Run *run)
{
    Meson *meson = run->state;
    Result *result = run_marked(run, meson->explained);
    Result explained = {.status = result ? result->status : RESULT_PASSED};
    nested_end(&meson->output, &explained);
    if (result)
        run_prefix_message(run, result, explained.message);
    meson->explained = 0;
    meson->quoting = FALSE;
}

/* "2/9 NAME   STATUS   0.02s   exit status 1". One blank may be all that follows the name. */
static gboolean scan_result_line(const Line *line, ResultLine *parts)
{
    const char *at = line->start;
    gint64 number = 0;
    if (!scan_count(&at, &number) || !scan_text(&at, "/") || !scan_count(&at, &parts->planned) ||
        *at != ' ')
        return FALSE;
    const char *name = scan_word(&at).start;
    while (at < line->end) {
        Span word = scan_word(&at);
        const char *time = at;
        if (!g_ascii_isupper(*word.start))
            continue;
        parts->name = span_trimmed(name, word.start);
        if (span_equals(word, "RUNNING") && at == line->end)
            return !line->cut;
        if (scan_decimal(&time, &parts->duration) &&
            (scan_text(&time, "s") || scan_text(&time, " s")) &&
            (parts->status = result_word_find(statuses, word))) {
            parts->detail = span_trimmed(time, line->end);
            return TRUE;
        }
    }
    return FALSE;
}

static void read_result(Run *run, const ResultLine *parts)
{
    Meson *meson = run->state;
    if (!run->open || (run->complete && !meson->repeating) || parts->planned != meson->planned)
        run_begin(run);
    meson->planned = parts->planned;
    Identity test = identity_meson(run->document, parts->name.start, span_length(parts->name));
    Result *result = meson->repeating || meson->has_unfinished
                         ? run_find(run, span_of(test.suite), parts->name)
                         : NULL;
    /* With --verbose, the output of a test that runs alone comes before its result. */
    if (!result || run_mark(run, result) != meson->explained)
        end_output(run);
    if (!result || (!meson->repeating && !result_is_unfinished(result)))
        result = result_start(result_list_add(&run->results, (Result){test.suite, test.name}));
    meson->explained = run_mark(run, result);
    meson->has_unfinished |= !parts->status;
    if (parts->status && result_is_unfinished(result)) {
        result->status = parts->status->status;
        result->duration = parts->duration;
        result->message = result->status == RESULT_PASSED ? NULL : run_text(run, parts->detail);
    }
}

/* "Ok:    2" */
static gboolean read_total(Run *run, const Line *line)
{
    Meson *meson = run->state;
    const char *at = span_find(line_span(line), ":");
    Span word = {line->start, at};
    gint64 count = 0;
    if (!at || !scan_text(&at, ": ") || !scan_count(&at, &count) || at != line->end)
        return FALSE;
    const ResultWord *label = result_word_find(labels, word);
    if (!label && run->announced)
        label = result_word_find(statuses, word);
    if (!label || (!run->open && label != labels))
        return FALSE;
    end_output(run);
    if (run->complete && label->status == RESULT_PASSED)
        run_end(run);
    test_counts_add(&meson->totals, label->status, count);
    meson->repeating = FALSE;
    run->complete = run->announced && test_counts_total(meson->totals) >= meson->planned;
    return run->open = TRUE;
}

/* Output stands between a rule with scissors and a plain one; before 0.57, under headings. */
static gboolean read_rule(Run *run, const Line *line)
{
    Meson *meson = run->state;
    if (text_after(line->start, "――――") || text_after(line->start, "-------")) {
        gboolean opens = strstr(line->start, "✀") || strstr(line->start, " 8< ");
        gboolean closes = text_after(line->start, "――――") || line_rule(line, '-') == 78 ||
                          (meson->repeating && line_rule(line, '-') == 7);
        if (opens || (closes && meson->quoting)) {
            meson->quoting = opens;
            return TRUE;
        }
    }
    if (meson->repeating && (line_is(line, "--- stdout ---") || line_is(line, "--- stderr ---")))
        return meson->quoting = TRUE;
    return FALSE;
}

static gboolean read_meson(Run *run, const Line *line)
{
    Meson *meson = run->state;
    ResultLine parts = {0};
    if (run->announced && read_rule(run, line))
        return TRUE;
    if (meson->quoting) {
        nested_line(&meson->output, run, line, line->text);
        return TRUE;
    }
    if (scan_result_line(line, &parts)) {
        read_result(run, &parts);
        return TRUE;
    }
    if (read_total(run, line))
        return TRUE;
    if (run->announced && (line_is(line, "Summary of Failures:") ||
                           text_after(line->start, "The output from the "))) {
        end_output(run);
        return meson->repeating = TRUE;
    }
    if (run->open && text_after(line->start, "Full log written to ")) {
        run->complete = TRUE;
        run_end(run);
        return TRUE;
    }
    return FALSE;
}

static void close_meson(Run *run)
{
    end_output(run);
    if (run->complete)
        run->totals = ((Meson *)run->state)->totals;
}

const Runner meson_runner = {"meson", "O0123456789", NULL, sizeof(Meson), read_meson, close_meson};
