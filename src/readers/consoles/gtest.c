/* GoogleTest, and cmocka, which copies its tags. */
#include "readers/consoles/run.h"

enum { TAG_LENGTH = sizeof "[ RUN      ] " - 1 };

typedef struct {
    Mark running;           /* the test whose output this is */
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
} TestName;

/* "Suite.Name, where GetParam() = 3 (0 ms)" */
static TestName split_name(const char *start, const char *end)
{
    TestName test = {.name = {start, start + strcspn(start, " ,")}, .duration = NAN};
    Span rest = {test.name.end, end};
    const char *time = span_drop_suffix(&rest, " ms)") ? span_find_last(rest, '(') : NULL;
    gint64 milliseconds = 0;
    if (time && scan_text(&time, "(") && scan_count(&time, &milliseconds))
        test.duration = (double)milliseconds / 1000;
    const char *dot = span_find(test.name, ".");
    if (dot && dot + 1 < test.name.end) {
        test.suite = (Span){start, dot};
        test.name.start = dot + 1;
    }
    return test;
}

static Result *running_test(Run *run)
{
    const Gtest *gtest = run->state;
    return run_marked(run, gtest->running);
}

static void forget_output(Run *run)
{
    run_discard_output(run);
    ((Gtest *)run->state)->has_finding = FALSE;
}

static void leave_test(Run *run)
{
    run_explain(run, running_test(run));
    ((Gtest *)run->state)->running = 0;
    forget_output(run);
}

static void read_start(Run *run, TestName test)
{
    Gtest *gtest = run->state;
    run_continue(run);
    leave_test(run);
    run_start(run, test.suite, test.name);
    gtest->running = result_list_length(&run->results);
    gtest->listing = FALSE;
}

/* One program runs one test at a time, so tests within a test were only its output. */
static void withdraw_enclosed(Run *run, guint position)
{
    Gtest *gtest = run->state;
    if (gtest->programs > 1 || position < gtest->first_of_program)
        return;
    for (guint i = position + 1; i < result_list_length(&run->results); i++)
        result_list_at(&run->results, i)->name = NULL;
    gtest->running = MIN(gtest->running, position + 1);
    gtest->first_of_program = result_list_length(&run->results);
}

static gboolean read_verdict(Run *run, const Line *line, TestName test, ResultStatus status)
{
    Gtest *gtest = run->state;
    gboolean timed = !isnan(test.duration);
    if (!span_length(test.name) || (line->cut && !timed))
        return FALSE;
    if (run->complete && timed)
        run_begin(run);
    Result *result = run_find(run, test.suite, test.name);
    if (gtest->listing && !timed && result)
        return TRUE;
    /* Only a test that has not ended is an error. */
    if (result && result->status == RESULT_ERROR) {
        withdraw_enclosed(run, result_list_position(&run->results, result));
        result->message = NULL;
    } else if (result && gtest->overlapped) {
        gtest->has_ranks = TRUE;
        if (status != RESULT_FAILED || result->status == RESULT_FAILED)
            return TRUE;
    } else if (gtest->running || !span_length(test.suite) || status == RESULT_PASSED) {
        /* --gtest_brief prints verdicts without a start, but no passes. */
        return FALSE;
    } else {
        run->open = run->announced = TRUE;
        result = run_add(run, test.suite, test.name, status);
    }
    result->status = status;
    result->duration = test.duration;
    if (gtest->running && result != running_test(run))
        return TRUE;
    if (status != RESULT_PASSED)
        run_explain(run, result);
    gtest->running = 0;
    forget_output(run);
    return TRUE;
}

/* "[  FAILED  ] Suite: SetUpTestSuite or TearDownTestSuite" */
static gboolean read_suite_failure(Run *run, const char *text)
{
    const char *colon = run->open ? strstr(text, ": SetUpTestSuite or ") : NULL;
    if (colon)
        run_explain(run,
                    run_add(run, (Span){text, colon}, span_of(OUTSIDE_ANY_TEST), RESULT_FAILED));
    return colon != NULL;
}

/* "[  PASSED  ] 7 tests." */
static gboolean read_total(Run *run, const char *at, ResultStatus status)
{
    Gtest *gtest = run->state;
    gint64 count = 0;
    if (!scan_count(&at, &count) || !scan_text(&at, " test"))
        return FALSE;
    if (!gtest->listing)
        return !gtest->running;
    test_counts_add(&run->totals, status, count);
    gtest->says_failure |= status == RESULT_FAILED;
    run->complete = gtest->programs == 0;
    return TRUE;
}

static gboolean read_program_line(Run *run, const char *text)
{
    Gtest *gtest = run->state;
    if (!strstr(text, " test"))
        return FALSE;
    if (strstr(text, "Running ")) {
        run_continue(run);
        leave_test(run);
        gtest->overlapped |= gtest->programs++ > 0;
        gtest->first_of_program = result_list_length(&run->results);
        gtest->listing = FALSE;
    } else if (strstr(text, " ran.") || strstr(text, " run.")) {
        run_continue(run);
        gtest->programs -= gtest->programs > 0;
        gtest->first_of_program = result_list_length(&run->results);
        gtest->listing = TRUE;
    }
    return TRUE;
}

