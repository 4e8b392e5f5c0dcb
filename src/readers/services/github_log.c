#include "readers/services/github_log.h"

#include "base/text.h"
#include "readers/services/cancellation.h"

#define RUNNER_BANNER "Current runner version: "

void github_log_init(GithubLog *github, const Input *input, Document *document, RecordKind kind)
{
    *github = (GithubLog){0};
    log_init(&github->log, input, document, kind);
    job_facts_init(&github->stop);
}

/* The first step that goes wrong decides, since the later ones only clean up after it. */
static void settle_step(GithubLog *github)
{
    Record *record = github->log.record;
    JobFacts *stop = &github->stop;
    Status *status = &github->log.step.status;
    gboolean stopped = stop->status != STATUS_UNKNOWN && *status != STATUS_TIMED_OUT;
    if (record->job.status == STATUS_UNKNOWN && stopped) {
        record->job.status = stop->status;
        record->job.cancel_reason = stop->cancel_reason;
        record->job.time_limit = stop->time_limit;
        record->status_stated = TRUE;
    } else if (record->job.status == STATUS_UNKNOWN && *status != STATUS_UNKNOWN) {
        record->job.status = STATUS_FAILURE;
    }
    *status = stopped ? stop->status : *status;
    job_facts_init(stop);
}

static void begin_step(GithubLog *github, const char *name)
{
    settle_step(github);
    log_begin_step(&github->log, name, clock_now(&github->log.clock));
    github->in_script = FALSE;
}

void github_log_begin_step(GithubLog *github, const char *name, const char *first_line)
{
    marked_message_end(&github->marked, &github->log);
    clock_take(&github->log.clock, first_line);
    github->steps_named = TRUE;
    begin_step(github, name);
    github->part = g_str_equal(name, "Set up job") ? PART_HEADER : PART_OUTPUT;
}

static void find_step(GithubLog *github, const char *name)
{
    if (!github->steps_named && github->composite_depth == 0)
        begin_step(github, name);
    github->part = PART_OUTPUT;
}

/* Some actions pass on all that a tool writes to stderr as errors. */
static gboolean is_harmless(const char *message)
{
    return FIND("^\\s*(?:$|WARNING\\b|DEPRECATION\\b|\\[notice\\]|You should consider upgrading|"
                "Consider adding this directory)",
                message, NULL);
}

/* A script fails by its exit code alone, whatever errors it prints. An action words its own. */
static void judge_error(GithubLog *github, const char *message)
{
    Log *log = &github->log;
    if (cancellation_read(SERVICE_GITHUB, message, &github->stop))
        return;
    if (text_after(message, "The action ") && strstr(message, "has timed out"))
        log->step.status = STATUS_TIMED_OUT;
    else if (log->step.status == STATUS_UNKNOWN &&
             (github->in_script
                  ? FIND("^Process completed with exit code|^An error occurred trying|"
                         "^Unable to process|^Invalid format|^System\\.\\w|"
                         "command not found$|^Executing the custom container|"
                         "^The template is not valid|^Can't find 'action|"
                         "^Exit code \\d+ returned from process|^No space left on device|"
                         "^There is not enough space on the disk|^Access to the path|"
                         "^Could not find (?:a part of the path|file) '",
                         message, NULL)
                  : !is_harmless(message)))
        log->step.status = STATUS_FAILURE;
}

static void read_marker(GithubLog *github, const char *text, gsize length)
{
    const char *rest = marked_message_begin(&github->marked, &github->log, text, length);
    if (rest) {
        if (github->marked.level == LEVEL_ERROR)
            judge_error(github, rest);
    } else if ((rest = text_after(text, "##[group]")) && text_after(rest, "Run ")) {
        g_strlcpy(github->title, rest, sizeof github->title);
        github->part = PART_TITLE;
    } else if (rest && github->part == PART_OUTPUT) {
        log_output(&github->log, rest, length - (gsize)(rest - text));
    } else if (text_after(text, "##[start-action ")) {
        github->composite_depth++;
    } else if (text_after(text, "##[end-action ") && github->composite_depth > 0) {
        github->composite_depth--;
        if (strstr(text, ";outcome=failure;conclusion=success"))
            github->log.step.status = STATUS_UNKNOWN;
    }
}

/* A script may open a group called "Run tests" too, but the runner's goes on with the script
 * itself or with the action's inputs. */
