/* pytest, with xdist and rerunfailures. */
#include "readers/consoles/pytest_details.h"
#include "readers/consoles/pytest_ids.h"
#include "readers/identity.h"

static const char rerun[] = "RERUN";

static const StatusWord verdicts[] = {
    {"PASSED", RESULT_PASSED},   {"FAILED", RESULT_FAILED},
    {"SKIPPED", RESULT_SKIPPED}, {"ERROR", RESULT_ERROR},
    {"XFAIL", RESULT_XFAIL},     {"XPASS", RESULT_XPASS},
    {rerun, RESULT_FAILED},      {"FAIL", RESULT_FAILED},
    {"xfail", RESULT_XFAIL},     {NULL},
};

static const StatusWord total_words[] = {
    {"passed", RESULT_PASSED},   {"failed", RESULT_FAILED},
    {"skipped", RESULT_SKIPPED}, {"error", RESULT_ERROR},
    {"errors", RESULT_ERROR},    {"xfailed", RESULT_XFAIL},
    {"xpassed", RESULT_XPASS},   {NULL},
};

typedef enum { PROGRESS, DETAILS, SUMMARY, OTHER_SECTION } Section;

typedef struct {
    Section section;
    PytestDetails *details;
    GString *suite; /* a buffer */
    GString *id;    /* of the test whose verdict may be on a later line */
    Mark current;
    const char *file;     /* whose progress marks these are */
    TestCounts marks;     /* stand in for the totals in a log that lacks them */
    TestCounts replaced;  /* outcomes that an error in the test's teardown has replaced */
    guint inner_sessions; /* within a test's captured output */
    gboolean verbose, interrupted, crashed;
} Pytest;

static Pytest *open_session(Run *run)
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

static gboolean is_running(Run *run)
{
    const Result *result = run_marked(run, ((Pytest *)run->state)->current);
    return result && result_is_unfinished(result);
}

static void settle(Run *run, Result *result, Span id, const StatusWord *verdict)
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
    const StatusWord *verdict = status_word_find(verdicts, word);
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
    if (is_running(run) && text_after(text.start, "PASSED"))
        return read_verdict(run, span_of("PASSED"), id);
    text = without_progress(text);
    const char *word = text.end;
    while (word > text.start && g_ascii_isupper(word[-1]) && text.end - word < 7)
        word--;
    for (; word < text.end && is_running(run); word++)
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
    const StatusWord *verdict = status_word_find(verdicts, scan_word(&at));
    Span id = pytest_find_id(span_trimmed(at, line->end));
    if (!verdict || !span_length(id) || (line->cut && !*id.end))
        return FALSE;
    open_session(run)->verbose = TRUE;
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
    Pytest *pytest = open_session(run);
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

