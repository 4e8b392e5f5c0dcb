/* go test. Every test counts, parents too. */
#include "readers/consoles/console.h"

enum { INDENT = 4 };

static const ResultWord verdicts[] = {
    {"PASS", RESULT_PASSED}, {"FAIL", RESULT_FAILED}, {"SKIP", RESULT_SKIPPED}, {NULL}};

/* An invocation is one package, whose name comes after its tests. */
typedef struct {
    GPtrArray *outputs;     /* GString or NULL, at the positions of the results */
    ResultMark speaking;    /* the test whose output this is */
    gboolean after_verdict; /* so only indented lines and a panic are still its own */
    gsize indent;           /* of what the test logs */
    gboolean verbose;
    gboolean panicked, timed_out;
    gboolean failed, passed; /* the package as a whole */
    gboolean compiling;      /* the package's output is the compiler's */
    const char *package;
} GoConsole;

static void free_output(gpointer output)
{
    if (output)
        g_string_free(output, TRUE);
}

static GString *output_at(const GoConsole *go, guint position)
{
    return go->outputs && position < go->outputs->len ? go->outputs->pdata[position] : NULL;
}

static void add_output(Console *console, Span text)
{
    GoConsole *go = console->state;
    if (!go->outputs)
        go->outputs = g_ptr_array_new_with_free_func(free_output);
    if (go->outputs->len < go->speaking)
        g_ptr_array_set_size(go->outputs, (gint)go->speaking);
    if (!output_at(go, go->speaking - 1))
        go->outputs->pdata[go->speaking - 1] = g_string_new(NULL);
    output_add(output_at(go, go->speaking - 1), text);
}

static void listen_to(Console *console, const Result *result, gboolean after_verdict)
{
    GoConsole *go = console->state;
    go->speaking = console_mark(console, result);
    go->after_verdict = after_verdict;
    go->indent = INDENT;
    /* Nothing follows a real panic. */
    go->panicked = go->timed_out = FALSE;
}

/* Go's lines follow whatever a test printed without a line end, but seldom a blank or a quote. */
static const char *find_unquoted(const char *text, const char *start)
{
    const char *found = *text ? strstr(text + 1, start) : NULL;
    return found && !strchr(" \"'`", found[-1]) ? found : NULL;
}

/* "=== RUN   NAME", and the lines that say whose output follows */
static gboolean read_event(Console *console, const Line *line)
{
    GoConsole *go = console->state;
    const char *at = line->start;
    if (go->verbose && line_indent(line) >= INDENT)
        return FALSE;
    if (!scan_text(&at, "=== ")) {
        at = go->verbose && *at != '-' ? find_unquoted(at, "=== RUN   ") : NULL;
        if (!at || !scan_text(&at, "=== "))
            return FALSE;
    }
    gboolean starts = scan_text(&at, "RUN ");
    if (!starts && !(console->open &&
                     (scan_text(&at, "CONT") || scan_text(&at, "NAME") || scan_text(&at, "PAUSE"))))
        return FALSE;
    Span name = span_trimmed(at, line->end);
    if (line->cut || (starts && !name.length))
        return TRUE;
    if (starts) {
        console_continue(console);
        go->verbose = TRUE;
    }
    listen_to(console, (starts ? console_start : console_find)(console, span_of(NULL), name),
              FALSE);
    return TRUE;
}

/* Whether a verdict with no start is real, and not the output of a test. */
static gboolean is_credible(Console *console, const Line *line, Span name)
{
    const GoConsole *go = console->state;
    if (!console->announced || console->complete)
        return TRUE;
    if (go->speaking && !go->after_verdict && !text_after(name.text, "Benchmark"))
        return FALSE;
    const char *slash = span_find(name, "/");
    return !line_indent(line) ||
           (slash && console_find(console, span_of(NULL), span_between(name.text, slash)));
}