static gboolean continues_as_preamble(const char *title, const char *text)
{
    const char *command = text_skip_blanks(title + strlen("Run "));
    text = text_skip_blanks(text);
    return !*text || g_str_equal(text, "with:") || g_str_equal(text, "env:") ||
           text_after(text, "shell: ") || text_after(text, "##[endgroup]") ||
           g_str_has_prefix(text, command) || g_str_has_prefix(command, text);
}

static void read_preamble_line(GithubLog *github, const char *text)
{
    if (text_after(text, "##[endgroup]"))
        github->part = PART_OUTPUT;
    else if (text_after(text, "shell: "))
        github->in_script = TRUE;
}

/* The time before the runner's first line was spent in the queue. */
static void start_running(GithubLog *github)
{
    Log *log = &github->log;
    double now = clock_now(&log->clock);
    if (now > log->clock.first && log->record->job.labels)
        log->record->job.queued = now - log->clock.first;
    log->clock.first = now;
    log->record->job.started_at = clock_started_at(&log->clock);
    if (!github->steps_named)
        begin_step(github, "Set up job");
}

static void read_output(GithubLog *github, const char *text, gsize length)
{
    if (*text == 'P' && g_str_equal(text, "Post job cleanup.")) {
        find_step(github, "Post job cleanup");
        github->in_script = FALSE;
    } else if (*text == 'C' && g_str_equal(text, "Cleaning up orphan processes")) {
        github->composite_depth = 0;
        github->ended = TRUE;
        find_step(github, "Complete job");
    } else {
        if (!github->in_script)
            github_setup_action_line(&github->setup, &github->log, text);
        log_output(&github->log, text, length);
    }
}

void github_log_line(GithubLog *github, const char *text, gsize length)
{
    Log *log = &github->log;
    gsize prefix = clock_take(&log->clock, text);
    text += prefix;
    length -= prefix;
    gboolean is_marked = text[0] == '#' && text[1] == '#' && text[2] == '[';
    if (!prefix && !is_marked && log->clock.last_length)
        marked_message_continue(&github->marked, text, length);
    else
        marked_message_end(&github->marked, log);
    if (is_marked && text_after(text, "##[debug]"))
        return;

    if (github->part == PART_TITLE && continues_as_preamble(github->title, text)) {
        find_step(github, github->title);
        github->in_script = FALSE;
        github->part = PART_PREAMBLE;
    } else if (github->part == PART_TITLE) {
        github->part = PART_OUTPUT;
    } else if (github->part == PART_HEADER) {
        if (text_after(text, RUNNER_BANNER))
            start_running(github);
        github_setup_header_line(&github->setup, log, text);
    }

    github->silent = github->part == PART_PREAMBLE;
    if (github->part == PART_PREAMBLE && !text_after(text, "##[error]"))
        read_preamble_line(github, text);
    else if (is_marked)
        read_marker(github, text, length);
    else
        read_output(github, text, length);
}

gboolean github_log_starts_anew(const GithubLog *github, const char *line)
{
    if (!github->ended)
        return FALSE;
    const char *text = text_skip_blanks(line + clock_stamp_length(line));
    return text_after(text, RUNNER_BANNER) || text_after(text, "Requested labels: ");
}

void github_log_finish(GithubLog *github)
{
    Log *log = &github->log;
    JobFacts *job = &log->record->job;
    marked_message_end(&github->marked, log);
    settle_step(github);
    github_setup_finish(&github->setup, log);

    gboolean is_whole_step = log->record->kind == RECORD_STEP_LOG && !log->input->cut_short;
    /* The file of a step that prints nothing does not show when the step ended. */
    if (github->ended || is_whole_step)
        log_end_step(log, STATUS_SUCCESS, github->silent ? NAN : clock_now(&log->clock));
    if (job->status == STATUS_UNKNOWN && github->ended)
        job->status = STATUS_SUCCESS;
    else if (github->setup.declined && log->steps_begun == 0)
        job->status = STATUS_SKIPPED;

    /* A part of a log, such as `--log-failed` gives, does not show when the job began. */
    gboolean shows_start = !isnan(job->started_at);
    log_finish(log, github->ended && shows_start);
    if (!shows_start && (github->steps_named || log->record->kind == RECORD_STEP_LOG))
        job->started_at = NAN;
    log_clear(log);
}
