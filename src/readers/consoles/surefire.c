/* Maven's Surefire and Failsafe, which name the methods that fail and count the rest. */
#include "readers/consoles/run.h"
#include "readers/identity.h"

typedef enum { NO_LIST, FAILURES, ERRORS, FLAKES, CRASHED } List;

/* An invocation is a module, or several that are built at once. */
typedef struct {
    guint modules;      /* that have begun and have no totals yet */
    TestCounts classes; /* since the last module's totals */
    const char *class;  /* the last that ended */
    Mark running;       /* the last class that started */
    Mark explained;     /* the method whose trace, or list of runs, this is */
    gboolean names_methods;
    gboolean in_results;
    List list;
    gboolean crashed;
    gboolean has_levels; /* so Maven's own last line is to come */
} Surefire;

typedef struct {
    Span class, name;
} Method;

/* Passes over "[INFO] ", and a time or thread's name before it. */
static const char *after_level(const Line *line)
{
    enum { LONGEST_PREFIX = 64 };
    const char *limit = line->start + MIN(span_length(line_span(line)), LONGEST_PREFIX);
    for (const char *at = line->start; (at = memchr(at, '[', (gsize)(limit - at))); at++)
        if (scan_text(&at, "[INFO]") || scan_text(&at, "[ERROR]") || scan_text(&at, "[WARNING]") ||
            scan_text(&at, "[WARN]"))
            return at < line->end ? at + 1 : at;
    return line->text;
}

static gboolean is_class(Span text)
{
    const char *dot = span_find_last(text, '.');
    const char *simple = dot ? dot + 1 : text.start;
    return simple < text.end && g_ascii_isupper(*simple) && !span_find(text, " ") &&
           !span_find(text, "/");
}

/* "method(CLASS)", "CLASS.method(String)[1]", "method" or, for a failure outside them, "CLASS" */
static Method split_method(const Surefire *surefire, Span text)
{
    Method method = {span_of(surefire->class), text};
    const char *open = span_ends_with(text, ")") ? span_find_last(text, '(') : NULL;
    Span inside = open ? (Span){open + 1, text.end - 1} : span_of(NULL);
    gboolean class_follows =
        open && open > text.start &&
        (span_equals(inside, surefire->class) || (is_class(inside) && span_find(inside, ".")));
    if (class_follows)
        method = (Method){inside, {text.start, open}};
    Span path = {text.start, MIN(method.name.end, text.start + strcspn(text.start, "([{ "))};
    const char *dot = span_find_last(path, '.');
    if (path.end == method.name.end &&
        (span_equals(path, surefire->class) ||
         (is_class(path) && dot && !is_class((Span){path.start, dot}))))
        return (Method){path, span_of(OUTSIDE_ANY_TEST)};
    if (dot && dot + 1 < method.name.end && is_class((Span){path.start, dot}))
        method = (Method){{path.start, dot}, {dot + 1, method.name.end}};
    return method;
}

static void end_trace(Run *run)
{
    Surefire *surefire = run->state;
    run_explain(run, run_marked(run, surefire->explained));
    surefire->explained = 0;
}

/* "Tests run: 2, Failures: 0, Errors: 2, Skipped: 0" */
static gboolean scan_counts(const char **at, TestCounts *counts)
{
    gint64 total = 0;
    gint64 errors = 0;
    if (!scan_text(at, "Tests run:") || !scan_count(at, &total) || !scan_text(at, ", Failures:") ||
        !scan_count(at, &counts->failed) || !scan_text(at, ", Errors:") ||
        !scan_count(at, &errors) || !scan_text(at, ", Skipped:") ||
        !scan_count(at, &counts->skipped))
        return FALSE;
    counts->failed += errors;
    counts->passed = MAX(0, total - counts->failed - counts->skipped);
    return TRUE;
}

