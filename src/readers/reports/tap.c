/* The Test Anything Protocol, up to version 14. Subtests are indented, and precede their parent. */
#include "base/numbers.h"
#include "base/text.h"
#include "readers/consoles/built_in.h"
#include "readers/lines.h"
#include "readers/message.h"
#include "readers/reports/report.h"

enum { INDENT = 4, DEEPEST_SUBTEST = 16, PREAMBLE_LINES = 20 };

typedef struct {
    gboolean ok;
    gint64 number;
    char *description; /* with its directive */
} Point;

typedef struct {
    guint first_result; /* of the children of the next point at this depth */
    const char *title;  /* of that point, if a comment announced it */
} Depth;

typedef struct {
    Report report;
    Depth depths[DEEPEST_SUBTEST + 1];
    const char *script; /* which `prove -v` names before its output */
    gint64 planned, points;
    gboolean has_plan;

    /* What follows a point may describe it. */
    gssize described; /* the index of its result, or -1 */
    gboolean after_point;
    gsize yaml_indent; /* 0 outside a YAML block */
    GString *details;

    /* The kernel's KUnit and kselftest describe a test before its point. */
    gboolean by_kernel;
    gboolean needs_no_plan; /* KUnit had none for its suites while it indented with tabs */
    GString *preface;
} Tap;

static gboolean parse_point(char *text, Point *point)
{
    point->ok = text[0] == 'o';
    const char *rest = text_after(text, point->ok ? "ok" : "not ok");
    /* The last is how go says that a package passed. */
    if (!rest || (*rest && *rest != ' ') || text_after(rest, "  \t"))
        return FALSE;
    rest = text_skip_blanks(rest);
    gsize digits = strspn(rest, "0123456789");
    gboolean numbered = digits && (!rest[digits] || rest[digits] == ' ');
    point->number = numbered ? g_ascii_strtoll(rest, NULL, 10) : 0;
    rest = text_skip_blanks(rest + (numbered ? digits : 0));
    if (rest[0] == '-' && (!rest[1] || rest[1] == ' '))
        rest = text_skip_blanks(rest + 1);
    point->description = text + (rest - text);
    return TRUE;
}

/* The number of tests, or -1 if the line is no plan. */
static gint64 parse_plan(const char *text)
{
    const char *count = text_after(text, "1..");
    if (!count || !g_ascii_isdigit(*count))
        return -1;
    const char *rest = text_skip_blanks(count + strspn(count, "0123456789"));
    return !*rest || *rest == '#' ? MIN(g_ascii_strtoll(count, NULL, 10), G_MAXINT) : -1;
}

static gboolean is_directive(const char *text, const char *word)
{
    return text && g_ascii_strncasecmp(text, word, strlen(word)) == 0;
}

/* Unescapes the description in place and ends it at its directive, which is returned. */
static const char *split_directive(char *description)
{
    char *out = description;
    const char *directive = NULL;
    for (const char *at = description; *at && !directive; at++) {
        const char *next = *at == '#' ? text_skip_blanks(at + 1) : NULL;
        if (is_directive(next, "skip") || is_directive(next, "todo") ||
            is_directive(next, "time=") || is_directive(next, "exit=") ||
            (next && text_after(next, "TIMEOUT")))
            directive = next;
        else if (*at == '\\' && (at[1] == '#' || at[1] == '\\'))
            *out++ = *++at;
        else
            *out++ = *at;
    }
    *out = '\0';
    g_strchomp(description);
    return directive;
}

/* node-tap writes "# time=12ms", and Bats ends the description with " in 12ms". */
static double take_duration(char *description, const char *directive)
{
    if (is_directive(directive, "time="))
        return duration_parse(directive + strlen("time="), strlen(directive) - strlen("time="));
    char *in = g_str_has_suffix(description, "ms") ? g_strrstr(description, " in ") : NULL;
    if (!in)
        return NAN;
    const char *time = in + strlen(" in ");
    if (!g_ascii_isdigit(*time) || strcmp(time + strspn(time, "0123456789"), "ms") != 0)
        return NAN;
    *in = '\0';
    return duration_parse(time, strlen(time));
}

static void end_details(Tap *tap)
{
    if (tap->details->len) {
        Result *result = report_result(&tap->report, (guint)tap->described);
        report_explain(&tap->report, tap->details->str);
        result->message = report_take_message(&tap->report);
        g_string_truncate(tap->details, 0);
    }
    tap->described = -1;
}

