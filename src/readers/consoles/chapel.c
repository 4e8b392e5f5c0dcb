/* Chapel's start_test. As in its own totals, each result line counts. */
#include "readers/consoles/chapel_line.h"
#include "readers/consoles/console.h"

typedef struct {
    const char *running; /* the test that has started and has no result yet */
    gboolean in_diff;
    gboolean repeating; /* the summary lists the results again */
    gboolean has_matches;
    GArray *compiled; /* Result: these count only if nothing was run */

} Chapel;

static gboolean read_result(Console *console, const Line *line)
{
    Chapel *chapel = console->state;
    ChapelLine parsed;
    /* Other tools print "[Error ...]" too. */
    if ((!console->open || console->complete) && !text_after(line->start, "[Error matching ") &&
        !text_after(line->start, "[Success matching "))
        return FALSE;
    if (!chapel_line_parse(console->document, line->start, &parsed))
        return FALSE;
    console_continue(console);
    if (chapel->repeating)
        return TRUE;
    if (parsed.compiled_only) {
        if (!chapel->compiled)
            chapel->compiled = g_array_new(FALSE, FALSE, sizeof(Result));
        if (!chapel->has_matches)
            g_array_append_val(chapel->compiled, parsed.result);
        return TRUE;
    }
    Result *result = result_list_add(&console->results, parsed.result);
    chapel->has_matches |= result->status == RESULT_PASSED;
    if (result_failed(result) && console->output->len) {
        console_explain(console, result);
        console_prefix_message(console, result, parsed.result.message);
    }
    console_discard_output(console);
    chapel->running = NULL;
    chapel->in_diff = FALSE;
    return TRUE;
}

/* "[Summary: #Successes = 1 | #Failures = 0 | #Futures = 0 | #Warnings = 0 ]" */
static gboolean read_totals(Console *console, const Line *line)
{
    const char *at = line->start;
    if (!scan_text(&at, "[Summary: ") || *at != '#' || line->end[-1] != ']')
        return FALSE;
    if (text_after(at, "#Successes"))
        console_continue(console);
    for (gint64 count = 0; console->open && (at = strchr(at, '#')); at++) {
        const char *value = strchr(at, '=');
        if (!value || !scan_text(&value, "=") || !scan_count(&value, &count))
            break;
        if (text_after(at, "#Successes") || text_after(at, "#Passing "))
            console->totals.passed += count;
        if (text_after(at, "#Failures"))
            console->totals.failed += count;
        if (text_after(at, "#Futures"))
            console->totals.skipped += count;
        if (text_after(at, "#Passing Futures"))
            console->totals.skipped -= count;
        console->complete = TRUE;
    }
    return TRUE;
}

/* [Elapsed time to compile and execute all versions of "NAME" - 6.692 seconds] */
static void read_time(Console *console, const char *at)
{
    const char *quote = strchr(at, '"');
    Result *result = result_list_last(&console->results);
    if (quote && result && span_equals(span_between(at, quote), result->name) &&
        scan_text(&quote, "\" - "))
        scan_decimal(&quote, &result->duration);
    ((Chapel *)console->state)->running = NULL;
}

static void read_note(Console *console, const Line *line)
{
    Chapel *chapel = console->state;
    Span text = line_span(line);
    if (span_drop_prefix(&text, "[Elapsed time to compile and execute all versions of \"")) {
        read_time(console, text.text);
    } else if (span_drop_prefix(&text, "[test: ") && span_drop_suffix(&text, ".chpl]")) {
        chapel->running = console_text(console, text);
        chapel->in_diff = FALSE;
        console_discard_output(console);
    } else if (text_after(text.text, "[Executing diff ")) {
        chapel->in_diff = TRUE;
        console_discard_output(console);
    } else if (text_after(text.text, "[Skipping ") || text_after(text.text, "[Finished subtest")) {
        chapel->running = NULL;
    } else if (chapel->in_diff) {
        console_gather(console, line);
    }
}

static gboolean read_chapel(Console *console, const Line *line)
{
    Chapel *chapel = console->state;
    if (text_after(line->start, "[Starting Chapel regression tests")) {
        console_begin(console);
        return TRUE;
    }
    if (text_after(line->start, "[Test Summary")) {
        console_continue(console);
        chapel->repeating = result_list_length(&console->results) > 0;
        chapel->running = NULL;
        return TRUE;
    }
    if (read_result(console, line) || read_totals(console, line))
        return TRUE;
    if (!console->open || console->complete)
        return console->open && line_is(line, "[END]");
    read_note(console, line);
    return TRUE;
}

static void close_chapel(Console *console)
{
    Chapel *chapel = console->state;
    if (chapel->running)
        console_start(console, span_of(NULL), span_of(chapel->running));
    if (chapel->compiled && !chapel->has_matches && console->totals.passed >= chapel->compiled->len)
        g_array_append_vals(console->results.items, chapel->compiled->data, chapel->compiled->len);
    g_clear_pointer(&chapel->compiled, g_array_unref);
}

const Runner chapel_runner = {"chapel", "[", NULL, sizeof(Chapel), read_chapel, close_chapel};
