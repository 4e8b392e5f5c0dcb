/* bazel test. The unit is a target, named as identity.h says. */
#include "readers/consoles/nested.h"

static const ResultWord statuses[] = {
    {"PASSED", RESULT_PASSED},         {"FLAKY", RESULT_PASSED},
    {"FAILED TO BUILD", RESULT_ERROR}, {"FAILED", RESULT_FAILED},
    {"TIMEOUT", RESULT_TIMEOUT},       {"SKIPPED", RESULT_SKIPPED},
    {"NO STATUS", RESULT_SKIPPED},     {"INCOMPLETE", RESULT_ERROR},
    {"REMOTE FAILURE", RESULT_ERROR},  {NULL},
};

/* Of a try, while the build goes on. */
static const ResultWord interim_codes[] = {{"PASS:", RESULT_PASSED},
                                           {"FAIL:", RESULT_FAILED},
                                           {"TIMEOUT:", RESULT_TIMEOUT},
                                           {"FLAKY:", RESULT_PASSED},
                                           {NULL}};

typedef struct {
    gboolean building; /* so all output is Bazel's or its tests' */
    gboolean stopped;  /* before every target had run */
    gboolean has_interim;
    gboolean quoting;
    Nested *output;
    Mark explained; /* the target that the output is of */
} Bazel;

static gboolean is_label(Span word)
{
    return span_length(word) > 2 && (*word.start == '/' || *word.start == '@') &&
           span_find(word, "//") && span_find(word, ":");
}

static Result *find_target(Run *run, Span label, Result *(*find)(Run *, Span, Span))
{
    const char *slashes = span_find(label, "//");
    const char *colon = span_find_last(label, ':');
    Span parts[] = {{label.start + strspn(label.start, "@"), slashes},
                    {slashes + 2, colon},
                    {colon + 1, label.end}};
    GString *path = run->output;
    g_string_truncate(path, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].start < parts[i].end)
            g_string_append_len(path->len ? g_string_append_c(path, '/') : path, parts[i].start,
                                parts[i].end - parts[i].start);
    return find(run, label, (Span){path->str, path->str + path->len});
}

static void end_output(Run *run)
{
    Bazel *bazel = run->state;
    nested_end(&bazel->output, run_marked(run, bazel->explained));
    bazel->explained = 0;
    bazel->quoting = FALSE;
}

/* "//pkg:name   (cached) FLAKY, failed in 1 out of 2 in 69.9s" */
static gboolean read_row(Run *run, const Line *line)
{
    Bazel *bazel = run->state;
    const char *at = line->start;
    Span label = *at == '/' || *at == '@' ? scan_word(&at) : span_of(NULL);
    if (!is_label(label))
        return FALSE;
    at = text_skip_blanks(at);
    if (*at == '(' && strchr(at, ')'))
        at = text_skip_blanks(strchr(at, ')') + 1);
    const ResultWord *status = statuses;
    while (status->word && !scan_text(&at, status->word))
        status++;
    if (!status->word || (line->cut && line->end[-1] != 's'))
        return FALSE;

    run_continue(run);
    Result *result = find_target(run, label, bazel->has_interim ? run_find_or_start : run_start);
    result_settle(result, status->status);
    gint64 failed = 0;
    gint64 tries = 0;
    scan_text(&at, ", failed");
    const char *counts = at;
    if (scan_text(&counts, " in ") && scan_count(&counts, &failed) &&
        scan_text(&counts, " out of ") && scan_count(&counts, &tries)) {
        /* Fewer failures than runs, and no flake, are of shards or of --runs_per_test. */
        result->retries = (guint)(!result_failed(result) ? failed
                                  : failed == tries      ? MAX(tries - 1, 0)
                                                         : 0);
        at = counts;
    }
    if (scan_text(&at, " in "))
        scan_decimal(&at, &result->duration);
    if (!result->message && status->status != RESULT_PASSED && status->status != RESULT_FAILED)
        result->message = status->word;
    if (status->status == RESULT_PASSED && !result->retries)
        result->message = NULL;
    bazel->stopped |= status->word[0] == 'N';
    return TRUE;
}

/* "FAIL: //pkg:name (see LOG)", which stands until the closing row. */
static gboolean read_interim(Run *run, const Line *line)
{
    const char *at = line->start;
    if (*at != 'F' && *at != 'T' && *at != 'P')
        return FALSE;
    const ResultWord *code = result_word_find(interim_codes, scan_word(&at));
    Span label = scan_word(&at);
    if (!code || !is_label(label) || (line->cut && at == line->end))
        return FALSE;
    run_continue(run);
    Result *result = find_target(run, label, run_find_or_start);
    if (code->word[1] == 'L' || result_is_unfinished(result) || !result_failed(result))
        result_settle(result, code->status);
    Bazel *bazel = run->state;
    return bazel->building = bazel->has_interim = TRUE;
}

/* "Executed 2 out of 4 tests: 1 test passes, 2 fail locally and 1 was skipped." */
static gboolean read_totals(Run *run, const Line *line)
{
    const char *at = line->start;
    gint64 count = 0;
    if (!scan_text(&at, "Executed ") || !scan_count(&at, &count) || !scan_text(&at, " out of ") ||
        !scan_count(&at, &count) || !scan_text(&at, " test") || line->end[-1] != '.')
        return FALSE;
    run_continue(run);
    while ((at = strpbrk(at, "0123456789")) && scan_count(&at, &count))
        test_counts_add(&run->totals,
                        text_after(at, " test")   ? RESULT_PASSED
                        : text_after(at, " fail") ? RESULT_FAILED
                                                  : RESULT_SKIPPED,
                        count);
    run->complete = !((Bazel *)run->state)->stopped;
    run_end(run);
    return TRUE;
}

/* "==================== Test output for //pkg:name (shard 1 of 3):" */
static gboolean read_output_heading(Run *run, const Line *line)
{
    Bazel *bazel = run->state;
    const char *at = line->start;
    if (!scan_text(&at, "==================== Test output for ") || line->end[-1] != ':')
        return FALSE;
    Span label = scan_word(&at);
    span_drop_suffix(&label, ":");
    if (!is_label(label))
        return FALSE;
    end_output(run);
    run_continue(run);
    bazel->explained = run_mark(run, find_target(run, label, run_find));
    return bazel->building = bazel->quoting = TRUE;
}

static gboolean read_bazel(Run *run, const Line *line)
{
    enum { CLOSING_RULE = 80 };
    Bazel *bazel = run->state;
    if (read_output_heading(run, line))
        return TRUE;
    if (bazel->quoting) {
        if (line_rule(line, '=') == CLOSING_RULE)
            end_output(run);
        else if (bazel->explained)
            nested_line(&bazel->output, run, line, line->text);
        return TRUE;
    }
    if (read_row(run, line) || read_interim(run, line) || read_totals(run, line))
        return TRUE;
    if (text_after(line->start, "INFO: Found ") && strstr(line->start, " test target") &&
        !strstr(line->start, " 0 test targets")) {
        run_end(run);
        return run->open = bazel->building = TRUE;
    }
    if (bazel->building && (text_after(line->start, "INFO: Elapsed time: ") ||
                            strstr(line->start, ": Build did NOT complete")))
        bazel->building = FALSE;
    return bazel->building;
}

const Runner bazel_runner = {"bazel", "/@=EFIT", NULL, sizeof(Bazel), read_bazel, end_output};
