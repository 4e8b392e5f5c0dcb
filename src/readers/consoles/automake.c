/* Automake's make check. Many tools print "FAIL: ...", so results count only beside its other
 * lines.
 */
#include "readers/consoles/nested.h"

static const ResultWord codes[] = {
    {"PASS", RESULT_PASSED},
    {"FAIL", RESULT_FAILED},
    {"SKIP", RESULT_SKIPPED},
    {"XFAIL", RESULT_XFAIL},
    {"XPASS", RESULT_XPASS_FAILED},
    {"ERROR", RESULT_ERROR},
    {NULL},
};

/* An invocation is a whole recursive make, whose directories can run at once. */
typedef struct {
    guint expected; /* summaries that make has announced and that are yet to come */
    guint certain;  /* how many results are known to be Automake's */
    gboolean in_summary;
    gboolean after_rule;
    gboolean in_log;    /* test-suite.log, which repeats all but the passes */
    gboolean log_alone; /* so it has to stand in for the results */
    gboolean in_section;
    gboolean in_tap; /* nothing marks the end of such a section, so it hides no line from others */
    gboolean after_heading; /* if an underline follows */
    Nested *output;
} Automake;

/* "FAIL: name", and for TAP "SKIP: name 3 - case # SKIP reason" or "ERROR: name - no plan" */
static const ResultWord *scan_result(const Line *line, Span *name, Span *reason)
{
    const char *at = memchr(line->start, ':', MIN(line_span(line).length, sizeof "XFAIL"));
    const ResultWord *code = at ? result_word_find(codes, span_between(line->start, at)) : NULL;
    if (!code || !scan_text(&at, ": ") || line->cut || line_indent(line))
        return NULL;
    Span program = scan_word(&at);
    gint64 number = 0;
    *name = span_between(program.text, line->end);
    if (!program.length || text_after(program.text, "//") ||
        program.text[program.length - 1] == ':')
        return NULL;
    if (at == line->end)
        return code;
    if (scan_text(&at, " - ")) {
        *name = program;
        *reason = span_trimmed(at, line->end);
        return code;
    }
    if (!scan_count(&at, &number) || (at < line->end && *at != ' '))
        return NULL;
    const char *directive = strstr(at, " # ");
    if (directive) {
        *name = span_trimmed(program.text, directive);
        at = directive + 2;
        scan_word(&at);
        *reason = span_trimmed(at, line->end);
    }
    return code;
}

static Result *find_anywhere(Console *console, Span name)
{
    Result *result = console_find(console, span_of(NULL), name);
    return result ? result : result_list_find(&console->earlier, span_of(NULL), name);
}

/* What a test printed ends in "FAIL name (exit status: 1)" or, with TAP, in its result line. */
static void read_log_line(Console *console, const Line *line)
{
    Automake *automake = console->state;
    Span name = {0};
    Span reason = {0};
    const char *at = line->text;
    const ResultWord *code = scan_result(line, &name, &reason);
    const char *status = code ? NULL : strstr(at, " (exit status: ");
    gboolean underlines = automake->after_heading && line_rule(line, '=');
    automake->after_heading = code && !span_find(name, " ") && !reason.length;
    if (underlines) {
        nested_end(&automake->output, NULL);
        automake->in_section = TRUE;
        automake->in_tap = FALSE;
        return;
    }
    if (status && (code = result_word_find(codes, scan_word(&at))))
        name = span_trimmed(at, status);
    if (!code || !name.length || automake->after_heading) {
        if (automake->in_section)
            nested_line(&automake->output, console, line, line->text);
        return;
    }
    Result *result = find_anywhere(console, name);
    if (!result && automake->log_alone)
        result = console_add(console, span_of(NULL), name, code->status);
    nested_end(&automake->output, result && !result->message ? result : NULL);
    automake->in_section = automake->in_tap = !status;
}

/* Of the lines that only looked like results so far, the last `real` were. */
static void confirm(Console *console, gint64 real)
{
    Automake *automake = console->state;
    for (; automake->certain < result_list_length(&console->results); automake->certain++)
        if (automake->certain + real < result_list_length(&console->results))
            result_list_at(&console->results, automake->certain)->name = NULL;
}

