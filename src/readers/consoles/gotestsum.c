/* gotestsum's closing summary, which names the tests that failed or were skipped. */
#include "readers/consoles/run.h"

typedef struct {
    Mark speaking;         /* the test whose output this is */
    gint64 outside;        /* failures that are no test's */
    gboolean rerun_is_due; /* the totals so far were of a try, and came with no list */
} Gotestsum;

static void end_output(Run *run)
{
    Gotestsum *sum = run->state;
    run_explain(run, run_marked(run, sum->speaking));
    sum->speaking = 0;
}

static void continue_summary(Run *run)
{
    if (((Gotestsum *)run->state)->rerun_is_due)
        run->complete = FALSE;
    run_continue(run);
    end_output(run);
}

static Result *add_outside(Run *run, Span package)
{
    ((Gotestsum *)run->state)->outside++;
    return run_add(run, package, span_of(OUTSIDE_ANY_TEST), RESULT_ERROR);
}

/* "=== FAIL: PKG NAME (re-run 1) (0.01s)". A package that failed by itself has no NAME. */
static gboolean read_entry(Run *run, const Line *line)
{
    const char *at = line->text;
    gboolean failed = scan_text(&at, "=== FAIL: ");
    if ((!failed && !scan_text(&at, "=== SKIP: ")) || !run->open || line->end[-1] != ')')
        return FALSE;
    continue_summary(run);
    Span package = scan_word(&at);
    gboolean has_name = *text_skip_blanks(at) != '(';
    Span name = has_name ? scan_word(&at) : span_of(NULL);
    at = text_skip_blanks(at);
    gint64 rerun = 0;
    if (scan_text(&at, "(re-run ") && scan_count(&at, &rerun))
        scan_text(&at, ") ");
    Result *result = !has_name ? add_outside(run, package)
                     : rerun   ? run_find(run, package, name)
                               : NULL;
    if (!result)
        result = run_add(run, package, name, failed ? RESULT_FAILED : RESULT_SKIPPED);
    result->retries = (guint)rerun;
    if (scan_text(&at, "("))
        scan_decimal(&at, &result->duration);
    ((Gotestsum *)run->state)->speaking = run_mark(run, result);
    return TRUE;
}

/* A test that is not listed for the last run passed in the one after its last entry. Returns how
 * many of the counted tests were repeats. */
static gint64 settle_reruns(Run *run, gint64 runs)
{
    gint64 repeats = 0;
    for (guint i = 0; i < result_list_length(&run->results); i++) {
        Result *result = result_list_at(&run->results, i);
        if (result->status == RESULT_FAILED && result->retries + 1 < runs) {
            result->status = RESULT_PASSED;
            result->retries++;
        }
        repeats += result->retries;
    }
    return repeats;
}

static gint64 count_before(const Line *line, const char *word)
{
    const char *at = strstr(line->start, word);
    while (at && g_ascii_isdigit(at[-1]))
        at--;
    gint64 count = 0;
    return at && scan_count(&at, &count) ? count : 0;
}

/* "DONE 2 runs, 14 tests, 1 skipped, 2 failures, 1 error in 1.3s" */
static gboolean read_totals(Run *run, const Line *line)
{
    Gotestsum *sum = run->state;
    const char *at = line->text;
    gint64 count = 0;
    if (!scan_text(&at, "DONE ") || !scan_count(&at, &count) ||
        !(text_after(at, " tests") || text_after(at, " runs, ")) || !strstr(at, " in ") ||
        line->end[-1] != 's')
        return FALSE;
    gint64 runs = count_before(line, " runs");
    sum->rerun_is_due &= runs > 0;
    continue_summary(run);
    gint64 repeats = settle_reruns(run, runs);
    gint64 failures = count_before(line, " failure");
    gboolean listed = result_list_length(&run->results) > 0;
    gint64 failed = runs && listed ? result_list_counts(&run->results).failed : failures;
    gint64 skipped = count_before(line, " skipped");
    gint64 tests = count_before(line, " tests") - repeats;
    run->totals = (TestCounts){tests - skipped - MAX(failed - sum->outside, 0), failed, skipped};
    if (count_before(line, " error") && !sum->outside)
        add_outside(run, span_of(NULL))->message = "A package did not build.";
    sum->rerun_is_due = failures && !listed;
    return run->complete = TRUE;
}

static gboolean read_gotestsum(Run *run, const Line *line)
{
    Gotestsum *sum = run->state;
    if (line_is(line, "=== Errors") || line_is(line, "=== Failed") ||
        line_is(line, "=== Skipped")) {
        /* Scripts print such headings too, so only what follows shows a summary. */
        if (run->complete && !sum->rerun_is_due)
            run_end(run);
        end_output(run);
        return run->open = TRUE;
    }
    if (read_entry(run, line) || read_totals(run, line))
        return TRUE;
    if (sum->speaking)
        output_add(run->output, line_dedented(line, 4));
    return sum->speaking != 0;
}

const Runner gotestsum_runner = {"gotestsum",       "=D",           NULL,
                                 sizeof(Gotestsum), read_gotestsum, end_output};