/* "--- PASS: NAME (0.00s)" */
static gboolean read_verdict(Console *console, const Line *line)
{
    GoConsole *go = console->state;
    const char *at = line->start;
    if (!scan_text(&at, "--- ")) {
        if (!span_ends_with(line_span(line), "s)"))
            return FALSE;
        at = go->verbose ? strstr(at, "--- ") : find_unquoted(at, "--- FAIL: Test");
        if (!at || !scan_text(&at, "--- "))
            return FALSE;
    }
    if (line->end - at < 7 || at[4] != ':')
        return FALSE;
    const ResultWord *verdict = result_word_find(verdicts, span_between(at, at + 4));
    at += 5;
    Span name = scan_word(&at);
    double duration = NAN;
    if (!verdict || !(scan_text(&at, " (") ? scan_decimal(&at, &duration) && line->end[-1] == ')'
                                           : !line->cut && (text_after(name.text, "Benchmark") ||
                                                            text_after(name.text, "Test"))))
        return FALSE;

    Result *result = console->complete ? NULL : console_find(console, span_of(NULL), name);
    if (!result || !(result_is_unfinished(result) || (go->verbose && verdict->word[0] == 'F'))) {
        if (!is_credible(console, line, name))
            return FALSE;
        console_continue(console);
        result = console_add(console, span_of(NULL), name, verdict->status);
    }
    result_settle(result, verdict->status);
    result->duration = duration;
    listen_to(console, result, TRUE);
    go->indent += line_indent(line);
    if (verdict->status == RESULT_PASSED && output_at(go, go->speaking - 1))
        g_clear_pointer(&go->outputs->pdata[go->speaking - 1], free_output);
    return TRUE;
}

/* "ok  \tPKG\t0.010s", "ok  \tPKG\t(cached)", "FAIL\tPKG [build failed]" */
static gboolean read_package(Console *console, const Line *line)
{
    GoConsole *go = console->state;
    const char *at = line->start;
    gboolean failed = scan_text(&at, "FAIL");
    if ((!failed && !scan_text(&at, "ok ")) || (*at != ' ' && *at != '\t') ||
        (console->announced && line_indent(line) > 1))
        return FALSE;
    gboolean has_tab = strchr(at, '\t') != NULL;
    Span package = scan_word(&at);
    /* Many tools print such words, but not the tabs, which only a copy from a page has lost. */
    if (!console->announced && !has_tab && (line_indent(line) || !span_find(package, "/")))
        return FALSE;
    double seconds = NAN;
    at = text_skip_blanks(at);
    gboolean unbuilt = text_after(at, "[build failed]") || text_after(at, "[setup failed]");
    if (!unbuilt && !text_after(at, "(cached)") &&
        !(scan_decimal(&at, &seconds) && scan_text(&at, "s") && (!*at || g_ascii_isspace(*at))))
        return FALSE;
    if (!unbuilt && go->compiling && !failed && !console->announced) {
        /* The compiler's errors come ahead of the packages that are reported before theirs. */
        return console->complete = TRUE;
    }
    if (go->failed && !failed)
        console_end(console);
    if (unbuilt && !console->output->len)
        output_add(console->output, span_of(at[1] == 'b' ? "build failed" : "setup failed"));
    go->package = console_text(console, package);
    go->failed = failed;
    go->passed &= !failed;
    /* Nothing says that this package was the last. */
    console->open = console->complete = console->more_follows = TRUE;
    console_end(console);
    return TRUE;
}

static gboolean starts_panic(const Console *console, const Line *line)
{
    /* Compilers have fatal errors too. */
    return text_after(line->text, "panic: ") ||
           (console->announced && text_after(line->text, "fatal error: "));
}

/* "\t\tTestHang (10m0s)", under "running tests:" */
static void read_timed_out_test(Console *console, const Line *line)
{
    const char *at = line->start;
    Span name = scan_word(&at);
    if (text_after(name.text, "Test") && line_indent(line) && text_after(at, " (") &&
        span_ends_with(line_span(line), "s)"))
        console_find_or_start(console, span_of(NULL), name);
}

