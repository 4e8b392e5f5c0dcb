/* Catch2's console reporter, which counts test cases and names those that have something to report.
 */
#include "readers/consoles/console.h"

enum { NARROWEST_RULE = 60 };

/* A case's heading is a rule of dashes, its name and sections, dashes, its place, and dots. */
typedef enum { OUTSIDE, IN_NAME, IN_SECTIONS, IN_PLACE } Heading;

typedef struct {
    const char *suite;
    Heading heading;
    gsize width;
    gsize last_length; /* of the heading's last line, which tells whether the next continues it */
    guint place_lines;
    GString *path;     /* "case/section" */
    gsize name_length; /* of the case within `path` */
    const char *last_case;
    GArray *assertions; /* gint64: how many failed, at the positions of the results */
    gboolean in_case;
    gboolean gathering;
    gint64 tolerated_cases, tolerated_assertions;
    ResultList timed; /* cases and sections alike; not set up without --durations */
} Catch2;

static void add_heading_line(Catch2 *catch2, const Line *line)
{
    gboolean continues = catch2->last_length + 1 + strcspn(line->start, " ") > catch2->width ||
                         (catch2->path->len && !line_indent(line));
    if (catch2->path->len && !continues)
        catch2->heading = IN_SECTIONS;
    if (catch2->path->len)
        g_string_append_c(catch2->path, continues ? ' ' : '/');
    g_string_append_len(catch2->path, line->start, line->end - line->start);
    if (catch2->heading == IN_NAME)
        catch2->name_length = catch2->path->len;
    catch2->last_length = (gsize)(line->end - line->text);
}

static void end_case(Console *console)
{
    Catch2 *catch2 = console->state;
    Result *result = catch2->in_case ? result_list_last(&console->results) : NULL;
    console_explain(console, result && result->status != RESULT_PASSED ? result : NULL);
    catch2->in_case = catch2->gathering = FALSE;
}

/* A case has a heading for each section that reports. */
static void begin_section(Console *console)
{
    Catch2 *catch2 = console->state;
    Span name = (Span){catch2->path->str, catch2->name_length};
    catch2->gathering = FALSE;
    if (catch2->in_case && span_equals(name, catch2->last_case))
        return;
    end_case(console);
    console->announced = catch2->in_case = TRUE;
    catch2->last_case = console_add(console, span_of(catch2->suite), name, RESULT_PASSED)->name;
    g_array_set_size(catch2->assertions, result_list_length(&console->results));
}

/* Returns whether the line may be part of a heading. */
static gboolean read_heading(Console *console, const Line *line)
{
    enum { LONGEST_PATH = 4096, MOST_PLACE_LINES = 4 };
    Catch2 *catch2 = console->state;
    gsize dashes = line_rule(line, '-');
    if (catch2->heading == IN_PLACE && line_rule(line, '.') == catch2->width) {
        catch2->heading = OUTSIDE;
        begin_section(console);
    } else if (dashes >= NARROWEST_RULE &&
               (catch2->heading == OUTSIDE || catch2->heading == IN_PLACE || !catch2->path->len ||
                dashes != catch2->width)) {
        if (console->complete)
            console_end(console);
        if (!catch2->path) {
            catch2->path = g_string_new(NULL);
            catch2->assertions = g_array_new(FALSE, TRUE, sizeof(gint64));
        }
        g_string_truncate(catch2->path, 0);
        catch2->heading = IN_NAME;
        catch2->width = dashes;
        catch2->last_length = catch2->place_lines = 0;
        console->open = TRUE;
    } else if (catch2->heading == OUTSIDE) {
        return FALSE;
    } else if (line_is_blank(line) || catch2->path->len > LONGEST_PATH ||
               catch2->place_lines > MOST_PLACE_LINES) {
        catch2->heading = OUTSIDE;
    } else if (catch2->heading == IN_PLACE) {
        catch2->place_lines++;
    } else if (dashes == catch2->width) {
        catch2->heading = IN_PLACE;
    } else {
        add_heading_line(catch2, line);
    }
    return TRUE;
}

/* "t.cpp:3: FAILED:". As in Catch2's JUnit, a failure is named after its section. */
static void read_report(Console *console, const Line *line)
{
    Catch2 *catch2 = console->state;
    Result *result = result_list_last(&console->results);
    Span text = line_span(line);
    if (!line_indent(line) && span_ends_with(text, "FAILED:")) {
        if (result->status != RESULT_FAILED) {
            console_discard_output(console);
            result->name = document_text(console->document, catch2->path->str, -1);
        }
        result->status = RESULT_FAILED;
        g_array_index(catch2->assertions, gint64, result_list_length(&console->results) - 1)++;
        catch2->gathering = TRUE;
    } else if (!line_indent(line) && span_ends_with(text, "SKIPPED:")) {
        catch2->gathering = result->status != RESULT_FAILED;
        result->status = catch2->gathering ? RESULT_SKIPPED : result->status;
        return;
    } else if (span_ends_with(text, "PASSED:") || line_rule(line, '=')) {
        catch2->gathering = FALSE;
    }
    if (catch2->gathering && result->status == RESULT_FAILED)
        console_gather(console, line);
    else if (catch2->gathering && line_indent(line))
        output_add(console->output, text);
}

