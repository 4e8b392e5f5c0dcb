/* A Buildkite job's log. It states a failure, but nothing marks the end of a job that passed. */
#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/log.h"

#define STAMP "\x1b_bk;t="
#define ERROR_MARK "\xf0\x9f\x9a\xa8 Error: "

enum { HEADER_BYTES = 16 * 1024 };

typedef struct {
    Log log;
    const char *stamp; /* the digits of the latest, in the input */
    gboolean in_checkout;
} Buildkite;

static double tell_time(Buildkite *buildkite)
{
    if (buildkite->stamp)
        clock_set(&buildkite->log.clock,
                  (double)g_ascii_strtoll(buildkite->stamp, NULL, 10) / 1000);
    return clock_now(&buildkite->log.clock);
}

/* Diffs and Go's results begin with "---" too, so of a script's headings only those with an emoji
 * count. */
static const char *heading_of(const char *text)
{
    gboolean is_heading =
        text_after(text, "~~~ ") || text_after(text, "--- :") || text_after(text, "+++ :");
    Match match;
    return is_heading && FIND("^... (?::[\\w+-]+: *)*(.+)", text, &match) ? match.groups[1].text
                                                                          : NULL;
}

static void read_checkout_command(Log *log, const char *command)
{
    RunFacts *run = &log->record->run;
    Match match;
    if (text_after(command, "git clone ") || text_after(command, "git remote set-url origin "))
        run->project = service_project_of_remote(log->document, command);
    else if (FIND("^git fetch .* (refs/pull/\\d+)", command, &match))
        service_read_ref(log->document, run, match.groups[1].text);
    else if (FIND("^git checkout -f ([0-9a-f]{40})", command, &match))
        run->commit = span_copy(log->document, match.groups[1]);
}

static void read_line(Buildkite *buildkite, const char *text, gsize length)
{
    Log *log = &buildkite->log;
    JobFacts *job = &log->record->job;
    const char *rest = heading_of(text);
    if (rest) {
        log_begin_step(log, rest, tell_time(buildkite));
        buildkite->in_checkout = g_str_equal(rest, "Preparing working directory");
    } else if ((rest = text_after(text, ERROR_MARK))) {
        if (job->status == STATUS_UNKNOWN)
            job->status = STATUS_FAILURE;
        log->step.status = job->status;
        log->record->status_stated = TRUE;
        log_error_output(log, rest, length - strlen(ERROR_MARK));
    } else if (buildkite->in_checkout && (rest = text_after(text, "$ "))) {
        read_checkout_command(log, rest);
    } else if (cancellation_read(SERVICE_BUILDKITE, text, job)) {
        log->record->status_stated = TRUE;
    } else if (!text_after(text, "^^^ +++") && !text_after(text, "user command error: ")) {
        log_output(log, text, length);
    }
}

static gboolean recognises(Input *input)
{
    return input_starts_near(input, STAMP, 256) ||
           log_has_line(input, "~~~ Preparing working directory", HEADER_BYTES) ||
           log_ends_near(input, ERROR_MARK "The command exited with status") ||
           log_has_line(input, "~~~ Running commands", HEADER_BYTES) ||
           log_has_line(input, "~~~ Running global environment hook", HEADER_BYTES) ||
           log_has_line(input, "~~~ Running agent environment hook", HEADER_BYTES);
}

static gboolean read_buildkite_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    Buildkite buildkite = {0};
    Log *log = &buildkite.log;
    log_init(log, input, document, RECORD_JOB_LOG);
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(log, &lines)) {
        const char *stamp = memmem(lines.raw, MIN(lines.raw_length, 32), STAMP, strlen(STAMP));
        if (stamp && !lines.unterminated)
            buildkite.stamp = stamp + strlen(STAMP);
        if (isnan(log->clock.first))
            tell_time(&buildkite);
        gsize prefix = buildkite.stamp ? 0 : clock_take(&log->clock, lines.text);
        read_line(&buildkite, lines.text + prefix, lines.length - prefix);
    }
    double now = tell_time(&buildkite);
    if (log->record->status_stated)
        log_end_step(log, STATUS_SUCCESS, now);
    log_finish(log, log->record->status_stated);
    log_clear(log);
    return TRUE;
}

const Reader buildkite_log_reader = {"buildkite-log", recognises, read_buildkite_log, TRUE};
