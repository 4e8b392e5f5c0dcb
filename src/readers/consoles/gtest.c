/* GoogleTest, and cmocka, which copies its tags. */
#include "readers/consoles/console.h"

enum { TAG_LENGTH = sizeof "[ RUN      ] " - 1 };

typedef struct {
    ResultMark running;     /* the test whose output this is */
    guint programs;         /* that have begun and not ended; make -j interleaves them */
    guint first_of_program; /* the results before it may be another program's */
    gboolean listing;       /* after a program's end, tagged lines repeat its results */
    gboolean has_finding;   /* the output starts at a failed assertion or a skip */
    gboolean overlapped;    /* programs have run at once */
    gboolean has_ranks;     /* and they ran the same tests, as the processes of an MPI job do */
    gboolean says_failure;  /* the summary does, even if of 0 tests */
} Gtest;

typedef struct {
    Span suite, name;
    double duration;
} GtestName;

/* "Suite.Name, where GetParam() = 3 (0 ms)" */
static GtestName split_name(const char *start, const char *end)
{
    GtestName test = {.name = {start, strcspn(start, " ,")}, .duration = NAN};
    Span rest = span_between(span_end(test.name), end);
    const char *time = span_drop_suffix(&rest, " ms)") ? span_find_last(rest, '(') : NULL;
    gint64 milliseconds = 0;
    if (time && scan_text(&time, "(") && scan_count(&time, &milliseconds))
        test.duration = (double)milliseconds / 1000;
    const char *dot = span_find(test.name, ".");
    if (dot && dot + 1 < span_end(test.name)) {
        test.suite = span_between(start, dot);
        test.name = span_between(dot + 1, span_end(test.name));
    }
    return test;
}

static Result *running_test(Console *console)
{
    const Gtest *gtest = console->state;
    return console_marked(console, gtest->running);
}

static void forget_output(Console *console)
{
    console_discard_output(console);
    ((Gtest *)console->state)->has_finding = FALSE;
}

static void leave_test(Console *console)
{
    console_explain(console, running_test(console));
    ((Gtest *)console->state)->running = 0;
    forget_output(console);
}

static void read_start(Console *console, GtestName test)
{
    Gtest *gtest = console->state;
    console_continue(console);
    leave_test(console);
    console_start(console, test.suite, test.name);
    gtest->running = result_list_length(&console->results);
    gtest->listing = FALSE;
}

/* One program runs one test at a time, so tests within a test were only its output. */
static void withdraw_enclosed(Console *console, guint position)
{
    Gtest *gtest = console->state;
    if (gtest->programs > 1 || position < gtest->first_of_program)
        return;
    for (guint i = position + 1; i < result_list_length(&console->results); i++)
        result_list_at(&console->results, i)->name = NULL;
    gtest->running = MIN(gtest->running, position + 1);
    gtest->first_of_program = result_list_length(&console->results);
}

static gboolean read_verdict(Console *console, const Line *line, GtestName test,
                             ResultStatus status)
{
    Gtest *gtest = console->state;
    gboolean timed = !isnan(test.duration);
    if (!test.name.length || (line->cut && !timed))
        return FALSE;
    if (console->complete && timed)
        console_begin(console);
    Result *result = console_find(console, test.suite, test.name);
    if (gtest->listing && !timed && result)
        return TRUE;
    /* Only a test that has not ended is an error. */
    if (result && result->status == RESULT_ERROR) {
        withdraw_enclosed(console, result_list_position(&console->results, result));
        result->message = NULL;
    } else if (result && gtest->overlapped) {
        gtest->has_ranks = TRUE;
        if (status != RESULT_FAILED || result->status == RESULT_FAILED)
            return TRUE;
    } else if (gtest->running || !test.suite.length || status == RESULT_PASSED) {
        /* --gtest_brief prints verdicts without a start, but no passes. */
        return FALSE;
    } else {
        console->open = console->announced = TRUE;
        result = console_add(console, test.suite, test.name, status);
    }
    result->status = status;
    result->duration = test.duration;
    if (gtest->running && result != running_test(console))
        return TRUE;
    if (status != RESULT_PASSED)
        console_explain(console, result);
    gtest->running = 0;
    forget_output(console);
    return TRUE;
}

/* "[  FAILED  ] Suite: SetUpTestSuite or TearDownTestSuite" */
static gboolean read_suite_failure(Console *console, const char *text)
{
    const char *colon = console->open ? strstr(text, ": SetUpTestSuite or ") : NULL;
    if (colon)
        console_explain(console, console_add(console, span_between(text, colon),
                                             span_of(OUTSIDE_ANY_TEST), RESULT_FAILED));
    return colon != NULL;
}

/* "[  PASSED  ] 7 tests." */
static gboolean read_total(Console *console, const char *at, ResultStatus status)
{
    Gtest *gtest = console->state;
    gint64 count = 0;
    if (!scan_count(&at, &count) || !scan_text(&at, " test"))
        return FALSE;
    if (!gtest->listing)
        return !gtest->running;
    test_counts_add(&console->totals, status, count);
    gtest->says_failure |= status == RESULT_FAILED;
    console->complete = gtest->programs == 0;
    return TRUE;
}

