/* cargo test, which is Rust's own harness. The suite is the test program's name. */
#include "readers/consoles/run.h"
#include "readers/identity.h"

enum { HASH_LENGTH = 16 };

typedef enum { RUNNING, QUOTING, LISTING } Phase;

/* An invocation is one test program. */
typedef struct {
    const char *program;
    const char *next_program; /* cargo's line can overtake the last one's, being on stderr */
    gboolean started;
    gint64 planned;
    gboolean names_tests; /* it is not --quiet */
    gboolean has_quoted;
    Phase phase;
    gboolean quoting_failures; /* not "successes:" */
    Mark explained;            /* the test whose output this is */
    gboolean has_unfinished;
    gboolean crashed;
} Cargo;

static void gather(Run *run, const Line *line)
{
    if (!text_after(line->start, "note: run with `RUST_BACKTRACE"))
        run_gather(run, line);
}

static Result *explained_test(Run *run)
{
    const Cargo *cargo = run->state;
    return run_marked(run, cargo->explained);
}

static void explain_next(Run *run, const Result *next)
{
    Cargo *cargo = run->state;
    run_explain(run, explained_test(run));
    cargo->explained = run_mark(run, next);
}

/* "unittests src/lib.rs (target/debug/deps/calc-HASH)", "target/debug/calc-HASH" or the latter in
 * backquotes and with arguments */
static Span find_program(Span text)
{
    if (scan_text(&text.start, "`"))
        text.end = text.start + strcspn(text.start, " `");
    span_drop_suffix(&text, ")");
    span_drop_suffix(&text, ".exe");
    span_drop_suffix(&text, ".wasm");
    if (span_length(text) <= HASH_LENGTH + 1 || text.end[-HASH_LENGTH - 1] != '-' ||
        strspn(text.end - HASH_LENGTH, "0123456789abcdef") != HASH_LENGTH)
        return span_of(NULL);
    Span name = {text.end - HASH_LENGTH - 1, text.end - HASH_LENGTH - 1};
    while (name.start > text.start && name.start[-1] != '/' && name.start[-1] != '\\')
        name.start--;
    return name;
}

static gboolean read_program(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    const char *at = line->start;
    Span name = span_of(NULL);
    if (scan_text(&at, "Running ") && at < line->end && line_indent(line))
        name = find_program((Span){at, line->end});
    else if (scan_text(&at, "Doc-tests "))
        name = span_trimmed(at, line->end);
    if (!span_length(name))
        return FALSE;
    if (run->complete || cargo->crashed)
        run_end(run);
    *(cargo->started && cargo->program ? &cargo->next_program : &cargo->program) =
        run_text(run, name);
    /* Not announced: a program with a harness of its own prints nothing that is known here. */
    return run->open = TRUE;
}

/* "running 5 tests" */
static gboolean read_start(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    const char *at = line->start;
    gint64 planned = 0;
    if (!scan_text(&at, "running ") || !scan_count(&at, &planned) || !scan_text(&at, " test"))
        return FALSE;
    scan_text(&at, "s");
    if (at != line->end && !text_after(at, " (shuffle seed"))
        return FALSE;
    /* Doc tests run in two batches since the 2024 edition. */
    const Result *last = result_list_last(&run->results);
    gboolean continues =
        !cargo->next_program && last && last->name && strstr(last->name, " (line ");
    const char *program = cargo->started && !continues ? cargo->next_program : cargo->program;
    run_begin(run);
    *cargo = (Cargo){.program = program, .started = TRUE, .planned = planned};
    return TRUE;
}

static Span without_mode(Span name)
{
    span_drop_suffix(&name, " - should panic");
    span_drop_suffix(&name, " - compile fail");
    span_drop_suffix(&name, " - compile");
    return name;
}

/* "ok", "FAILED", "ignored, REASON" or "bench: ...", perhaps with " <0.001s>" */
static gboolean read_verdict(Run *run, Result *result, const char *at, const Line *line)
{
    ResultStatus status = RESULT_PASSED;
    if (scan_text(&at, "FAILED"))
        status = RESULT_FAILED;
    else if (scan_text(&at, "ignored"))
        status = RESULT_SKIPPED;
    else if (scan_text(&at, "bench: "))
        at = line->end;
    else if (!scan_text(&at, "ok"))
        return FALSE;
    gboolean has_reason = status == RESULT_SKIPPED && scan_text(&at, ", ");
    if (at < line->end && !has_reason && !text_after(at, " <") && !text_after(at, " ("))
        return FALSE;
    result_settle(result, status);
    if (has_reason)
        result->message = run_text(run, span_trimmed(at, line->end));
    else if (scan_text(&at, " <"))
        scan_decimal(&at, &result->duration);
    /* With --nocapture, the panic came before. */
    run_explain(run, status == RESULT_FAILED ? result : NULL);
    ((Cargo *)run->state)->explained = 0;
    return TRUE;
}

static Result *start_test(Run *run, Span name)
{
    Cargo *cargo = run->state;
    Result *result = cargo->has_unfinished ? run_find(run, span_of(NULL), name) : NULL;
    return result && result_is_unfinished(result) ? result : run_start(run, span_of(NULL), name);
}

