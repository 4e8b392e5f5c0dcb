/* A Jenkins console, as served or as the `log` file of a build. A pipeline's stages are its steps.
 */
#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/jenkins.h"
#include "readers/services/log.h"

#define NOTE_START "\x1b[8mha:"
#define NOTE_END "\x1b[0m"

enum { HEADER_BYTES = 16 * 1024, HEADER_LINES = 200, LINES_AFTER_END = 5 };

typedef struct {
    Log log;
    gsize line_number;
    gsize finished_on; /* the number of the line that gave the result */
    gboolean stage_next;
    guint
        parallel_depth; /* parallel stages mix their lines, so the stage around them is the step */
    char stage[200];    /* announced, but whether the last one failed is not yet known */
    double stage_started_at;
    gboolean blamed;
} Jenkins;

/* The file on disk hides serialised links between colour codes. Returns the new length. */
static gsize remove_notes(char *text, gsize length)
{
    char *out = text;
    const char *end = text + length;
    for (const char *at = text; at < end;) {
        const char *note = memmem(at, (gsize)(end - at), NOTE_START, strlen(NOTE_START));
        gsize kept = (gsize)((note ? note : end) - at);
        if (out != at)
            memmove(out, at, kept);
        out += kept;
        at = note ? memmem(note, (gsize)(end - note), NOTE_END, strlen(NOTE_END)) : NULL;
        at = at ? at + strlen(NOTE_END) : end;
    }
    return (gsize)(out - text);
}

/* `text` is the first line of the stage's own output. */
static void begin_stage(Jenkins *jenkins, const char *text)
{
    Log *log = &jenkins->log;
    gboolean skipped = text_after(text, "Stage \"") && strstr(text, "\" skipped due to ");
    if (skipped && strstr(text, "earlier failure") && !jenkins->blamed) {
        log->step.status = STATUS_FAILURE;
        jenkins->blamed = TRUE;
    }
    /* A stage that a condition skips must not take the blame from the one before it. */
    if (!skipped || jenkins->blamed)
        log_begin_step(log, jenkins->stage, jenkins->stage_started_at);
    if (skipped && jenkins->blamed)
        log->step.status = STATUS_SKIPPED;
    *jenkins->stage = '\0';
}

static void read_pipeline_line(Jenkins *jenkins, const char *text)
{
    const char *name = jenkins->stage_next ? text_after(text, "{ (") : NULL;
    jenkins->stage_next = g_str_equal(text, "stage");
    if (g_str_equal(text, "parallel")) {
        jenkins->parallel_depth++;
    } else if (g_str_equal(text, "// parallel") && jenkins->parallel_depth > 0) {
        jenkins->parallel_depth--;
    } else if (name && !jenkins->parallel_depth && !text_after(name, "Declarative: Post")) {
        g_strlcpy(jenkins->stage, name, MIN(strlen(name), sizeof jenkins->stage));
        jenkins->stage_started_at = clock_now(&jenkins->log.clock);
    }
}

static void read_header_line(Jenkins *jenkins, const char *text)
{
    Document *document = jenkins->log.document;
    Record *record = jenkins->log.record;
    RunFacts *run = &record->run;
    Match match;
    if (jenkins->line_number == 1) {
        run->event = jenkins_event(text);
        if (FIND("^Started by (?:user|GitHub push by) (.+)", text, &match))
            run->actor = span_copy(document, match.groups[1]);
        else if (FIND("^(?:GitHub p|P)ull request #(\\d+)", text, &match))
            run->pull_request = span_integer(match.groups[1]);
    } else if (!record->job.runner &&
               FIND("^(?:Building remotely on|Running on) (\\S+) (?:\\((.+)\\) )?in ", text,
                    &match)) {
        record->job.runner = span_copy(document, match.groups[1]);
        g_autofree char *labels = g_strndup(match.groups[2].text, match.groups[2].length);
        record->job.labels =
            labels ? document_text(document, g_strdelimit(labels, " ", ','), -1) : NULL;
    } else if (text_after(text, "[Pipeline] Start of Pipeline") && !record->job.runner) {
        /* What was checked out so far is shared libraries. */
        run->commit = run->branch = NULL;
    } else if (!run->commit &&
               FIND("^Checking out Revision ([0-9a-f]{40}) \\(([^,)]*)", text, &match)) {
        run->commit = span_copy(document, match.groups[1]);
        jenkins_read_branch(document, run, span_copy(document, match.groups[2]));
    }
}

