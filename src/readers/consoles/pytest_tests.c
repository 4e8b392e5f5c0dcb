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

Pytest *pytest_open(Run *run)
{
    run_continue(run);
    Pytest *pytest = run->state;
    if (!pytest->details) {
        pytest->details = pytest_details_new(run);
        pytest->suite = g_string_new(NULL);
        pytest->id = g_string_new(NULL);
    }
    return pytest;
}

gboolean pytest_is_running(Run *run)
{
    const Result *result = run_marked(run, ((Pytest *)run->state)->current);
    return result && result_is_unfinished(result);
}

static void settle(Run *run, Result *result, Span id, const ResultWord *verdict)
{
    Pytest *pytest = run->state;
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

static Result *find_or_start(Run *run, Span id)
{
    PytestName test = pytest_name(id, ((Pytest *)run->state)->suite);
    return run_find_or_start(run, test.suite, test.name);
}

static Span without_progress(Span text)
{
    const char *open =
        text.start < text.end && text.end[-1] == ']' ? span_find_last(text, '[') : NULL;
    if (!open || open + 2 >= text.end ||
        open + 1 + strspn(open + 1, " 0123456789%/") != text.end - 1)
        return text;
    return span_trimmed(text.start, open);
}

/* "SKIPPED (needs a GPU)   [ 33%]" */
static gboolean read_verdict(Run *run, Span text, Span id)
{
    Pytest *pytest = run->state;
    Span word = {text.start, text.start + strcspn(text.start, " ")};
    const ResultWord *verdict = result_word_find(verdicts, word);
    Span rest = verdict ? without_progress(span_trimmed(word.end, text.end)) : text;
    if (!verdict || (span_length(rest) && *rest.start != '(' && *rest.start != '[' &&
                     !g_ascii_isdigit(*rest.start)))
        return FALSE;
    Result *result = run_marked(run, pytest->current);
    settle(run, result, id, verdict);
    if (scan_text(&rest.start, "(") && span_drop_suffix(&rest, ")") && !result_failed(result))
        result->message = run_text(run, rest);
    run_discard_output(run);
    return TRUE;
}

/* With -s, the verdict follows what the test printed, on the same line if that had no line end. */
static gboolean read_late_verdict(Run *run, Span text)
{
    const Pytest *pytest = run->state;
    Span id = {pytest->id->str, pytest->id->str + pytest->id->len};
    if (read_verdict(run, text, id))
        return TRUE;
    /* What a fixture prints at teardown follows the verdict directly. */
    if (pytest_is_running(run) && text_after(text.start, "PASSED"))
        return read_verdict(run, span_of("PASSED"), id);
    text = without_progress(text);
    const char *word = text.end;
    while (word > text.start && g_ascii_isupper(word[-1]) && text.end - word < 7)
        word--;
    for (; word < text.end && pytest_is_running(run); word++)
        if (read_verdict(run, (Span){word, text.end}, id))
            return TRUE;
    return FALSE;
}

/* "ID PASSED   [ 11%]". xdist prints the id alone when the test starts. */
static gboolean read_verbose(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    Span id = line_indent(line) ? span_of(NULL) : pytest_find_id(line_span(line));
    if (!span_length(id) || (line->cut && id.end == line->end))
        return FALSE;
    PytestName test = pytest_name(id, pytest->suite);
    Result *result = run_marked(run, pytest->current);
    const char *at = id.end;
    if (scan_text(&at, " <- "))
        scan_word(&at);
    Span rest = span_trimmed(at, line->end);
    if (!result || !span_equals(test.name, result->name) || !span_equals(test.suite, result->suite))
        result = (span_length(rest) ? run_start : run_find_or_start)(run, test.suite, test.name);
    pytest->current = run_mark(run, result);
    pytest->verbose = TRUE;
    run_discard_output(run);
    g_string_append_len(g_string_truncate(pytest->id, 0), id.start, id.end - id.start);
    if (!line->cut && !read_late_verdict(run, rest))
        output_add(run->output, rest);
    return TRUE;
}

/* "[gw1] [ 11%] PASSED ID" */
static gboolean read_worker(Run *run, const Line *line)
{
    const char *at = line->start;
    gint64 worker = 0;
    if (!scan_text(&at, "[gw") || !scan_count(&at, &worker) || !scan_text(&at, "] "))
        return FALSE;
    if (*at == '[' && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    const ResultWord *verdict = result_word_find(verdicts, scan_word(&at));
    Span id = pytest_find_id(span_trimmed(at, line->end));
    if (!verdict || !span_length(id) || (line->cut && !*id.end))
        return FALSE;
    pytest_open(run)->verbose = TRUE;
    settle(run, find_or_start(run, id), id, verdict);
    ((Pytest *)run->state)->current = 0;
    return TRUE;
}

/* "tests/test_db.py .Fsx.   [100%]" */
static gboolean read_marks(Run *run, const Line *line)
{
    Span marks = without_progress(line_span(line));
    gboolean has_progress = marks.end != line->end;
    Span file = {marks.start, MIN(marks.end, marks.start + strcspn(marks.start, " "))};
    gboolean has_file = file.end < marks.end || span_ends_with(file, ".py");
    marks = has_file ? span_trimmed(file.end, marks.end) : marks;
    if (marks.start + strspn(marks.start, ".FEsxXRu,") < marks.end || line_is_blank(line) ||
        (has_file && !span_find(file, ".")) || (!has_progress && !span_ends_with(file, ".py")))
        return FALSE;
    if ((!run->open || run->complete) &&
        !(span_length(marks) && span_ends_with(line_span(line), "%]")))
        return FALSE;
    Pytest *pytest = pytest_open(run);
    if (has_file)
        pytest->file = run_text(run, file);
    for (const char *mark = marks.start; mark < marks.end; mark++) {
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
static void read_crash(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    static const char *const signs[] = {
        "Fatal Python error: ", "Windows fatal exception: ", "+++++"};
    Span text = {line->text, line->end};
    for (gsize i = 0; !pytest->crashed && i < G_N_ELEMENTS(signs); i++) {
        const char *sign = strstr(line->start, signs[i]);
        if (!sign || (*sign == '+' && !strstr(sign, " Timeout +")))
            continue;
        pytest->crashed = TRUE;
        text.start = sign;
        if (!pytest->verbose)
            read_marks(run, &(Line){line->text, line->start, sign});
    }
    if (pytest->crashed || pytest->current)
        output_add(run->output, text);
}

gboolean pytest_read_progress(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    if (!run->open)
        return read_worker(run, line) || (line->end[-1] == ']' && read_marks(run, line));
    if (read_worker(run, line) || read_verbose(run, line) ||
        (!pytest->verbose && read_marks(run, line)))
        return TRUE;
    if (pytest->current && !line->cut && read_late_verdict(run, line_span(line)))
        return TRUE;
    run->is_rerun |= text_after(line->start, "run-last-failure: rerun previous ") &&
                     !span_ends_with(line_span(line), " first");
    read_crash(run, line);
    return FALSE;
}

/* "FAILED ID - message", "ERROR FILE" */
void pytest_read_summary_row(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    const char *at = line->text;
    const ResultWord *verdict =
        line_indent(line) ? NULL : result_word_find(verdicts, scan_word(&at));
    if (!verdict || (verdict->word == rerun && pytest->verbose))
        return;
    Span rest = span_trimmed(at, line->end);
    Span id = pytest_find_id(rest);
    if (!span_length(id) && verdict->status == RESULT_ERROR) {
        id = scan_word(&at);
        if (id.end < line->end && !text_after(id.end, " - "))
            return;
    }
    if (!span_length(id) || (line->cut && !text_after(id.end, " - ")))
        return;
    Result *result = find_or_start(run, id);
    if (!result_is_unfinished(result) && result_failed(result) && verdict->status == RESULT_PASSED)
        return;
    settle(run, result, id, verdict);
    at = id.end;
    if ((scan_text(&at, " - ") || scan_text(&at, " ")) && verdict->word != rerun)
        result->message = run_text(run, span_trimmed(at, line->end));
}

/* "0.52s call     ID", of --durations */
void pytest_read_duration(Run *run, const Line *line)
{
    const char *at = line->start;
    double seconds = NAN;
    if (line->cut || !scan_decimal(&at, &seconds) || !scan_text(&at, "s call "))
        return;
    PytestName test = pytest_name(span_trimmed(at, line->end), ((Pytest *)run->state)->suite);
    Result *result = run_find(run, test.suite, test.name);
    if (result)
        result->duration = seconds;
}