static void end_class(Run *run, const char *rest, const Line *line)
{
    Surefire *surefire = run->state;
    const char *in = strstr(rest, "- in ");
    Result *started = run_marked(run, surefire->running);
    if (in && !line->cut) {
        Span class = span_trimmed(in + strlen("- in "), line->end);
        started = run_find(run, class, span_of(OUTSIDE_ANY_TEST));
        surefire->class = started ? started->suite : run_text(run, class);
    } else {
        surefire->class = started ? started->suite : NULL;
    }
    if (started && result_is_unfinished(started))
        started->name = NULL;
}

static gboolean read_counts(Run *run, const char *at, const Line *line)
{
    Surefire *surefire = run->state;
    TestCounts counts = {0};
    if (!scan_counts(&at, &counts))
        return FALSE;
    gboolean of_module = at == line->end || text_after(at, ", Flakes");
    if (of_module ? line->cut && surefire->list == NO_LIST : !strstr(at, "Time elapsed"))
        return TRUE;
    end_trace(run);
    run_continue(run);
    surefire->list = NO_LIST;
    surefire->in_results = FALSE;
    if (!of_module) {
        test_counts_sum(&surefire->classes, counts);
        end_class(run, at, line);
        return TRUE;
    }
    test_counts_sum(&run->totals, counts);
    surefire->classes = (TestCounts){0};
    surefire->modules -= surefire->modules > 0;
    run->complete = surefire->modules == 0;
    run->more_follows = surefire->has_levels;
    return TRUE;
}

/* "METHOD  Time elapsed: 0.005 s  <<< ERROR!". Reruns repeat the line. */
static gboolean read_method(Run *run, Span text)
{
    Surefire *surefire = run->state;
    const char *at = strstr(text.start, " Time elapsed: ");
    if (!at || at == text.start)
        return FALSE;
    Span title = span_trimmed(text.start, at);
    span_drop_suffix(&title, " --");
    double duration = NAN;
    at += strlen(" Time elapsed: ");
    ResultStatus status = span_ends_with(text, "<<< FAILURE!")   ? RESULT_FAILED
                          : span_ends_with(text, "<<< ERROR!")   ? RESULT_ERROR
                          : span_ends_with(text, "<<< SKIPPED!") ? RESULT_SKIPPED
                                                                 : RESULT_PASSED;
    if (!span_length(title) || !scan_decimal(&at, &duration) ||
        (status == RESULT_PASSED && !span_ends_with(text, " s") && !span_ends_with(text, " sec")))
        return FALSE;
    end_trace(run);
    Method method = split_method(surefire, title);
    Result *result = run_find_or_start(run, method.class, method.name);
    if (status != RESULT_PASSED || result_is_unfinished(result))
        result_settle(result, status);
    result->duration = duration;
    surefire->names_methods = TRUE;
    if (status != RESULT_PASSED)
        surefire->explained = run_mark(run, result);
    return TRUE;
}

static gboolean read_list_heading(Run *run, Span *text)
{
    static const struct {
        const char *heading;
        List list;
    } headings[] = {{"Failures:", FAILURES},    {"Failed tests:", FAILURES},
                    {"Errors:", ERRORS},        {"Tests in error:", ERRORS},
                    {"Flakes:", FLAKES},        {"Flaked tests:", FLAKES},
                    {"Crashed tests:", CRASHED}};
    Surefire *surefire = run->state;
    for (gsize i = 0; i < G_N_ELEMENTS(headings); i++) {
        if ((!run->complete || headings[i].list == CRASHED) &&
            scan_text(&text->start, headings[i].heading)) {
            end_trace(run);
            surefire->list = headings[i].list;
            *text = span_trimmed(text->start, text->end);
            return TRUE;
        }
    }
    return FALSE;
}

/* "  Run 2: PASS", under the name of a method that was run again */
static gboolean read_rerun(Run *run, const char *at)
{
    const Surefire *surefire = run->state;
    gint64 number = 0;
    if (!scan_text(&at, "Run ") || !scan_count(&at, &number) || !scan_text(&at, ": "))
        return FALSE;
    if (surefire->explained && number > 0) {
        Result *result = run_marked(run, surefire->explained);
        gboolean failed = !text_after(at, "PASS");
        if (surefire->list == FLAKES)
            result->retries += failed;
        else
            result->retries = (guint)number - 1;
    }
    return TRUE;
}