/* "test NAME ... VERDICT". With --nocapture, output can stand between the two. */
static gboolean read_test(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    Span rest = line_span(line);
    if (span_drop_suffix(&rest, " --- FAILED") && span_length(rest)) {
        run_add(run, span_of(NULL), rest, RESULT_FAILED);
        return TRUE;
    }
    if (!scan_text(&rest.start, "test ") || rest.start >= rest.end)
        return FALSE;
    const char *dots = strstr(rest.start + 1, " ...");
    const char *slow = dots ? NULL : strstr(rest.start + 1, " has been running for over ");
    if (!dots && !slow)
        return FALSE;
    Span name = span_trimmed(rest.start, dots ? dots : slow);
    if (!span_length(name))
        return FALSE;
    Result *result = start_test(run, without_mode(name));
    cargo->names_tests |= dots != NULL;
    const char *verdict = dots ? text_skip_blanks(dots + 4) : NULL;
    if (verdict && read_verdict(run, result, verdict, line))
        return TRUE;
    cargo->has_unfinished = TRUE;
    if (verdict) {
        cargo->explained = run_mark(run, result);
        run_discard_output(run);
        output_add(run->output, span_trimmed(verdict, line->end));
    }
    return TRUE;
}

/* "test result: FAILED. 2 passed; 1 failed; 2 ignored; 0 measured; ..." */
static gboolean read_totals(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    const char *at = line->start;
    TestCounts totals = {0};
    gint64 measured = 0;
    if (!scan_text(&at, "test result: ") || !(scan_text(&at, "ok.") || scan_text(&at, "FAILED.")) ||
        !scan_count(&at, &totals.passed) || !scan_text(&at, " passed;") ||
        !scan_count(&at, &totals.failed) || !scan_text(&at, " failed;") ||
        !scan_count(&at, &totals.skipped) || !scan_text(&at, " ignored"))
        return FALSE;
    if (scan_text(&at, ";") && scan_count(&at, &measured) && scan_text(&at, " measured"))
        totals.passed += measured;
    if (cargo->has_quoted && !run->complete && test_counts_total(totals) != cargo->planned) {
        /* It ends a run that a test has printed. */
        cargo->phase = QUOTING;
        return TRUE;
    }
    if (run->complete)
        run_begin(run);
    cargo->phase = RUNNING;
    cargo->explained = 0;
    run->totals = totals;
    run->more_follows = TRUE; /* nothing says that this program was the last */
    return run->open = run->complete = cargo->started = TRUE;
}

static void read_failed_name(Run *run, Span name, gboolean output_follows)
{
    const Cargo *cargo = run->state;
    Result *result = run_find(run, span_of(NULL), name);
    /* Where output is captured every verdict was plain, so this name is in a test's output. */
    if (cargo->has_quoted && cargo->names_tests && (!result || !result_failed(result)))
        return;
    if (!result)
        result = run_start(run, span_of(NULL), name);
    result_settle(result, RESULT_FAILED);
    explain_next(run, output_follows ? result : NULL);
}

/* "failures:" comes first before the tests' output, and again before their names. */
static gboolean read_failures(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    Span name = line_span(line);
    gboolean failures = line_is(line, "failures:");
    if (line_indent(line) < 4 && (failures || line_is(line, "successes:"))) {
        if (cargo->phase != QUOTING)
            cargo->explained = 0;
        explain_next(run, NULL);
        cargo->phase = LISTING;
        cargo->quoting_failures = failures;
        return TRUE;
    }
    if (cargo->phase == RUNNING)
        return FALSE;
    gboolean heading = span_drop_suffix(&name, " stdout ----") && scan_text(&name.start, "---- ") &&
                       name.start < name.end;
    cargo->has_quoted |= heading;
    if (heading)
        cargo->phase = QUOTING;
    else if (cargo->phase == QUOTING)
        gather(run, line);
    gboolean listed = cargo->phase == LISTING && line_indent(line) >= 4 && name.start < name.end;
    if ((heading || listed) && cargo->quoting_failures && !line->cut) {
        read_failed_name(run, name, heading);
    }
    return TRUE;
}

/* Where the totals are missing, cargo's error says that the program died. */
static void read_crash(Run *run, const Line *line)
{
    Cargo *cargo = run->state;
    Span name = line_span(line);
    if (scan_text(&name.start, "thread '") && span_ends_with(name, " has overflowed its stack") &&
        (name.end = strchr(name.start, '\'')) && span_length(name))
        cargo->explained = run_mark(run, run_find_or_start(run, span_of(NULL), name));
    cargo->crashed |= text_after(line->start, "process didn't exit successfully") ||
                      text_after(line->start, "error: process didn't exit successfully");
}

static gboolean read_cargo(Run *run, const Line *line)
{
    const Cargo *cargo = run->state;
    if (cargo->phase == QUOTING)
        return read_failures(run, line);
    gboolean running = cargo->started && !run->complete;
    if (read_totals(run, line) || (running && cargo->phase == RUNNING && read_test(run, line)) ||
        read_program(run, line) || read_start(run, line))
        return TRUE;
    if (!running)
        return FALSE;
    if (read_failures(run, line) ||
        (cargo->explained && read_verdict(run, explained_test(run), line->start, line)))
        return TRUE;
    read_crash(run, line);
    gather(run, line);
    return FALSE;
}

static void close_cargo(Run *run)
{
    const Cargo *cargo = run->state;
    if (cargo->crashed && !run->complete && !cargo->explained && !cargo->has_unfinished)
        run_explain(run, run_add(run, span_of(NULL), span_of(OUTSIDE_ANY_TEST), RESULT_ERROR));
    explain_next(run, NULL);
    /* Output can hide a verdict, but the closing list has named every failure. */
    gboolean skips_named = result_list_counts(&run->results).skipped >= run->totals.skipped;
    for (guint i = 0; i < result_list_length(&run->results); i++) {
        Result *result = result_list_at(&run->results, i);
        result->suite = cargo->program;
        if (run->complete && result_is_unfinished(result)) {
            result_settle(result, RESULT_PASSED);
            result->name = skips_named ? result->name : NULL;
        }
    }
}

const Runner cargo_runner = {"cargo", "RDrt", NULL, sizeof(Cargo), read_cargo, close_cargo};
