/* A GitLab job's trace. The runner's sections are its steps. */
#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/log.h"

#define OLD_RUNNER "gitlab-ci-multi-runner "

enum { HEADER_BYTES = 4096 };

typedef struct {
    Log log;
    char section[64]; /* the open one; those that a script opens within it are no steps */
    gboolean in_script;
    gboolean script_seen;
    gboolean ends_as_build;
    Status outcome; /* of the script, as the end of the trace gives it */
} Gitlab;

/* With timestamps on, the stream follows: "00O " or, on a continued line, "00O+". */
static gsize prefix_length(Log *log, const char *line)
{
    gsize length = clock_stamp_length(line);
    const char *stream = line + length;
    if (!length || *stream != ' ' || !g_ascii_isxdigit(stream[1]) || !g_ascii_isxdigit(stream[2]) ||
        (stream[3] != 'O' && stream[3] != 'E'))
        return 0;
    clock_take(&log->clock, line);
    return length + (stream[4] ? 5 : 4);
}

static void read_section(Gitlab *gitlab, const Match *match)
{
    Log *log = &gitlab->log;
    gboolean starts = *match->groups[1].text == 's';
    double moment = (double)span_integer(match->groups[2]);
    g_autofree char *name = g_strndup(match->groups[3].text, match->groups[3].length);
    if (starts && !*gitlab->section) {
        clock_set(&log->clock, moment);
        log_begin_step(log, name, moment);
        g_strlcpy(gitlab->section, name, sizeof gitlab->section);
        gitlab->in_script = g_str_equal(name, "step_script") || g_str_equal(name, "build_script");
        gitlab->script_seen |= gitlab->in_script;
        if (gitlab->in_script)
            log->step.status = gitlab->outcome;
    } else if (!starts && g_str_has_prefix(name, gitlab->section) && *gitlab->section) {
        clock_set(&log->clock, moment);
        log->step_ended_at = moment;
        *gitlab->section = '\0';
    }
}

static void read_setup_line(Log *log, const char *text)
{
    Record *record = log->record;
    Document *document = log->document;
    Match match;
    if (FIND("^Running with gitlab-(?:ci-multi-)?runner (\\S+)", text, &match)) {
        service_add_environment(document, record, "runner version",
                                span_copy(document, match.groups[1]));
    } else if (!record->job.runner && FIND("^ +on (.+?) \\S+(?:, system ID.*)?$", text, &match)) {
        record->job.runner = span_copy(document, match.groups[1]);
    } else if (FIND("^Using \\w+ executor with image (\\S+)", text, &match)) {
        service_add_environment(document, record, "image", span_copy(document, match.groups[1]));
    } else if (FIND("^Checking out ([0-9a-f]{7,}) as (?:detached HEAD \\(ref is (.+)\\)|(.+))"
                    "\\.\\.\\.$",
                    text, &match)) {
        record->run.commit = span_copy(document, match.groups[1]);
        service_read_ref(document, &record->run,
                         span_copy(document, match.groups[match.groups[2].text ? 2 : 3]));
    }
}

/* Runners before version 9 call a job a build. */
static gboolean states_success(const Gitlab *gitlab, const char *text)
{
    return !*gitlab->section && (text_after(text, "Job succeeded") ||
                                 (gitlab->ends_as_build && g_str_equal(text, "Build succeeded")));
}

static gboolean states_failure(const Gitlab *gitlab, const char *text)
{
    return text_after(text, "ERROR: Job failed") || text_after(text, "WARNING: Job failed") ||
           (gitlab->ends_as_build && text_after(text, "ERROR: Build failed"));
}

static void read_ending(Gitlab *gitlab, const char *text, gsize length)
{
    Log *log = &gitlab->log;
    JobFacts *job = &log->record->job;
    if (!states_failure(gitlab, text)) {
        log_state_status(log, STATUS_SUCCESS);
        return;
    }
    if (gitlab->script_seen && gitlab->outcome != STATUS_UNKNOWN)
        log_end_step(log, STATUS_SUCCESS, NAN);
    log_error_output(log, text, length);
    log_state_status(log,
                     cancellation_read(SERVICE_GITLAB, text, job) ? job->status : STATUS_FAILURE);
}

static void read_line(Gitlab *gitlab, const char *text, gsize length)
{
    Match match;
    if (text_after(text, "section_") &&
        FIND("^section_(start|end):(\\d+):([\\w.-]{1,60})", text, &match)) {
        read_section(gitlab, &match);
    } else if (states_failure(gitlab, text) || states_success(gitlab, text)) {
        read_ending(gitlab, text, length);
    } else {
        if (!gitlab->script_seen && !gitlab->log.record->run.commit)
            read_setup_line(&gitlab->log, text);
        log_output(&gitlab->log, text, length);
    }
}

/* The trace blames no section, and cleaning up comes between the script and the verdict. */
static Status outcome_of_script(const Input *input)
{
    if (!log_ends_near(input, ": Job failed") || input_holds(input, ":upload_artifacts_on_success"))
        return STATUS_UNKNOWN;
    if (log_ends_near(input, "execution took longer than"))
        return STATUS_TIMED_OUT;
    return log_ends_near(input, "Job failed: canceled") ? STATUS_CANCELLED : STATUS_FAILURE;
}

static gboolean recognises(Input *input)
{
    if (!input_starts_near(input, "Running with gitlab-", HEADER_BYTES) &&
        !log_has_line(input, OLD_RUNNER, 256))
        return input_starts_near(input, "section_start:", HEADER_BYTES) &&
               (log_ends_near(input, "Job succeeded") || log_ends_near(input, "ERROR: Job failed"));
    return !input_json(input) && !*input_xml_root(input);
}

static gboolean read_gitlab_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    Gitlab gitlab = {.outcome = outcome_of_script(input),
                     .ends_as_build = input_starts_near(input, OLD_RUNNER "1.", HEADER_BYTES)};
    log_init(&gitlab.log, input, document, RECORD_JOB_LOG);
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(&gitlab.log, &lines)) {
        gsize prefix = prefix_length(&gitlab.log, lines.text);
        read_line(&gitlab, lines.text + prefix, lines.length - prefix);
    }
    log_finish(&gitlab.log, gitlab.log.record->status_stated);
    log_clear(&gitlab.log);
    return TRUE;
}

const Reader gitlab_log_reader = {"gitlab-log", recognises, read_gitlab_log, TRUE};