static void add_detail(Tap *tap, const char *line)
{
    if (tap->by_kernel) {
        message_append(tap->preface, line, strlen(line));
        g_string_append_c(tap->preface, '\n');
    }
    if (tap->described < 0)
        return;
    Result *result = report_result(&tap->report, (guint)tap->described);
    const char *milliseconds = text_after(line, "duration_ms: ");
    if (milliseconds) {
        result->duration = number_parse(milliseconds, strlen(milliseconds)) / 1000;
    } else if (result_fails(result->status)) {
        message_append(tap->details, line, strlen(line));
        g_string_append_c(tap->details, '\n');
    }
}

/* Puts the results from index `first` on under `parent`. */
static void adopt_children(Tap *tap, guint first, const char *parent, gboolean may_fail)
{
    const char *old_suite = NULL;
    const char *new_suite = parent;
    for (guint i = first; parent && i < tap->report.set->results->len; i++) {
        Result *child = report_result(&tap->report, i);
        if (child->suite != old_suite) {
            old_suite = child->suite;
            new_suite = old_suite
                            ? document_printf(tap->report.document, "%s > %s", parent, old_suite)
                            : parent;
        }
        child->suite = new_suite;
        if (may_fail && result_fails(child->status))
            child->status = RESULT_XFAIL;
    }
}

static void read_point(Tap *tap, Point *point, gsize depth)
{
    Report *report = &tap->report;
    end_details(tap);
    tap->points += depth == 0;
    const char *directive = split_directive(point->description);
    double duration = take_duration(point->description, directive);
    gboolean skipped = is_directive(directive, "skip");
    gboolean todo = is_directive(directive, "todo");
    ResultStatus status = skipped     ? RESULT_SKIPPED
                          : point->ok ? (todo ? RESULT_XPASS : RESULT_PASSED)
                                      : (todo ? RESULT_XFAIL : RESULT_FAILED);
    if (status == RESULT_FAILED && is_directive(directive, "timeout"))
        status = RESULT_TIMEOUT;
    const char *name = document_text(report->document, point->description, -1);
    if (!name)
        name = document_printf(report->document, "%" G_GINT64_FORMAT,
                               point->number ? point->number : tap->points);

    guint first = tap->depths[depth].first_result;
    adopt_children(tap, first, name, todo);
    if (report_counts_itself(report, first, status)) {
        if (skipped || todo)
            report_explain(report, text_skip_blanks(directive + strcspn(directive, " ")));
        else if (result_fails(status))
            report_explain(report, tap->preface->str);
        tap->described = tap->by_kernel ? -1 : (gssize)report->set->results->len;
        report_add(report, NULL, name, status, duration);
    }
    g_string_truncate(tap->preface, 0);
    if (depth == 0)
        adopt_children(tap, first, tap->script, FALSE);
    for (gsize i = depth; i <= DEEPEST_SUBTEST; i++)
        tap->depths[i] = (Depth){.first_result = report->set->results->len};
}

static void read_comment(Tap *tap, const char *text, gsize depth)
{
    const char *title = text_after(text, "Subtest: ");
    if (title || text_after(text, "Looks like "))
        end_details(tap);
    /* KUnit puts a suite's title at the depth of its cases. */
    if (title)
        tap->depths[depth - (tap->by_kernel && depth)].title =
            document_text(tap->report.document, title, -1);
    else
        add_detail(tap, text);
}

/* "t/parse.t .. ", padded with more dots. */
static void read_script_name(Tap *tap, const char *text)
{
    const char *dots = strstr(text, " ..");
    if (dots && dots == strchr(text, ' ') && !dots[strspn(dots, " .")])
        tap->script = document_text(tap->report.document, text, dots - text);
}

static void read_top_line(Tap *tap, const char *text)
{
    gint64 plan = parse_plan(text);
    end_details(tap);
    if (plan >= 0) {
        tap->has_plan = TRUE;
        tap->planned += plan;
    } else if (text_after(text, "Bail out!")) {
        report_explain(&tap->report, text);
        report_add(&tap->report, tap->script, OUTSIDE_ANY_TEST, RESULT_ERROR, NAN);
    } else {
        read_script_name(tap, text);
    }
}