static void end_directory(Console *console, gint64 total)
{
    Automake *automake = console->state;
    confirm(console, total);
    automake->expected -= automake->expected > 0;
}

/* "# PASS:  2" */
static gboolean read_total(Console *console, const Line *line)
{
    Automake *automake = console->state;
    const char *at = line->start;
    gint64 count = 0;
    if (!scan_text(&at, "# "))
        return FALSE;
    Span word = scan_word(&at);
    if (!span_drop_suffix(&word, ":") || !scan_count(&at, &count))
        return FALSE;
    const ResultWord *code = result_word_find(codes, word);
    if (span_equals(word, "TOTAL"))
        end_directory(console, count);
    else if (code)
        test_counts_add(&console->totals, code->status, count);
    if (code && code->status == RESULT_ERROR) {
        console->complete = TRUE;
        automake->in_summary = FALSE;
    }
    return TRUE;
}

/* The serial harness: "All 5 tests passed", "1 of 5 tests failed", "1 test passed" */
static gboolean read_serial_summary(Console *console, const Line *line)
{
    const char *at = line->start;
    gint64 count = 0;
    gboolean all = scan_text(&at, "All ");
    if (!scan_count(&at, &count) || (!all && scan_text(&at, " of ") && !scan_count(&at, &count)) ||
        !(scan_text(&at, " tests ") || scan_text(&at, " test ")) ||
        !(text_after(at, "passed") || text_after(at, "failed") || strstr(at, " as expected")) ||
        result_list_length(&console->results) < MAX(count, 1))
        return FALSE;
    end_directory(console, G_MAXINT);
    return console->complete = TRUE;
}

static gboolean read_frame(Console *console, const Line *line)
{
    Automake *automake = console->state;
    Span text = line_span(line);
    gboolean announces = span_ends_with(text, " check-TESTS") && strstr(line->start, "make");
    gboolean summarises = text_after(line->start, "Testsuite summary for ") != NULL;
    gboolean opens_log = span_ends_with(text, "/test-suite.log") && line_indent(line) &&
                         strstr(line->start, ": ") && !text_after(line->start, "cat ");
    if (!announces && !summarises && !opens_log)
        return FALSE;
    nested_end(&automake->output, NULL);
    if (announces) {
        confirm(console, 0);
        automake->expected++;
    }
    /* The totals of a summary that follows are the same. */
    if (summarises && automake->log_alone)
        console->totals = (TestCounts){0};
    automake->log_alone = opens_log && !console->set &&
                          (automake->log_alone || !result_list_length(&console->results));
    automake->in_log = opens_log;
    automake->in_summary = summarises || automake->log_alone;
    automake->in_section = FALSE;
    return console->open = TRUE;
}

static gboolean read_automake(Console *console, const Line *line)
{
    Automake *automake = console->state;
    Span name = {0};
    Span reason = {0};
    if (read_frame(console, line) || (automake->in_summary && read_total(console, line)))
        return TRUE;
    if (automake->in_log) {
        /* Before 1.15, no section has a last line of its own. */
        automake->in_section &= !text_after(line->text, "make");
        read_log_line(console, line);
        return (automake->in_section && !automake->in_tap) || automake->after_heading;
    }
    const ResultWord *code = scan_result(line, &name, &reason);
    gboolean after_rule = automake->after_rule;
    automake->after_rule = console->open && line_rule(line, '=');
    if (!code)
        return after_rule && read_serial_summary(console, line);
    console_add(console, span_of(NULL), name, code->status)->message =
        console_text(console, reason);
    console->open = TRUE;
    console->complete &= !automake->expected && code->status == RESULT_ERROR;
    if (automake->expected)
        confirm(console, 1);
    return automake->expected > 0;
}

static void close_automake(Console *console)
{
    Automake *automake = console->state;
    nested_end(&automake->output, NULL);
    confirm(console, automake->log_alone ? G_MAXINT : 0);
}

const Runner automake_runner = {"automake",       "PFSXET",      "Sg",
                                sizeof(Automake), read_automake, close_automake};
