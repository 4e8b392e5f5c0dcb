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
    const char *at = text.text;
    gboolean known = scan_text(&at, "no tests ran");
    gint64 count = 0;
    while (scan_count(&at, &count) && scan_text(&at, " ")) {
        Span word = span_between(at, at + strcspn(at, ", "));
        const ResultWord *outcome = result_word_find(total_words, word);
        if (outcome)
            test_counts_add(totals, outcome->status, count);
        known |= outcome || span_equals(word, "deselected");
        at = span_end(word);
        while (*at == ' ' && !text_after(at, " in "))
            at += 1 + strcspn(at + 1, ", ");
        if (!scan_text(&at, ","))
            break;
    }
    double seconds = NAN;
    return known && scan_text(&at, " in ") && scan_decimal(&at, &seconds) &&
           (scan_text(&at, " seconds") || scan_text(&at, "s")) &&
           (at >= span_end(text) || text_after(at, " ("));
}

static gboolean read_totals(Console *console, Span text)
{
    Pytest *pytest = console->state;
    TestCounts totals = {0};
    if (!(g_ascii_isdigit(*text.text) || *text.text == 'n') || !scan_totals(text, &totals))
        return FALSE;
    if (pytest->inner_sessions) {
        pytest->inner_sessions--;
        return FALSE;
    }
    /* Totals that disagree with the session so far are a test's output. */
    if (pytest->details && totals.failed < pytest_details_count(pytest->details))
        return FALSE;
    if (pytest->section == PROGRESS && pytest_is_running(console) && !pytest->interrupted &&
        test_counts_total(totals) != result_list_length(&console->results))
        return FALSE;
    pytest_open(console);
    console->totals = totals;
    console->more_follows |= test_counts_total(totals) == 0;
    console->complete = TRUE;
    console_end(console);
    return TRUE;
}

/* The text of "==== TITLE ====", for any character of the frame; empty if the line is not such. */
static Span framed_title(const Line *line, char frame)
{
    Span title = line_span(line);
    if (*title.text != frame || title.text[title.length - 1] != frame)
        return span_of(NULL);
    while (title.length && *title.text == frame)
        title = span_after(title, 1);
    while (title.length && title.text[title.length - 1] == frame)
        title.length--;
    gboolean framed = title.length > 2 && *title.text == ' ' && title.text[title.length - 1] == ' ';
    return framed ? span_trimmed(title.text, span_end(title)) : span_of(NULL);
}

static gboolean read_session_start(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    if (!span_ends_with(line_span(line), "==") || !strstr(line->start, "= test session starts ="))
        return FALSE;
    if (pytest->section == DETAILS || pytest->section == OTHER_SECTION) {
        pytest->inner_sessions++;
        return FALSE;
    }
    console_begin(console);
    pytest_open(console);
    return TRUE;
}

static gboolean read_section(Console *console, Span title)
{
    Pytest *pytest = console->state;
    Section section = OTHER_SECTION;
    if (span_equals(title, "FAILURES") || span_equals(title, "ERRORS"))
        section = DETAILS;
    else if (span_ends_with(title, " test summary info"))
        section = SUMMARY;
    /* Tests print such lines too, so only those of pytest and common plugins end a section. */
    else if (!console->open || !(span_find(title, "warning") || span_find(title, "slowest ") ||
                                 span_find(title, "coverage") || span_ends_with(title, "PASSES") ||
                                 span_equals(title, "XFAILURES") || pytest->section == SUMMARY))
        return FALSE;
    pytest = pytest_open(console);
    pytest_details_end(pytest->details);
    pytest->section = section;
    return TRUE;
}

static void read_detail(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    Span heading = pytest->inner_sessions ? span_of(NULL) : framed_title(line, '_');
    /* "_ _ _" parts the frames of a traceback. */
    if (heading.length && !text_after(line->start, "_ _ _") && !line->cut)
        pytest_details_begin(pytest->details, heading);
    else if (*line->text == '-' && !pytest->inner_sessions &&
             (strstr(line->text, "- coverage: ") || strstr(line->text, "- generated xml file")))
        pytest_details_end(pytest->details);
    else
        pytest_details_line(pytest->details, line);
}

/* These fail the command, and the totals do not show it. */
static void read_trouble(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    if (pytest->inner_sessions)
        return;
    pytest->interrupted |= text_after(line->text, "INTERNALERROR>") ||
                           (*line->text == '!' && (strstr(line->text, "KeyboardInterrupt") ||
                                                   strstr(line->text, "Exit: ")));
    console->more_follows |= text_after(line->text, "FAIL Required test coverage") != NULL;
}

static gboolean read_pytest(Console *console, const Line *line)
{
    Pytest *pytest = console->state;
    Span title = framed_title(line, '=');
    if (read_session_start(console, line) ||
        read_totals(console, title.length ? title : line_span(line)))
        return TRUE;
    if (title.length && !pytest->inner_sessions &&
        (console->open || line_span(line).length >= NARROWEST) && read_section(console, title))
        return TRUE;
    if (console->open)
        read_trouble(console, line);
    if (pytest->section == PROGRESS)
        return pytest_read_progress(console, line);
    if (pytest->section == DETAILS)
        read_detail(console, line);
    else if (pytest->section == SUMMARY)
        pytest_read_summary_row(console, line);
    else
        pytest_read_duration(console, line);
    /* With -qq no totals follow the summary. */
    return pytest->section != SUMMARY;
}

/* In a session that ended by itself, an id with no verdict was only output, or was rerun and then
 * passed among the progress marks. */
static void settle_unfinished(Console *console)
{
    const Pytest *pytest = console->state;
    if (pytest_is_running(console) && !console->complete)
        console_explain(console, console_marked(console, pytest->current));
    for (guint i = 0; console->complete && i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        if (result_is_unfinished(result)) {
            result_settle(result, RESULT_PASSED);
            result->name = result->retries && !pytest->verbose ? result->name : NULL;
        }
    }
}

static void close_pytest(Console *console)
{
    Pytest *pytest = console->state;
    if (!console->complete)
        console->totals = pytest->marks;
    if (!console->complete && pytest->crashed && !pytest->verbose) {
        PytestName file = pytest_name_from_heading(span_of(pytest->file), span_of(OUTSIDE_ANY_TEST),
                                                   pytest->suite);
        console_explain(console, console_add(console, file.suite, file.name, RESULT_ERROR));
        console->totals.failed++;
    }
    console->complete = console->complete && !pytest->interrupted;
    settle_unfinished(console);
    TestCounts replaced = pytest_details_apply(pytest->details);
    if (pytest->verbose)
        replaced = pytest->replaced;
    console->totals.passed -= replaced.passed;
    console->totals.failed -= replaced.failed;
    console->totals.skipped -= replaced.skipped;
    pytest_details_free(pytest->details);
    g_string_free(pytest->suite, TRUE);
    g_string_free(pytest->id, TRUE);
}

const Runner pytest_runner = {"pytest",       "[0123456789", "=]",
                              sizeof(Pytest), read_pytest,   close_pytest};
