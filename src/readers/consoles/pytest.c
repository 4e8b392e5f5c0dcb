/* A session of pytest, with xdist and rerunfailures: its sections and its totals. */
#include "readers/consoles/pytest_ids.h"
#include "readers/consoles/pytest_tests.h"

/* pytest takes no terminal to be narrower. */
enum { NARROWEST = 40 };

static const ResultWord total_words[] = {
    {"passed", RESULT_PASSED},   {"failed", RESULT_FAILED},
    {"skipped", RESULT_SKIPPED}, {"error", RESULT_ERROR},
    {"errors", RESULT_ERROR},    {"xfailed", RESULT_XFAIL},
    {"xpassed", RESULT_XPASS},   {NULL},
};

/* "2 failed, 4 passed, 1 warning in 0.24s". Plugins add words of their own. */
static gboolean scan_totals(Span text, TestCounts *totals)
{
    const char *at = text.start;
    gboolean known = scan_text(&at, "no tests ran");
    gint64 count = 0;
    while (scan_count(&at, &count) && scan_text(&at, " ")) {
        Span word = {at, at + strcspn(at, ", ")};
        const ResultWord *outcome = result_word_find(total_words, word);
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
    if (pytest->section == PROGRESS && pytest_is_running(run) && !pytest->interrupted &&
        test_counts_total(totals) != result_list_length(&run->results))
        return FALSE;
    pytest_open(run);
    run->totals = totals;
    run->more_follows |= test_counts_total(totals) == 0;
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
    pytest_open(run);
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
    pytest = pytest_open(run);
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

/* These fail the command, and the totals do not show it. */
static void read_trouble(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    if (pytest->inner_sessions)
        return;
    pytest->interrupted |= text_after(line->text, "INTERNALERROR>") ||
                           (*line->text == '!' && (strstr(line->text, "KeyboardInterrupt") ||
                                                   strstr(line->text, "Exit: ")));
    run->more_follows |= text_after(line->text, "FAIL Required test coverage") != NULL;
}

static gboolean read_pytest(Run *run, const Line *line)
{
    Pytest *pytest = run->state;
    Span title = framed_title(line, '=');
    if (read_session_start(run, line) ||
        read_totals(run, span_length(title) ? title : line_span(line)))
        return TRUE;
    if (span_length(title) && !pytest->inner_sessions &&
        (run->open || span_length(line_span(line)) >= NARROWEST) && read_section(run, title))
        return TRUE;
    if (run->open)
        read_trouble(run, line);
    if (pytest->section == PROGRESS)
        return pytest_read_progress(run, line);
    if (pytest->section == DETAILS)
        read_detail(run, line);
    else if (pytest->section == SUMMARY)
        pytest_read_summary_row(run, line);
    else
        pytest_read_duration(run, line);
    /* With -qq no totals follow the summary. */
    return pytest->section != SUMMARY;
}

/* In a session that ended by itself, an id with no verdict was only output, or was rerun and then
 * passed among the progress marks. */
static void settle_unfinished(Run *run)
{
    const Pytest *pytest = run->state;
    if (pytest_is_running(run) && !run->complete)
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
