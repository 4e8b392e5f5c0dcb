/* An Azure Pipelines log: of a whole job, or of one of its tasks. */
#include "base/text.h"
#include "readers/services/archive_name.h"
#include "readers/services/cancellation.h"
#include "readers/services/github_setup.h"
#include "readers/services/marked_log.h"

#define STARTING "##[section]Starting: "
#define FINISHING "##[section]Finishing: "

enum { HEADER_BYTES = 8 * 1024 };

typedef struct {
    Log log;
    GithubSetup setup; /* hosted agents describe their image as GitHub's runners do */
    MarkedMessage marked;
    enum { PART_OUTPUT, PART_INITIALIZING, PART_BANNER, PART_SCRIPT } part;
    gboolean job_section_next;
    gboolean ended;
    Status before_task; /* the job's, when the open task began */
} Azure;

static void start_section(Azure *azure, const char *name)
{
    Log *log = &azure->log;
    gboolean initializes = g_ascii_strcasecmp(name, "Initialize job") == 0;
    if (azure->job_section_next && !initializes)
        log->record->job.name = document_text(log->document, name, -1);
    else
        log_begin_step(log, name, clock_now(&log->clock));
    azure->job_section_next = FALSE;
    azure->before_task = log->record->job.status;
    azure->part = initializes ? PART_INITIALIZING : PART_OUTPUT;
}

static void finish_section(Azure *azure, const char *name)
{
    Log *log = &azure->log;
    azure->ended |= g_ascii_strcasecmp(name, "Finalize Job") == 0 ||
                    (log->step.number == 0 && g_strcmp0(name, log->record->job.name) == 0);
    log_end_step(log, STATUS_SUCCESS, clock_now(&log->clock));
}

static void judge_error(Log *log, const char *message)
{
    JobFacts *job = &log->record->job;
    gboolean failed_earlier = job->status == STATUS_FAILURE && log->step.status == STATUS_UNKNOWN;
    JobFacts ignored = *job;
    if (cancellation_read(SERVICE_AZURE, message, failed_earlier ? &ignored : job)) {
        log->step.status = failed_earlier ? ignored.status : job->status;
        log->record->status_stated = TRUE;
    } else if (log->step.status == STATUS_UNKNOWN) {
        log->step.status = STATUS_FAILURE;
        job->status = job->status == STATUS_UNKNOWN ? STATUS_FAILURE : job->status;
    }
}

/* Only a task's last try counts. */
static void retry_task(Azure *azure)
{
    Log *log = &azure->log;
    if (log->step.status != STATUS_FAILURE)
        return;
    log->step.status = STATUS_UNKNOWN;
    log->record->job.status = azure->before_task;
}

static void read_agent_line(Azure *azure, const char *text)
{
    Log *log = &azure->log;
    Match match;
    if (FIND("^Agent name: '(.+)'", text, &match))
        log->record->job.runner = span_copy(log->document, match.groups[1]);
    else if (FIND("^Current agent version: '(.+)'", text, &match))
        service_add_environment(log->document, log->record, "runner version",
                                span_copy(log->document, match.groups[1]));
    else
        github_setup_header_line(&azure->setup, log, text);
}

static void read_command(Log *log, const char *command)
{
    RunFacts *run = &log->record->run;
    Match match;
    if (run->commit || run->pull_request ||
        !FIND("^git checkout .*--force (?:(refs/remotes/pull/\\d+)|\\S*?([0-9a-f]{40}))", command,
              &match))
        return;
    service_read_ref(log->document, run, match.groups[1].text);
    run->commit = span_copy(log->document, match.groups[2]);
}

/* A task's banner and the script that it echoes are not output. */
static void read_output(Azure *azure, const char *text, gsize length)
{
    if (azure->part == PART_INITIALIZING)
        read_agent_line(azure, text);
    else if (text_after(text, "Task         : "))
        azure->part = PART_BANNER;
    else if (text_after(text, "Script contents:"))
        azure->part = PART_SCRIPT;
    else if (azure->part == PART_OUTPUT)
        log_output(&azure->log, text, length);
    else if (text_after(text, "=========="))
        azure->part = PART_OUTPUT;
}

static void read_line(Azure *azure, const char *text, gsize length)
{
    Log *log = &azure->log;
    gsize prefix = clock_take(&log->clock, text);
    text += prefix;
    length -= prefix;
    const char *rest = text_after(text, "##[");
    if (!prefix && !rest && log->clock.last_length)
        marked_message_continue(&azure->marked, text, length);
    else
        marked_message_end(&azure->marked, log);

    if (rest && (rest = marked_message_begin(&azure->marked, log, text, length))) {
        if (azure->marked.level == LEVEL_ERROR)
            judge_error(log, rest);
        else if (text_after(rest, "RetryHelper encountered task failure, will retry"))
            retry_task(azure);
    } else if ((rest = text_after(text, STARTING))) {
        start_section(azure, rest);
    } else if ((rest = text_after(text, FINISHING))) {
        finish_section(azure, rest);
    } else if ((rest = text_after(text, "##[command]"))) {
        read_command(log, rest);
    } else if (!text_after(text, "##[") || azure->part == PART_INITIALIZING) {
        read_output(azure, text, length);
    }
}

/* GitHub's older logs have sections too, but name a runner and not an agent. */
static gboolean recognises(Input *input)
{
    return log_has_line(input, STARTING, HEADER_BYTES) &&
           !log_has_line(input, "Current runner version: ", HEADER_BYTES) &&
           !log_has_line(input, STARTING "Request a runner", HEADER_BYTES) &&
           !log_has_line(input, STARTING "Prepare job ", HEADER_BYTES);
}

static gboolean read_azure_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    ArchiveName name = archive_name_of(input, document);
    gboolean is_whole = log_has_line(input, STARTING "Initialize ", HEADER_BYTES) &&
                        !(name.name && text_after(name.name, "Initialize "));
    gboolean is_step = !is_whole && name.name && name.folder;

    Azure azure = {.job_section_next = is_whole};
    Log *log = &azure.log;
    log_init(log, input, document, is_step ? RECORD_STEP_LOG : RECORD_JOB_LOG);
    log->record->name_hint = is_step ? name.folder : name.name;
    log->steps_begun = is_step ? CLAMP(name.number, 1, MOST_STEPS) - 1 : 0;
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(log, &lines))
        read_line(&azure, lines.text, lines.length);

    JobFacts *job = &log->record->job;
    marked_message_end(&azure.marked, log);
    github_setup_finish(&azure.setup, log);
    if (azure.ended && job->status == STATUS_UNKNOWN)
        job->status = STATUS_SUCCESS;
    log_finish(log, azure.ended && is_whole);
    if (is_step && name.number > 1)
        job->started_at = NAN;
    log_clear(log);
    return TRUE;
}

const Reader azure_log_reader = {"azure-log", recognises, read_azure_log, TRUE};
