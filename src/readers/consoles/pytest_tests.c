#include "readers/consoles/pytest_tests.h"

#include "readers/consoles/pytest_ids.h"

static const char rerun[] = "RERUN";

static const ResultWord verdicts[] = {
    {"PASSED", RESULT_PASSED},   {"FAILED", RESULT_FAILED},
    {"SKIPPED", RESULT_SKIPPED}, {"ERROR", RESULT_ERROR},
    {"XFAIL", RESULT_XFAIL},     {"XPASS", RESULT_XPASS},
    {rerun, RESULT_FAILED},      {"FAIL", RESULT_FAILED},
    {"xfail", RESULT_XFAIL},     {NULL},
};

Pytest *pytest_open(Console *console)
{
    console_continue(console);
    Pytest *pytest = console->state;
    if (!pytest->details) {
        pytest->details = pytest_details_new(console);
        pytest->suite = g_string_new(NULL);
        pytest->id = g_string_new(NULL);
    }
    return pytest;
}

gboolean pytest_is_running(Console *console)
{
    const Result *result = console_marked(console, ((Pytest *)console->state)->current);
    return result && result_is_unfinished(result);
}

static void settle(Console *console, Result *result, Span id, const ResultWord *verdict)
{
    Pytest *pytest = console->state;
    gboolean had_verdict = !result_is_unfinished(result);
    if (verdict->word == rerun) {
        result->status = RESULT_FAILED;
        result->message = NULL;
        result_restart(result);
        return;
    }
    if (had_verdict && verdict->status == RESULT_ERROR && pytest->section == PROGRESS)
        test_counts_add(&pytest->replaced, result->status, 1);
    if (had_verdict && result_failed(result)) {
        if (verdict->status == RESULT_FAILED || pytest->section == PROGRESS)
            result->status = verdict->status == RESULT_ERROR ? result->status : verdict->status;
        return;
    }
    result_settle(result, verdict->status);
    if (result_failed(result))
        pytest_details_expect(pytest->details, id, result);
}

static Result *find_or_start(Console *console, Span id)
{
    PytestName test = pytest_name(id, ((Pytest *)console->state)->suite);
    return console_find_or_start(console, test.suite, test.name);
}

static Span without_progress(Span text)
{
    const char *open = text.text < span_end(text) && text.text[text.length - 1] == ']'
                           ? span_find_last(text, '[')
                           : NULL;
    if (!open || open + 2 >= span_end(text) ||
        open + 1 + strspn(open + 1, " 0123456789%/") != span_end(text) - 1)
        return text;
    return span_trimmed(text.text, open);
}

/* "SKIPPED (needs a GPU)   [ 33%]" */
static gboolean read_verdict(Console *console, Span text, Span id)
{
    Pytest *pytest = console->state;
    Span word = (Span){text.text, strcspn(text.text, " ")};
    const ResultWord *verdict = result_word_find(verdicts, word);
    Span rest = verdict ? without_progress(span_trimmed(span_end(word), span_end(text))) : text;
    if (!verdict ||
        (rest.length && *rest.text != '(' && *rest.text != '[' && !g_ascii_isdigit(*rest.text)))
        return FALSE;
    Result *result = console_marked(console, pytest->current);
    settle(console, result, id, verdict);
    if (span_drop_prefix(&rest, "(") && span_drop_suffix(&rest, ")") && !result_failed(result))
        result->message = console_text(console, rest);
    console_discard_output(console);
    return TRUE;
}

/* With -s, the verdict follows what the test printed, on the same line if that had no line end. */
static gboolean read_late_verdict(Console *console, Span text)
{
    const Pytest *pytest = console->state;
    Span id = (Span){pytest->id->str, pytest->id->len};
    if (read_verdict(console, text, id))
        return TRUE;
    /* What a fixture prints at teardown follows the verdict directly. */
    if (pytest_is_running(console) && text_after(text.text, "PASSED"))
        return read_verdict(console, span_of("PASSED"), id);
    text = without_progress(text);
    const char *word = span_end(text);
    while (word > text.text && g_ascii_isupper(word[-1]) && span_end(text) - word < 7)
        word--;
    for (; word < span_end(text) && pytest_is_running(console); word++)
        if (read_verdict(console, span_between(word, span_end(text)), id))
            return TRUE;
    return FALSE;
}

/* "ID PASSED   [ 11%]". xdist prints the id alone when the test starts. */
static gboolean read_verbose(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    Span id = line_indent(line) ? span_of(NULL) : pytest_find_id(line_span(line));
    if (!id.length || (line->cut && span_end(id) == line->end))
        return FALSE;
    PytestName test = pytest_name(id, pytest->suite);
    Result *result = console_marked(console, pytest->current);
    const char *at = span_end(id);
    if (scan_text(&at, " <- "))
        scan_word(&at);
    Span rest = span_trimmed(at, line->end);
    if (!result || !span_equals(test.name, result->name) || !span_equals(test.suite, result->suite))
        result =
            (rest.length ? console_start : console_find_or_start)(console, test.suite, test.name);
    pytest->current = console_mark(console, result);
    pytest->verbose = TRUE;
    console_discard_output(console);
    g_string_append_len(g_string_truncate(pytest->id, 0), id.text, (gssize)id.length);
    if (!line->cut && !read_late_verdict(console, rest))
        output_add(console->output, rest);
    return TRUE;
}