static void read_result(Jenkins *jenkins, const char *result)
{
    Log *log = &jenkins->log;
    log_state_status(log, jenkins_status(result));
    jenkins->finished_on = jenkins->line_number;
    if (jenkins->blamed)
        log_end_step(log, STATUS_SUCCESS, clock_now(&log->clock));
    else if (g_str_equal(result, "UNSTABLE")) /* any stage may be the cause */
        log_end_step(log, STATUS_UNKNOWN, NAN);
}

static void read_line(Jenkins *jenkins, const char *text, gsize length)
{
    Log *log = &jenkins->log;
    jenkins->line_number += length > 0;
    if (jenkins->line_number <= HEADER_LINES)
        read_header_line(jenkins, text);
    const char *rest = text_after(text, "[Pipeline] ");
    if (rest) {
        read_pipeline_line(jenkins, rest);
        return;
    }
    if ((rest = text_after(text, "Finished: ")) && jenkins_status(rest) != STATUS_UNKNOWN) {
        read_result(jenkins, rest);
        return;
    }
    if (*jenkins->stage)
        begin_stage(jenkins, text);
    if (cancellation_read(SERVICE_JENKINS, text, &log->record->job) ||
        text_after(text, "ERROR: script returned exit code") ||
        (text_after(text, "Build step '") && g_str_has_suffix(text, "marked build as failure")))
        log_error_output(log, text, length);
    else
        log_output(log, text, length);
}

static gboolean recognises(Input *input)
{
    static const char *const results[] = {"Finished: SUCCESS", "Finished: FAILURE",
                                          "Finished: UNSTABLE", "Finished: ABORTED",
                                          "Finished: NOT_BUILT"};
    static const char *const openings[] = {"[Pipeline] ",
                                           "Building remotely on ",
                                           "Building in workspace ",
                                           "Building on the built-in node",
                                           "Building on master",
                                           "Running as SYSTEM"};
    if (*input_xml_root(input) || input_json(input))
        return FALSE;
    gboolean found = input_starts_near(input, NOTE_START, HEADER_BYTES) ||
                     log_has_line(input, "Started by ", 256);
    for (gsize i = 0; i < G_N_ELEMENTS(openings) && !found; i++)
        found = log_has_line(input, openings[i], HEADER_BYTES);
    for (gsize i = 0; i < G_N_ELEMENTS(results) && !found; i++)
        found = log_ends_near(input, results[i]);
    return found;
}

static gboolean read_jenkins_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    Jenkins jenkins = {0};
    Log *log = &jenkins.log;
    log_init(log, input, document, RECORD_JOB_LOG);
    g_auto(Lines) lines;
    if (input_holds(input, NOTE_START))
        input_edit(input, remove_notes);
    lines_init_input(&lines, input);
    while (log_next_line(log, &lines)) {
        gsize prefix = clock_take(&log->clock, lines.text);
        read_line(&jenkins, lines.text + prefix, lines.length - prefix);
    }
    /* A result far from the end is that of another build, which this one printed. */
    if (!jenkins.finished_on || jenkins.line_number > jenkins.finished_on + LINES_AFTER_END)
        log_state_status(log, STATUS_UNKNOWN);
    clock_drop_unless_common(&log->clock, jenkins.line_number);
    log_finish(log, log->record->status_stated);
    log_clear(log);
    return TRUE;
}

const Reader jenkins_log_reader = {"jenkins-log", recognises, read_jenkins_log, TRUE};