static gboolean read_tagged(Run *run, const Line *line, const char *tag)
{
    Gtest *gtest = run->state;
    if (line->end - tag <= TAG_LENGTH || tag[TAG_LENGTH - 2] != ']')
        return FALSE;
    const char *text = tag + TAG_LENGTH;
    if (text_after(tag, "[       OK ] "))
        return read_verdict(run, line, split_name(text, line->end), RESULT_PASSED);
    if (text_after(tag, "[ RUN      ] ")) {
        TestName test = split_name(text, line->end);
        if (!line->cut && span_length(test.name))
            read_start(run, test);
        return TRUE;
    }
    if (text_after(tag, "[  FAILED  ] "))
        return read_total(run, text, RESULT_FAILED) || read_suite_failure(run, text) ||
               read_verdict(run, line, split_name(text, line->end), RESULT_FAILED);
    if (text_after(tag, "[  SKIPPED ] "))
        return read_total(run, text, RESULT_SKIPPED) ||
               read_verdict(run, line, split_name(text, line->end), RESULT_SKIPPED);
    if (text_after(tag, "[  PASSED  ] "))
        return read_total(run, text, RESULT_PASSED);
    if (text_after(tag, "[ DISABLED ] ") && !gtest->running && !line->cut) {
        TestName test = split_name(text, line->end);
        run_continue(run);
        run_add(run, test.suite, test.name, RESULT_SKIPPED)->message = "Disabled";
        return TRUE;
    }
    if (text_after(tag, "[==========] "))
        return read_program_line(run, text);
    return run->open && text_after(tag, "[----------] ");
}

/* A tag follows whatever a test printed without a line end. */
static gboolean read_any_tag(Run *run, const Line *line)
{
    const Gtest *gtest = run->state;
    if (*line->start == '[' && read_tagged(run, line, line->start))
        return TRUE;
    if (!gtest->running && !gtest->programs && !gtest->has_finding)
        return FALSE;
    for (const char *at = line->start; *at && (at = strstr(at + 1, "[ "));) {
        /* A tag after a blank is more likely quoted, unless it ends the running test. */
        const Result *result = running_test(run);
        gboolean quoted = at[-1] == ' ' || at[-1] == '"';
        if (line->end - at > TAG_LENGTH && at[TAG_LENGTH - 2] == ']' &&
            (!result || (at[2] != 'R' && !quoted) ||
             span_equals(split_name(at + TAG_LENGTH, line->end).name, result->name)))
            return read_tagged(run, line, at);
    }
    return FALSE;
}

/* "t.cc:5: Failure" starts what a test has to say; what it printed before is noise. */
static gboolean read_finding(Run *run, const Line *line)
{
    Gtest *gtest = run->state;
    Span place = line_span(line);
    gboolean skipped = span_drop_suffix(&place, ": Skipped");
    if (!skipped && !span_drop_suffix(&place, ": Failure"))
        return FALSE;
    if (!span_length(place) ||
        (!g_ascii_isdigit(place.end[-1]) && !span_ends_with(place, "unknown file")))
        return FALSE;
    if (run->complete)
        run_end(run);
    if (!gtest->has_finding || (!gtest->programs && !gtest->running && skipped))
        run_discard_output(run);
    if (!skipped)
        run_gather(run, line);
    /* --gtest_brief ends no skipped test, so its reason must not reach the next failure. */
    gtest->has_finding = !skipped;
    return run->open = TRUE;
}

static gboolean read_gtest(Run *run, const Line *line)
{
    const Gtest *gtest = run->state;
    const char *at = line->start;
    gint64 count = 0;
    if (read_any_tag(run, line) || read_finding(run, line))
        return TRUE;
    if (gtest->listing && scan_text(&at, "YOU HAVE ") && scan_count(&at, &count) &&
        scan_text(&at, " DISABLED TEST")) {
        run->totals.skipped += count;
        return TRUE;
    }
    if (gtest->running || gtest->has_finding)
        run_gather(run, line);
    return FALSE;
}

/* The processes' accounts of one test become one result, which fails if any of them does. */
static void merge_ranks(Run *run)
{
    run->totals = (TestCounts){0};
    for (guint i = 0; i < result_list_length(&run->results); i++) {
        Result *result = result_list_at(&run->results, i);
        Result *last = result->name ? result_list_find_same(&run->results, result) : NULL;
        if (!last || last == result)
            continue;
        *last = result->status == RESULT_FAILED ? *result : *last;
        result->name = NULL;
    }
}

static void close_gtest(Run *run)
{
    const Gtest *gtest = run->state;
    if (gtest->says_failure && !run->totals.failed && !result_list_counts(&run->results).failed)
        run_explain(run, run_add(run, span_of(NULL), span_of(OUTSIDE_ANY_TEST), RESULT_FAILED));
    leave_test(run);
    if (gtest->has_ranks)
        merge_ranks(run);
}

const Runner gtest_runner = {"gtest", "[", "e", sizeof(Gtest), read_gtest, close_gtest};