/* "[gw1] [ 11%] PASSED ID" */
static gboolean read_worker(Console *console, const Line *line)
{
    const char *at = line->start;
    gint64 worker = 0;
    if (!scan_text(&at, "[gw") || !scan_count(&at, &worker) || !scan_text(&at, "] "))
        return FALSE;
    if (*at == '[' && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    const ResultWord *verdict = result_word_find(verdicts, scan_word(&at));
    Span id = pytest_find_id(span_trimmed(at, line->end));
    if (!verdict || !id.length || (line->cut && !*span_end(id)))
        return FALSE;
    pytest_open(console)->verbose = TRUE;
    settle(console, find_or_start(console, id), id, verdict);
    ((Pytest *)console->state)->current = 0;
    return TRUE;
}

/* "tests/test_db.py .Fsx.   [100%]" */
static gboolean read_marks(Console *console, const Line *line)
{
    Span marks = without_progress(line_span(line));
    gboolean has_progress = span_end(marks) != line->end;
    Span file =
        span_between(marks.text, MIN(span_end(marks), marks.text + strcspn(marks.text, " ")));
    gboolean has_file = span_end(file) < span_end(marks) || span_ends_with(file, ".py");
    marks = has_file ? span_trimmed(span_end(file), span_end(marks)) : marks;
    if (marks.text + strspn(marks.text, ".FEsxXRu,") < span_end(marks) || line_is_blank(line) ||
        (has_file && !span_find(file, ".")) || (!has_progress && !span_ends_with(file, ".py")))
        return FALSE;
    if ((!console->open || console->complete) &&
        !(marks.length && span_ends_with(line_span(line), "%]")))
        return FALSE;
    Pytest *pytest = pytest_open(console);
    if (has_file)
        pytest->file = console_text(console, file);
    for (const char *mark = marks.text; mark < span_end(marks); mark++) {
        pytest->marks.passed += *mark == '.' || *mark == 'X';
        pytest->marks.skipped += *mark == 's' || *mark == 'x';
        if (*mark == 'F' || *mark == 'E') {
            pytest->marks.failed++;
            pytest_details_expect_mark(pytest->details, *mark, pytest->file);
        }
    }
    return TRUE;
}

/* Python's fault handler and pytest-timeout end the process with a stack. */
static void read_crash(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    static const char *const signs[] = {
        "Fatal Python error: ", "Windows fatal exception: ", "+++++"};
    Span text = span_between(line->text, line->end);
    for (gsize i = 0; !pytest->crashed && i < G_N_ELEMENTS(signs); i++) {
        const char *sign = strstr(line->start, signs[i]);
        if (!sign || (*sign == '+' && !strstr(sign, " Timeout +")))
            continue;
        pytest->crashed = TRUE;
        text = span_between(sign, line->end);
        if (!pytest->verbose)
            read_marks(console, &(Line){line->text, line->start, sign});
    }
    if (pytest->crashed || pytest->current)
        output_add(console->output, text);
}

gboolean pytest_read_progress(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    if (!console->open)
        return read_worker(console, line) || (line->end[-1] == ']' && read_marks(console, line));
    if (read_worker(console, line) || read_verbose(console, line) ||
        (!pytest->verbose && read_marks(console, line)))
        return TRUE;
    if (pytest->current && !line->cut && read_late_verdict(console, line_span(line)))
        return TRUE;
    console->is_rerun |= text_after(line->start, "run-last-failure: rerun previous ") &&
                         !span_ends_with(line_span(line), " first");
    read_crash(console, line);
    return FALSE;
}

/* "FAILED ID - message", "ERROR FILE" */
void pytest_read_summary_row(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    const char *at = line->text;
    const ResultWord *verdict =
        line_indent(line) ? NULL : result_word_find(verdicts, scan_word(&at));
    if (!verdict || (verdict->word == rerun && pytest->verbose))
        return;
    Span rest = span_trimmed(at, line->end);
    Span id = pytest_find_id(rest);
    if (!id.length && verdict->status == RESULT_ERROR) {
        id = scan_word(&at);
        if (span_end(id) < line->end && !text_after(span_end(id), " - "))
            return;
    }
    if (!id.length || (line->cut && !text_after(span_end(id), " - ")))
        return;
    Result *result = find_or_start(console, id);
    if (!result_is_unfinished(result) && result_failed(result) && verdict->status == RESULT_PASSED)
        return;
    settle(console, result, id, verdict);
    at = span_end(id);
    if ((scan_text(&at, " - ") || scan_text(&at, " ")) && verdict->word != rerun)
        result->message = console_text(console, span_trimmed(at, line->end));
}

/* "0.52s call     ID", of --durations */
void pytest_read_duration(Console *console, const Line *line)
{
    const char *at = line->start;
    double seconds = NAN;
    if (line->cut || !scan_decimal(&at, &seconds) || !scan_text(&at, "s call "))
        return;
    PytestName test = pytest_name(span_trimmed(at, line->end), ((Pytest *)console->state)->suite);
    Result *result = console_find(console, test.suite, test.name);
    if (result)
        result->duration = seconds;
}
