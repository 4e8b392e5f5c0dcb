/* Chapel's start_test. As in its own totals, each result line counts. */
#include "readers/consoles/chapel_line.h"
#include "readers/consoles/run.h"

typedef struct {
    const char *running; /* the test that has started and has no result yet */
    gboolean in_diff;
    gboolean repeating; /* the summary lists the results again */
    gboolean has_matches;
    GArray *compiled; /* Result: these count only if nothing was run */

} Chapel;

static gboolean read_result(Run *run, const Line *line)
{
    Chapel *chapel = run->state;
    ChapelLine parsed;
    /* Other tools print "[Error ...]" too. */
    if ((!run->open || run->complete) && !text_after(line->start, "[Error matching ") &&
        !text_after(line->start, "[Success matching "))
        return FALSE;
    if (!chapel_line_parse(run->document, line->start, &parsed))
        return FALSE;
    run_continue(run);
    if (chapel->repeating)
        return TRUE;
    if (parsed.compiled_only) {
        if (!chapel->compiled)
            chapel->compiled = g_array_new(FALSE, FALSE, sizeof(Result));
        if (!chapel->has_matches)
            g_array_append_val(chapel->compiled, parsed.result);
        return TRUE;
    }
    Result *result = result_list_add(&run->results, parsed.result);
    chapel->has_matches |= result->status == RESULT_PASSED;
    if (result_failed(result) && run->output->len) {
        run_explain(run, result);
        run_prefix_message(run, result, parsed.result.message);
    }
    run_discard_output(run);
    chapel->running = NULL;
    chapel->in_diff = FALSE;
    return TRUE;
}

/* "[Summary: #Successes = 1 | #Failures = 0 | #Futures = 0 | #Warnings = 0 ]" */
static gboolean read_totals(Run *run, const Line *line)
{
    const char *at = line->start;
    if (!scan_text(&at, "[Summary: ") || *at != '#' || line->end[-1] != ']')
        return FALSE;
    if (text_after(at, "#Successes"))
        run_continue(run);
    for (gint64 count = 0; run->open && (at = strchr(at, '#')); at++) {
        const char *value = strchr(at, '=');
        if (!value || !scan_text(&value, "=") || !scan_count(&value, &count))
            break;
        if (text_after(at, "#Successes") || text_after(at, "#Passing "))
            run->totals.passed += count;
        if (text_after(at, "#Failures"))
            run->totals.failed += count;
        if (text_after(at, "#Futures"))
            run->totals.skipped += count;
        if (text_after(at, "#Passing Futures"))
            run->totals.skipped -= count;
        run->complete = TRUE;
    }
    return TRUE;
}

/* [Elapsed time to compile and execute all versions of "NAME" - 6.692 seconds] */
static void read_time(Run *run, const char *at)
{
    const char *quote = strchr(at, '"');
    Result *result = result_list_last(&run->results);
    if (quote && result && span_equals((Span){at, quote}, result->name) &&
        scan_text(&quote, "\" - "))
        scan_decimal(&quote, &result->duration);
    ((Chapel *)run->state)->running = NULL;
}

static void read_note(Run *run, const Line *line)
{
    Chapel *chapel = run->state;
    Span text = line_span(line);
    if (scan_text(&text.start, "[Elapsed time to compile and execute all versions of \"")) {
        read_time(run, text.start);
    } else if (scan_text(&text.start, "[test: ") && span_drop_suffix(&text, ".chpl]")) {
        chapel->running = run_text(run, text);
        chapel->in_diff = FALSE;
        run_discard_output(run);
    } else if (text_after(text.start, "[Executing diff ")) {
        chapel->in_diff = TRUE;
        run_discard_output(run);
    } else if (text_after(text.start, "[Skipping ") ||
               text_after(text.start, "[Finished subtest")) {
        chapel->running = NULL;
    } else if (chapel->in_diff) {
        run_gather(run, line);
    }
}

static gboolean read_chapel(Run *run, const Line *line)
{
    Chapel *chapel = run->state;
    if (text_after(line->start, "[Starting Chapel regression tests")) {
        run_begin(run);
        return TRUE;
    }
    if (text_after(line->start, "[Test Summary")) {
        run_continue(run);
        chapel->repeating = result_list_length(&run->results) > 0;
        chapel->running = NULL;
        return TRUE;
    }
    if (read_result(run, line) || read_totals(run, line))
        return TRUE;
    if (!run->open || run->complete)
        return run->open && line_is(line, "[END]");
    read_note(run, line);
    return TRUE;
}

static void close_chapel(Run *run)
{
    Chapel *chapel = run->state;
    if (chapel->running)
        run_start(run, span_of(NULL), span_of(chapel->running));
    if (chapel->compiled && !chapel->has_matches && run->totals.passed >= chapel->compiled->len)
        g_array_append_vals(run->results.items, chapel->compiled->data, chapel->compiled->len);
    g_clear_pointer(&chapel->compiled, g_array_unref);
}

const Runner chapel_runner = {"chapel", "[", NULL, sizeof(Chapel), read_chapel, close_chapel};