/* "CLASS.method" above its runs, or "  Class.method:93 message" */
static void read_listed(Run *run, Span text)
{
    Surefire *surefire = run->state;
    if (surefire->list == CRASHED) {
        surefire->list = is_class(text) ? CRASHED : NO_LIST;
        if (is_class(text) && !run_find(run, text, span_of(OUTSIDE_ANY_TEST)))
            run_start(run, text, span_of(OUTSIDE_ANY_TEST));
        return;
    }
    if (read_rerun(run, text.start))
        return;
    Method method = split_method(surefire, text);
    Result *result = run_find(run, method.class, method.name);
    if (!result && !surefire->names_methods) {
        Span title = {text.start, text.start + strcspn(text.start, ": >")};
        method = split_method(surefire, title);
        if (method.name.start == title.start && method.name.end == title.end)
            return;
        result = run_find_or_start(run, method.class, method.name);
        result_settle(result, surefire->list == ERRORS ? RESULT_ERROR : RESULT_FAILED);
        result->message =
            run_text(run, span_trimmed(title.end + strcspn(title.end, " "), text.end));
    }
    if (!result)
        return;
    surefire->explained = run_mark(run, result);
    if (surefire->list == FLAKES)
        result_settle(result, RESULT_PASSED);
}

static gboolean read_progress(Run *run, Span text, const Line *line)
{
    Surefire *surefire = run->state;
    gboolean has_level = text.start > line->start;
    Span class = text;
    if (has_level == surefire->has_levels && scan_text(&class.start, "Running ") &&
        class.start < class.end && is_class(class) && !line->cut) {
        end_trace(run);
        run_start(run, class, span_of(OUTSIDE_ANY_TEST));
        surefire->running = result_list_length(&run->results);
        return TRUE;
    }
    if (!line->cut && read_method(run, text))
        return TRUE;
    /* A trace ends at a blank line after its frames, or at Maven's next line. */
    if (surefire->explained && (has_level || (line_is_blank(line) && run->output->len &&
                                              g_str_has_suffix(run->output->str, ")\n"))))
        end_trace(run);
    if (surefire->explained)
        run_gather(run, line);
    return surefire->explained > 0;
}

static gboolean read_surefire(Run *run, const Line *line)
{
    Surefire *surefire = run->state;
    const char *start = after_level(line);
    Span text = span_trimmed(start, line->end);
    if (span_equals(text, "T E S T S")) {
        run_continue(run);
        surefire->modules++;
        surefire->has_levels = start != line->text;
        return TRUE;
    }
    if (read_counts(run, text.start, line))
        return TRUE;
    if (!run->open)
        return FALSE;
    if (text_after(text.start, "BUILD SUCCESS")) {
        run->more_follows = FALSE;
        return TRUE;
    }
    surefire->crashed |= run->complete && strstr(start, "The forked VM terminated");
    surefire->in_results |= span_equals(text, "Results:") || span_equals(text, "Results :");
    gboolean may_head = surefire->in_results || (start != line->text && span_ends_with(text, ":"));
    if ((may_head && read_list_heading(run, &text)) || surefire->list != NO_LIST) {
        if (span_length(text) && !line->cut)
            read_listed(run, text);
        return TRUE;
    }
    return !run->complete && read_progress(run, text, line);
}

static void close_surefire(Run *run)
{
    const Surefire *surefire = run->state;
    end_trace(run);
    test_counts_sum(&run->totals, surefire->classes);
    /* If the module ended well, "Running X" with no end was a test's own output. */
    for (guint i = 0; run->complete && !surefire->crashed && i < result_list_length(&run->results);
         i++)
        if (result_is_unfinished(result_list_at(&run->results, i)))
            result_list_at(&run->results, i)->name = NULL;
}

const Runner surefire_runner = {"surefire",       "T[",          "S",
                                sizeof(Surefire), read_surefire, close_surefire};