static gboolean read_program_line(Console *console, const char *text)
{
    Gtest *gtest = console->state;
    if (!strstr(text, " test"))
        return FALSE;
    if (strstr(text, "Running ")) {
        console_continue(console);
        leave_test(console);
        gtest->overlapped |= gtest->programs++ > 0;
        gtest->first_of_program = result_list_length(&console->results);
        gtest->listing = FALSE;
    } else if (strstr(text, " ran.") || strstr(text, " run.")) {
        console_continue(console);
        gtest->programs -= gtest->programs > 0;
        gtest->first_of_program = result_list_length(&console->results);
        gtest->listing = TRUE;
    }
    return TRUE;
}

static gboolean read_tagged(Console *console, const Line *line, const char *tag)
{
    Gtest *gtest = console->state;
    if (line->end - tag <= TAG_LENGTH || tag[TAG_LENGTH - 2] != ']')
        return FALSE;
    const char *text = tag + TAG_LENGTH;
    if (text_after(tag, "[       OK ] "))
        return read_verdict(console, line, split_name(text, line->end), RESULT_PASSED);
    if (text_after(tag, "[ RUN      ] ")) {
        GtestName test = split_name(text, line->end);
        if (!line->cut && test.name.length)
            read_start(console, test);
        return TRUE;
    }
    if (text_after(tag, "[  FAILED  ] "))
        return read_total(console, text, RESULT_FAILED) || read_suite_failure(console, text) ||
               read_verdict(console, line, split_name(text, line->end), RESULT_FAILED);
    if (text_after(tag, "[  SKIPPED ] "))
        return read_total(console, text, RESULT_SKIPPED) ||
               read_verdict(console, line, split_name(text, line->end), RESULT_SKIPPED);
    if (text_after(tag, "[  PASSED  ] "))
        return read_total(console, text, RESULT_PASSED);
    if (text_after(tag, "[ DISABLED ] ") && !gtest->running && !line->cut) {
        GtestName test = split_name(text, line->end);
        console_continue(console);
        console_add(console, test.suite, test.name, RESULT_SKIPPED)->message = "Disabled";
        return TRUE;
    }
    if (text_after(tag, "[==========] "))
        return read_program_line(console, text);
    return console->open && text_after(tag, "[----------] ");
}

/* A tag follows whatever a test printed without a line end. */
static gboolean read_any_tag(Console *console, const Line *line)
{
    const Gtest *gtest = console->state;
    if (*line->start == '[' && read_tagged(console, line, line->start))
        return TRUE;
    if (!gtest->running && !gtest->programs && !gtest->has_finding)
        return FALSE;
    for (const char *at = line->start; *at && (at = strstr(at + 1, "[ "));) {
        /* A tag after a blank is more likely quoted, unless it ends the running test. */
        const Result *result = running_test(console);
        gboolean quoted = at[-1] == ' ' || at[-1] == '"';
        if (line->end - at > TAG_LENGTH && at[TAG_LENGTH - 2] == ']' &&
            (!result || (at[2] != 'R' && !quoted) ||
             span_equals(split_name(at + TAG_LENGTH, line->end).name, result->name)))
            return read_tagged(console, line, at);
    }
    return FALSE;
}

/* "t.cc:5: Failure" starts what a test has to say; what it printed before is noise. */
static gboolean read_finding(Console *console, const Line *line)
{
    Gtest *gtest = console->state;
    Span place = line_span(line);
    gboolean skipped = span_drop_suffix(&place, ": Skipped");
    if (!skipped && !span_drop_suffix(&place, ": Failure"))
        return FALSE;
    if (!place.length ||
        (!g_ascii_isdigit(place.text[place.length - 1]) && !span_ends_with(place, "unknown file")))
        return FALSE;
    if (console->complete)
        console_end(console);
    if (!gtest->has_finding || (!gtest->programs && !gtest->running && skipped))
        console_discard_output(console);
    if (!skipped)
        console_gather(console, line);
    /* --gtest_brief ends no skipped test, so its reason must not reach the next failure. */
    gtest->has_finding = !skipped;
    return console->open = TRUE;
}

static gboolean read_gtest(Console *console, const Line *line)
{
    const Gtest *gtest = console->state;
    const char *at = line->start;
    gint64 count = 0;
    if (read_any_tag(console, line) || read_finding(console, line))
        return TRUE;
    if (gtest->listing && scan_text(&at, "YOU HAVE ") && scan_count(&at, &count) &&
        scan_text(&at, " DISABLED TEST")) {
        console->totals.skipped += count;
        return TRUE;
    }
    if (gtest->running || gtest->has_finding)
        console_gather(console, line);
    return FALSE;
}

/* The processes' accounts of one test become one result, which fails if any of them does. */
static void merge_ranks(Console *console)
{
    console->totals = (TestCounts){0};
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        Result *last = result->name ? result_list_find_same(&console->results, result) : NULL;
        if (!last || last == result)
            continue;
        *last = result->status == RESULT_FAILED ? *result : *last;
        result->name = NULL;
    }
}

static void close_gtest(Console *console)
{
    const Gtest *gtest = console->state;
    if (gtest->says_failure && !console->totals.failed &&
        !result_list_counts(&console->results).failed)
        console_explain(
            console, console_add(console, span_of(NULL), span_of(OUTSIDE_ANY_TEST), RESULT_FAILED));
    leave_test(console);
    if (gtest->has_ranks)
        merge_ranks(console);
}

const Runner gtest_runner = {"gtest", "[", "e", sizeof(Gtest), read_gtest, close_gtest};
