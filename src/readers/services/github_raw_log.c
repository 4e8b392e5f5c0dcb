/* A GitHub job's raw log, and the files of a run's log archive. */
#include "base/text.h"
#include "readers/services/archive_name.h"
#include "readers/services/github_log.h"

enum { HEADER_BYTES = 16 * 1024 };

static gboolean has_header(const Input *input)
{
    return log_has_line(input, "Current runner version: '", HEADER_BYTES) ||
           log_has_line(input, "Requested labels: ", HEADER_BYTES) ||
           log_has_line(input, "Complete job name: ", HEADER_BYTES);
}

static gboolean starts_with_runner_stamp(const Input *input)
{
    g_auto(Lines) lines;
    lines_init(&lines, input->text, MIN(input->length, 256));
    while (lines_next(&lines))
        if (lines.length)
            return FIND("^\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{7}Z", lines.text, NULL);
    return FALSE;
}

static gboolean recognises(Input *input)
{
    if (starts_with_runner_stamp(input) && (archive_name_fits(input) || input_holds(input, "##[") ||
                                            input_holds(input, "Cleaning up orphan processes")))
        return TRUE;
    return has_header(input) || log_has_line(input, "##[group]Run ", HEADER_BYTES);
}

/* An archive that was unpacked leaves whole logs in a folder too, so content decides. */
static gboolean is_step_file(const Input *input, const ArchiveName *name)
{
    if (!name->name || !name->folder)
        return FALSE;
    if (g_str_equal(name->name, "Set up job"))
        return TRUE;
    return !has_header(input) && !(input_holds(input, "Cleaning up orphan processes") &&
                                   input_holds(input, "##[group]Run "));
}

/* The service's notes on a job from before it ran: "JOB/system.txt", or "1_JOB (1).txt". */
static const char *job_of_preparation(const Input *input, Document *document,
                                      const ArchiveName *name)
{
    Match match;
    if (!name->name)
        return name->folder;
    if (log_has_line(input, "##[section]Starting: Prepare job ", 256) && !has_header(input) &&
        FIND("^(.+?)(?: \\(\\d+\\))?$", name->name, &match))
        return span_copy(document, match.groups[1]);
    return NULL;
}

static gboolean read_raw_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    ArchiveName name = archive_name_of(input, document);
    const char *prepared = job_of_preparation(input, document, &name);
    gboolean is_step = !prepared && is_step_file(input, &name);

    GithubLog github;
    github_log_init(&github, input, document,
                    prepared || is_step ? RECORD_STEP_LOG : RECORD_JOB_LOG);
    github.log.record->name_hint = prepared ? prepared : is_step ? name.folder : name.name;

    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(&github.log, &lines)) {
        if (is_step && !github.steps_named) {
            github_log_begin_step(&github, name.name, lines.text);
            github.log.step.number = MAX(name.number, 1);
        } else if (github_log_starts_anew(&github, lines.text)) {
            github_log_finish(&github);
            github_log_init(&github, input, document, RECORD_JOB_LOG);
            is_step = FALSE;
        }
        github_log_line(&github, lines.text, lines.length);
    }
    github_log_finish(&github);
    return TRUE;
}

const Reader github_raw_log_reader = {"github-log", recognises, read_raw_log, TRUE};