/* " 5 | 1 passed | 2 failed | 1 skipped | 1 failed as expected" */
static gboolean scan_columns(const char *at, TestCounts *counts, gint64 *tolerated)
{
    gint64 count = 0;
    if (!scan_count(&at, &count) || !strchr(at, '|'))
        return FALSE;
    while ((at = strchr(at, '|')) && scan_text(&at, "|")) {
        if (!scan_count(&at, &count))
            continue;
        if (scan_text(&at, " failed as expected"))
            *tolerated = count;
        else if (scan_text(&at, " failed"))
            counts->failed = count;
        else if (scan_text(&at, " passed"))
            counts->passed = count;
        else if (scan_text(&at, " skipped"))
            counts->skipped = count;
    }
    counts->skipped += *tolerated;
    return TRUE;
}

static gboolean read_totals(Console *console, const Line *line)
{
    Catch2 *catch2 = console->state;
    const char *at = line->start;
    TestCounts totals = {0};
    gint64 tolerated = 0;
    if (console->complete && scan_text(&at, "assertions:")) {
        scan_columns(at, &totals, &catch2->tolerated_assertions);
        console_end(console);
        return TRUE;
    }
    if (scan_text(&at, "All tests passed (")) {
        at = strstr(at, " in ");
        if (!at || !scan_text(&at, " in ") || !scan_count(&at, &totals.passed) ||
            !scan_text(&at, " test case"))
            return FALSE;
    } else if (line->cut || !scan_text(&at, "test cases:") ||
               !scan_columns(at, &totals, &tolerated)) {
        return FALSE;
    }
    end_case(console);
    console_continue(console);
    console->totals = totals;
    catch2->tolerated_cases = tolerated;
    catch2->heading = OUTSIDE;
    return console->complete = TRUE;
}

/* "tests is a Catch2 v3.16.0 host application." */
static gboolean read_banner(Console *console, const Line *line)
{
    Catch2 *catch2 = console->state;
    if (text_after(line->start, "Randomness seeded to: ")) {
        if (!catch2->suite || catch2->last_case || console->complete)
            console_begin(console);
        return TRUE;
    }
    const char *end = span_ends_with(line_span(line), " host application.")
                          ? strstr(line->start, " is a Catch")
                          : NULL;
    if (!end)
        return FALSE;
    if (catch2->suite || console->complete)
        console_end(console);
    console_continue(console);
    catch2->suite =
        document_printf(console->document, "%.*s.global", (int)(end - line->start), line->start);
    return TRUE;
}

/* "0.003 s: NAME" */
static gboolean read_duration(Console *console, const Line *line)
{
    Catch2 *catch2 = console->state;
    const char *at = line->text;
    double seconds = NAN;
    if (!console->announced || line->cut || !g_ascii_isdigit(*at) || !scan_decimal(&at, &seconds) ||
        !scan_text(&at, " s: ") || at >= line->end)
        return FALSE;
    if (!catch2->timed.items)
        result_list_init(&catch2->timed);
    result_list_add(
        &catch2->timed,
        (Result){.name = console_text(console, span_between(at, line->end)), .duration = seconds});
    return TRUE;
}

static gboolean read_catch2(Console *console, const Line *line)
{
    const Catch2 *catch2 = console->state;
    if (read_totals(console, line) || read_banner(console, line) || read_duration(console, line))
        return TRUE;
    gboolean in_heading = read_heading(console, line);
    if (!in_heading && catch2->in_case)
        read_report(console, line);
    if (!in_heading && !console->announced)
        console_end(console);
    return catch2->in_case;
}

/* A case that may fail prints FAILED like any other, and only the totals count such cases and their
 * assertions. Where that leaves a choice, the cases in doubt stay unnamed. */
static void find_tolerated(Console *console)
{
    const Catch2 *catch2 = console->state;
    gint64 most = catch2->tolerated_assertions - catch2->tolerated_cases + 1;
    gint64 least = catch2->tolerated_cases == 1 ? most : 1;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        gint64 failed = g_array_index(catch2->assertions, gint64, i);
        if (failed && (!console->totals.failed || most < 1 || (failed >= least && failed <= most)))
            g_ptr_array_add(candidates, result_list_at(&console->results, i));
    }
    for (guint i = 0; i < candidates->len; i++) {
        Result *result = candidates->pdata[i];
        result->status = RESULT_XFAIL;
        result->name = candidates->len <= catch2->tolerated_cases ? result->name : NULL;
    }
}

/* The timed names are the cases if there are no sections among them. The program's name is printed
 * only with a failure, so it is left out for a case to keep its identity when it passes. */
static void name_timed_cases(Console *console)
{
    Catch2 *catch2 = console->state;
    TestCounts named = result_list_counts(&console->results);
    if (result_list_length(&catch2->timed) != test_counts_total(console->totals) ||
        named.failed != console->totals.failed || named.skipped != console->totals.skipped)
        return;
    for (guint i = 0; i < result_list_length(&console->results); i++)
        result_list_at(&console->results, i)->suite = NULL;
    for (guint i = 0; i < result_list_length(&catch2->timed); i++) {
        const Result *timed = result_list_at(&catch2->timed, i);
        Result *result = result_list_find_same(&console->results, timed);
        (result ? result : result_list_add(&console->results, *timed))->duration = timed->duration;
    }
}

static void close_catch2(Console *console)
{
    Catch2 *catch2 = console->state;
    Result *last = catch2->in_case ? result_list_last(&console->results) : NULL;
    if (last && last->status == RESULT_PASSED)
        last->name = NULL; /* it may have been about to fail */
    end_case(console);
    if (catch2->tolerated_cases)
        find_tolerated(console);
    if (catch2->timed.items)
        name_timed_cases(console);
    result_list_clear(&catch2->timed);
    if (catch2->path) {
        g_string_free(catch2->path, TRUE);
        g_array_unref(catch2->assertions);
    }
}

const Runner catch2_runner = {"catch2", "-ARt", ".", sizeof(Catch2), read_catch2, close_catch2};