/* Returns whether the line belongs to the YAML block under a point. */
static gboolean read_yaml(Tap *tap, const char *line, gsize indent)
{
    const char *text = line + indent;
    if (!tap->yaml_indent) {
        tap->yaml_indent = tap->after_point && strcmp(text, "---") == 0 ? indent : 0;
        return tap->yaml_indent > 0;
    }
    if (*text && indent <= tap->yaml_indent && (indent < tap->yaml_indent || !strcmp(text, "...")))
        tap->yaml_indent = 0;
    else if (*text)
        add_detail(tap, line + tap->yaml_indent);
    return tap->yaml_indent > 0;
}

/* Returns whether the line may be another program's. */
static gboolean read_line(Tap *tap, char *line, gboolean unterminated)
{
    gsize indent = strspn(g_strchomp(line), " ");
    if (read_yaml(tap, line, indent))
        return FALSE;
    tap->needs_no_plan |= text_after(line, "\t# Subtest: ") != NULL;
    tap->by_kernel |= tap->needs_no_plan || text_after(line, "KTAP version ") ||
                      text_after(line, "# selftests: ");
    gsize tabs = tap->by_kernel ? strspn(line, "\t") : 0;
    char *text = line + indent + tabs;
    gsize depth = MIN(indent / INDENT + tabs, DEEPEST_SUBTEST);
    Point point;
    /* A bare "ok" is prove's verdict on a script. */
    tap->after_point = indent % INDENT == 0 && parse_point(text, &point) &&
                       !(tap->script && strcmp(text, "ok") == 0);
    if (tap->after_point) {
        /* A line that is cut has lost part of its name, or its directive. */
        if (!unterminated || (depth == 0 && tap->points + 1 == tap->planned))
            read_point(tap, &point, depth);
    } else if (*text == '#') {
        read_comment(tap, text_skip_blanks(text + 1), depth);
    } else if (text == line && *text) {
        read_top_line(tap, text);
    } else if (tap->by_kernel && parse_plan(text) < 0 && !text_after(text, "KTAP version ")) {
        add_detail(tap, text);
    }
    return !tap->after_point && !(tap->by_kernel && (text != line || *text == '#'));
}

/* A harness fails a script that breaks its plan, although every test that it ran is ok. */
static void check_plan(Tap *tap, const Input *input)
{
    Report *report = &tap->report;
    if (tap->has_plan ? tap->planned == tap->points
                      : tap->needs_no_plan && tap->points && !tap->depths[0].title)
        return;
    report->set->incomplete = TRUE;
    if (!input->cut_short)
        report->job->status = STATUS_FAILURE;
    if (tap->has_plan)
        document_warn(report->document,
                      "the plan has %" G_GINT64_FORMAT " tests, but %" G_GINT64_FORMAT " ran",
                      tap->planned, tap->points);
    else
        document_warn(report->document, "the plan is missing, so the tests may be cut short");
}

static gboolean recognise_tap(Input *input)
{
    g_auto(Lines) lines;
    lines_init(&lines, input->text, input->length);
    Point point;
    for (int others = 0; others < PREAMBLE_LINES && lines_next(&lines);) {
        if (text_after(lines.text, "TAP version 1") || parse_plan(lines.text) >= 0 ||
            (parse_point(lines.text, &point) && point.number == 1))
            return TRUE;
        others += !strchr("# ", lines.text[0]) && !parse_point(lines.text, &point);
        if (lines.raw - input->text > 64 * 1024)
            break;
    }
    return FALSE;
}

static gboolean read_tap(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GString) preface = g_string_new(NULL);
    Tap tap = {.described = -1, .details = details, .preface = preface};
    report_init(&tap.report, document, "tap");
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    /* A log that opens with TAP may go on to other runners, whose failures must not be lost. */
    g_autoptr(Consoles) others =
        consoles_for_log(document, document->records->pdata[0], input->formats);
    while (lines_next(&lines))
        if (read_line(&tap, lines.text, lines.unterminated) && !lines.unterminated)
            consoles_line(others, lines.text, strlen(lines.text), NULL);
    consoles_finish(others);
    end_details(&tap);
    for (gsize depth = DEEPEST_SUBTEST; depth-- > 0;)
        adopt_children(&tap, tap.depths[depth].first_result, tap.depths[depth].title, FALSE);
    check_plan(&tap, input);
    report_finish(&tap.report, input, TRUE);
    return TRUE;
}

const Reader tap_reader = {"tap", recognise_tap, read_tap, TRUE};
