/* A Travis CI job's log. Each timed command is a step. */
#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/log.h"

enum { HEADER_BYTES = 64 * 1024 };

typedef struct {
    Log log;
    gboolean in_system_info;
    gboolean in_diagnostics; /* commands that Travis runs between a failure and its verdict */
    gboolean command_next;   /* a timer has just been started */
    gboolean timing_step;    /* the running timer is the open step's */
    gboolean in_verdict;     /* which quotes a command of several lines */
} Travis;

static double moment_of_nanos(Span span)
{
    return (double)span_integer(span) / 1e9;
}

static void read_marker(Travis *travis, const char *marker)
{
    Log *log = &travis->log;
    Match match;
    travis->in_verdict = FALSE;
    if (text_after(marker, "time:start:")) {
        travis->command_next = !travis->in_diagnostics;
    } else if (FIND("^time:end:\\w*:start=(\\d{18,}),finish=(\\d{18,})", marker, &match)) {
        clock_set(&log->clock, moment_of_nanos(match.groups[1]));
        clock_set(&log->clock, moment_of_nanos(match.groups[2]));
        if (travis->timing_step) {
            log->step_started_at = moment_of_nanos(match.groups[1]);
            log->step_ended_at = moment_of_nanos(match.groups[2]);
        }
        travis->command_next = travis->timing_step = FALSE;
    } else if (g_str_has_suffix(marker, ":system_info")) {
        travis->in_system_info = text_after(marker, "fold:start:") != NULL;
    } else if (g_str_has_suffix(marker, ":apt-get.diagnostics")) {
        travis->in_diagnostics = text_after(marker, "fold:start:") != NULL;
    }
}

static const char *copy_id(Log *log, const char *text)
{
    return document_text(log->document, text, (gssize)strspn(text, "0123456789"));
}

static void read_system_info(Log *log, const char *text)
{
    static const char *const labels[][2] = {{"Build language: ", "language"},
                                            {"Build dist: ", "image"},
                                            {"Description:", "os"},
                                            {"ProductVersion:", "os"}};
    const char *rest = NULL;
    if ((rest = text_after(text, "Build id: ")))
        log->record->run.service_id = copy_id(log, rest);
    else if ((rest = text_after(text, "Job id: ")))
        log->record->job.service_id = copy_id(log, rest);
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
        if ((rest = text_after(text, labels[i][0])))
            service_add_environment(log->document, log->record, labels[i][1],
                                    text_skip_blanks(rest));
}

/* Only Travis's own checkout counts, which is over once the commit is known. */
static void read_git_command(Log *log, const char *command)
{
    RunFacts *run = &log->record->run;
    Match match;
    if (run->commit || run->pull_request)
        return;
    if (!run->project && text_after(command, "git clone --depth=")) {
        run->project = service_project_of_remote(log->document, command);
        if (FIND("--branch=(\\S+)", command, &match))
            run->branch = span_copy(log->document, match.groups[1]);
    } else if (FIND("^git fetch origin \\+(refs/pull/\\d+)", command, &match)) {
        service_read_ref(log->document, run, match.groups[1].text);
    } else if (FIND("^git checkout -qf ([0-9a-f]{40})", command, &match)) {
        run->commit = span_copy(log->document, match.groups[1]);
    }
}

#define VERDICT_START "The command \""

/* Returns whether the line ends the verdict on a command. */
static gboolean read_exit_status(Log *log, const char *text)
{
    Match match;
    if (!FIND("\" (?:failed and )?exited with (\\d+)(?: during .*)?\\.$", text, &match))
        return FALSE;
    if (span_integer(match.groups[1]) != 0) {
        log->step.status = STATUS_FAILURE;
        log->record->job.status = STATUS_FAILURE;
        g_autofree char *verdict = text_after(text, VERDICT_START)
                                       ? g_strdup(text)
                                       : g_strconcat(VERDICT_START "…", match.groups[0].text, NULL);
        log_error_output(log, verdict, strlen(verdict));
    }
    return TRUE;
}

/* Returns whether the line is one of Travis's verdicts. */
static gboolean read_verdict(Travis *travis, const char *text, gsize length)
{
    Log *log = &travis->log;
    Match match;
    if (text_after(text, VERDICT_START) || (*text == '"' && g_str_has_suffix(text, "."))) {
        gboolean is_whole = read_exit_status(log, text);
        travis->in_verdict = !is_whole && !travis->timing_step &&
                             FIND("^" VERDICT_START "(?!.*\" failed)", text, &match);
        return is_whole || travis->in_verdict;
    }
    if (*text == 'D' &&
        FIND("^Done\\. (?:Your build|Build script) exited with:? (\\d+)", text, &match)) {
        log_end_step(log, STATUS_SUCCESS, NAN);
        log_state_status(log, span_integer(match.groups[1]) ? STATUS_FAILURE : STATUS_SUCCESS);
    } else if (text_after(text, "Your build has been stopped") ||
               text_after(text, "Failed to clone from GitHub") ||
               text_after(text, "The job exceeded the maximum log length") ||
               text_after(text, "The log length has exceeded the limit")) {
        log_error_output(log, text, length);
        log_state_status(log, STATUS_FAILURE);
    } else if (cancellation_read(SERVICE_TRAVIS, text, &log->record->job)) {
        log_error_output(log, text, length);
        log->record->status_stated = TRUE;
    } else if (travis->in_verdict) {
        travis->in_verdict = !read_exit_status(log, text);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void read_line(Travis *travis, const char *text, gsize length)
{
    Log *log = &travis->log;
    const char *rest = text_after(text, "travis_");
    if (rest && (text_after(rest, "time:") || text_after(rest, "fold:"))) {
        read_marker(travis, rest);
    } else if (travis->in_system_info) {
        read_system_info(log, text);
    } else if ((rest = text_after(text, "$ ")) && travis->command_next) {
        log_begin_step(log, rest, NAN);
        read_git_command(log, rest);
        travis->command_next = FALSE;
        travis->timing_step = TRUE;
    } else if (rest) {
        read_git_command(log, rest);
        log_output(log, text, length);
    } else if (!read_verdict(travis, text, length)) {
        travis->command_next &= length == 0;
        log_output(log, text, length);
    }
}

static gboolean recognises(Input *input)
{
    return log_has_line(input, "travis_fold:start:", HEADER_BYTES) ||
           log_has_line(input, "travis_time:start:", HEADER_BYTES) ||
           log_ends_near(input, "\nYour build has been stopped.") ||
           log_ends_near(input, "Done. Your build exited with");
}

static gboolean read_travis_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    Travis travis = {0};
    log_init(&travis.log, input, document, RECORD_JOB_LOG);
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(&travis.log, &lines))
        read_line(&travis, lines.text, lines.length);
    log_finish(&travis.log, travis.log.record->status_stated);
    log_clear(&travis.log);
    return TRUE;
}

const Reader travis_log_reader = {"travis-log", recognises, read_travis_log, TRUE};