static gboolean read_progress(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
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
static void read_summary_row(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    const char *at = line->text;
    const StatusWord *verdict =
        line_indent(line) ? NULL : status_word_find(verdicts, scan_word(&at));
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
static void read_duration(Run *run, const Line *line)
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

/* "2 failed, 4 passed, 1 warning in 0.24s". Plugins add words of their own. */
static gboolean scan_totals(Span text, TestCounts *totals)
{
    const char *at = text.start;
    gboolean known = scan_text(&at, "no tests ran");
    gint64 count = 0;
    while (scan_count(&at, &count) && scan_text(&at, " ")) {
        Span word = {at, at + strcspn(at, ", ")};
        const StatusWord *outcome = status_word_find(total_words, word);
        if (outcome)
            test_counts_add(totals, outcome->status, count);
        known |= outcome || span_equals(word, "deselected");
        at = word.end;
        while (*at == ' ' && !text_after(at, " in "))
            at += 1 + strcspn(at + 1, ", ");
        if (!scan_text(&at, ","))
            break;
    }
    double seconds = NAN;
    return known && scan_text(&at, " in ") && scan_decimal(&at, &seconds) &&
           (scan_text(&at, " seconds") || scan_text(&at, "s")) &&
           (at >= text.end || text_after(at, " ("));
}

static gboolean read_totals(Run *run, Span text)
{
    Pytest *pytest = run->state;
    TestCounts totals = {0};
    if (!(g_ascii_isdigit(*text.start) || *text.start == 'n') || !scan_totals(text, &totals))
        return FALSE;
    if (pytest->inner_sessions) {
        pytest->inner_sessions--;
        return FALSE;
    }
    /* Totals that disagree with the session so far are a test's output. */
    if (pytest->details && totals.failed < pytest_details_count(pytest->details))
        return FALSE;
    if (pytest->section == PROGRESS && is_running(run) && !pytest->interrupted &&
        test_counts_total(totals) != result_list_length(&run->results))
        return FALSE;
    open_session(run);
    run->totals = totals;
    run->complete = TRUE;
    run_end(run);
    return TRUE;
}

/* The text of "==== TITLE ====", for any character of the frame; empty if the line is not such. */
static Span framed_title(const Line *line, char frame)
{
    Span title = line_span(line);
    if (*title.start != frame || title.end[-1] != frame)
        return span_of(NULL);
    while (title.start < title.end && *title.start == frame)
        title.start++;
    while (title.end > title.start && title.end[-1] == frame)
        title.end--;
    gboolean framed = span_length(title) > 2 && *title.start == ' ' && title.end[-1] == ' ';
    return framed ? span_trimmed(title.start, title.end) : span_of(NULL);
}

static gboolean read_session_start(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    if (!span_ends_with(line_span(line), "==") || !strstr(line->start, "= test session starts ="))
        return FALSE;
    if (pytest->section == DETAILS || pytest->section == OTHER_SECTION) {
        pytest->inner_sessions++;
        return FALSE;
    }
    run_begin(run);
    open_session(run);
    return TRUE;
}

static gboolean read_section(Run *run, Span title)
{
    Pytest *pytest = run->state;
    Section section = OTHER_SECTION;
    if (span_equals(title, "FAILURES") || span_equals(title, "ERRORS"))
        section = DETAILS;
    else if (span_ends_with(title, " test summary info"))
        section = SUMMARY;
    /* Tests print such lines too, so only those of pytest and common plugins end a section. */
    else if (!run->open || !(span_find(title, "warning") || span_find(title, "slowest ") ||
                             span_find(title, "coverage") || span_ends_with(title, "PASSES") ||
                             span_equals(title, "XFAILURES") || pytest->section == SUMMARY))
        return FALSE;
    pytest = open_session(run);
    pytest_details_end(pytest->details);
    pytest->section = section;
    return TRUE;
}

static void read_detail(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    Span heading = pytest->inner_sessions ? span_of(NULL) : framed_title(line, '_');
    /* "_ _ _" parts the frames of a traceback. */
    if (span_length(heading) && !text_after(line->start, "_ _ _") && !line->cut)
        pytest_details_begin(pytest->details, heading);
    else if (*line->text == '-' && !pytest->inner_sessions &&
             (strstr(line->text, "- coverage: ") || strstr(line->text, "- generated xml file")))
        pytest_details_end(pytest->details);
    else
        pytest_details_line(pytest->details, line);
}

static gboolean read_pytest(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    Span title = framed_title(line, '=');
    if (read_session_start(run, line) ||
        read_totals(run, span_length(title) ? title : line_span(line)))
        return TRUE;
    if (span_length(title) && !pytest->inner_sessions && read_section(run, title))
        return TRUE;
    if (!run->open)
        return read_worker(run, line) || (line->end[-1] == ']' && read_marks(run, line));
    if (*line->start == '!' &&
        (strstr(line->start, "KeyboardInterrupt") || strstr(line->start, "Exit: ")))
        pytest->interrupted = TRUE;
    if (pytest->section == PROGRESS)
        return read_progress(run, line);
    if (pytest->section == DETAILS)
        read_detail(run, line);
    else if (pytest->section == SUMMARY)
        read_summary_row(run, line);
    else
        read_duration(run, line);
    return TRUE;
}

/* In a session that ended by itself, an id with no verdict was only output, or was rerun and then
 * passed among the progress marks. */
static void settle_unfinished(Run *run)
{
    const Pytest *pytest = run->state;
    if (is_running(run) && !run->complete)
        run_explain(run, run_marked(run, pytest->current));
    for (guint i = 0; run->complete && i < result_list_length(&run->results); i++) {
        Result *result = result_list_at(&run->results, i);
        if (result_is_unfinished(result)) {
            result_settle(result, RESULT_PASSED);
            result->name = result->retries && !pytest->verbose ? result->name : NULL;
        }
    }
}

static void close_pytest(Run *run)
{
    Pytest *pytest = run->state;
    if (!run->complete)
        run->totals = pytest->marks;
    if (!run->complete && pytest->crashed && !pytest->verbose) {
        PytestName file = pytest_name_from_heading(span_of(pytest->file), span_of(OUTSIDE_ANY_TEST),
                                                   pytest->suite);
        run_explain(run, run_add(run, file.suite, file.name, RESULT_ERROR));
        run->totals.failed++;
    }
    run->complete = run->complete && !pytest->interrupted;
    settle_unfinished(run);
    TestCounts replaced = pytest_details_apply(pytest->details);
    if (pytest->verbose)
        replaced = pytest->replaced;
    run->totals.passed -= replaced.passed;
    run->totals.failed -= replaced.failed;
    run->totals.skipped -= replaced.skipped;
    pytest_details_free(pytest->details);
    g_string_free(pytest->suite, TRUE);
    g_string_free(pytest->id, TRUE);
}

const Runner pytest_runner = {"pytest",       "[0123456789", "=]",
                              sizeof(Pytest), read_pytest,   close_pytest};