static void read_output(Console *console, const Line *line)
{
    GoConsole *go = console->state;
    const Result *speaker = console_marked(console, go->speaking);
    /* An example's "got:" and "want:" are not indented. */
    gboolean indented = line_indent(line) || (speaker && text_after(speaker->name, "Example"));
    if (!go->panicked && starts_panic(console, line)) {
        go->panicked = console->open = TRUE;
        go->timed_out = text_after(line->text, "panic: test timed out") != NULL;
        console_discard_output(console);
    }
    if (go->timed_out)
        read_timed_out_test(console, line);
    if (go->panicked || !go->speaking || (go->after_verdict && !indented)) {
        /* Every unfinished test gets a panic's text, of which the other goroutines say little. */
        if (!text_after(line->text, "exit status ") &&
            !(go->panicked && console->output->len > MESSAGE_LIMIT / 2))
            console_gather(console, line);
    } else if (!go->after_verdict ||
               console_marked(console, go->speaking)->status != RESULT_PASSED) {
        add_output(console, line_dedented(line, go->indent));
    }
}

/* "# PKG" or "# PKG [PKG.test]" stands above the compiler's errors. */
static gboolean is_package_heading(const Line *line)
{
    const char *at = line->text;
    return scan_text(&at, "# ") && scan_word(&at).length &&
           (at == line->end || span_ends_with(line_span(line), ".test]"));
}

static gboolean read_go(Console *console, const Line *line)
{
    GoConsole *go = console->state;
    if (read_event(console, line) || read_verdict(console, line) || read_package(console, line))
        return TRUE;
    if (!console->announced && is_package_heading(line)) {
        console->open = go->compiling = TRUE;
        return FALSE;
    }
    if (!console->announced && !go->panicked && !starts_panic(console, line)) {
        if (go->compiling && strstr(line->start, ".go:"))
            console_gather(console, line);
        return FALSE;
    }
    /* A test program that is run without the go command ends like this. */
    if (console->announced && !line_indent(line) && !line->cut &&
        (line_is(line, "PASS") || line_is(line, "FAIL"))) {
        go->failed = *line->text == 'F';
        go->passed = !go->failed;
        listen_to(console, NULL, FALSE);
        return console->complete = TRUE;
    }
    read_output(console, line);
    return FALSE;
}

static void explain_test(Console *console, Result *result, GString *output, const char *panic)
{
    const GoConsole *go = console->state;
    gboolean unfinished = result_is_unfinished(result);
    const char *own = output ? output_take(output, console->document) : NULL;
    const char *state = result->message;
    gboolean is_last = console_mark(console, result) == go->speaking;
    result->message = result_failed(result) && (unfinished || is_last) ? panic : NULL;
    console_prefix_message(console, result, own);
    if (unfinished && !panic)
        console_prefix_message(console, result, state);
    if (unfinished && go->timed_out)
        result->status = RESULT_TIMEOUT;
}

static void close_go(Console *console)
{
    GoConsole *go = console->state;
    const char *outside =
        go->failed || go->panicked ? output_take(console->output, console->document) : NULL;

    gboolean has_failure = FALSE;
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        result->suite = go->package;
        if (go->passed && result_failed(result))
            result->name = NULL; /* only output that looked like a test */
        else if (result->status != RESULT_PASSED)
            explain_test(console, result, output_at(go, i), go->panicked ? outside : NULL);
        has_failure |= result_failed(result);
    }
    if (go->failed && !has_failure)
        console_add(console, span_of(go->package), span_of(OUTSIDE_ANY_TEST), RESULT_ERROR)
            ->message = outside;
    g_clear_pointer(&go->outputs, g_ptr_array_unref);
}

const Runner go_runner = {"go", "=-oF#p", ")", sizeof(GoConsole), read_go, close_go};
