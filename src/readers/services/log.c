#include "readers/services/log.h"

#include "readers/excerpts/matching.h"
#include "readers/services/ending.h"
#include "readers/services/tool_versions.h"

enum { LONGEST_STEP_NAME = 200, TAIL_BYTES = 4096 };

void log_init(Log *log, const Input *input, Document *document, RecordKind kind)
{
    Record *record = document_add_record(document, kind, AUTHORITY_LOG);
    *log = (Log){.document = document,
                 .record = record,
                 .input = input,
                 .consoles = consoles_for_log(document, record, input->formats),
                 .figures = printed_new(document, record),
                 .excerpter = excerpter_new()};
    clock_init(&log->clock, input->zone);
}

void log_clear(Log *log)
{
    g_clear_pointer(&log->consoles, consoles_free);
    g_clear_pointer(&log->figures, printed_free);
    g_clear_pointer(&log->excerpter, excerpter_free);
    kept_log_clear(&log->kept);
}

void log_gap(Log *log, Lines *lines)
{
    lines->text[0] = '\0';
    lines->length = 0;
    if (log->consoles)
        consoles_gap(log->consoles);
}

static gpointer gather_clues(G_GNUC_UNUSED gpointer unused)
{
    Keywords *clues = keywords_new();
    consoles_add_clues(clues);
    keywords_begin_next_set(clues);
    excerpt_clues_add(clues);
    keywords_begin_next_set(clues);
    ending_add_clues(clues);
    return clues;
}

static void find_clues(Log *log, const char *text, gsize length)
{
    static GOnce once = G_ONCE_INIT;
    memset(log->clues, 0, sizeof log->clues);
    keywords_find_sets(g_once(&once, gather_clues, NULL), text, length, log->clues);
}

void log_output(Log *log, const char *text, gsize length)
{
    find_clues(log, text, length);
    /* A wrapper around the runner may add a timestamp of its own. */
    gsize stamp = g_ascii_isdigit(*text) || *text == '[' ? clock_stamp_length(text) : 0;
    stamp += stamp && text[stamp];
    if (consoles_line(log->consoles, text + stamp, length - stamp, &log->clues[CLUES_OF_RUNNERS]))
        kept_log_note(&log->kept.borders, log->kept.line);
    kept_log_output(&log->kept, excerpter_line(log->excerpter, (Span){text, length},
                                               log->clues[CLUES_OF_EXCERPTS]));
    printed_line(log->figures, text + stamp, length - stamp);
    tool_versions_line(log->document, log->record, text, length);
}

void log_error_output(Log *log, const char *text, gsize length)
{
    find_clues(log, text, length);
    consoles_line(log->consoles, text, length, &log->clues[CLUES_OF_RUNNERS]);
    kept_log_output(&log->kept, excerpter_error_line(log->excerpter, (Span){text, length},
                                                     log->clues[CLUES_OF_EXCERPTS]));
}

void log_begin_step(Log *log, const char *name, double moment)
{
    log_end_step(log, STATUS_SUCCESS, moment);
    log->step = (Step){.number = ++log->steps_begun};
    kept_log_begin_step(&log->kept);
    log->step_started_at = moment;
    log->step_ended_at = NAN;
    if (log->steps_begun <= MOST_STEPS)
        log->step.name = document_text(
            log->document, name, (gssize)text_fit_words(name, strlen(name), LONGEST_STEP_NAME));
}

static void keep_step(Log *log, Status status, double moment)
{
    Step *step = &log->step;
    step->status = step->status == STATUS_UNKNOWN ? status : step->status;
    if (!isnan(log->step_ended_at))
        moment = log->step_ended_at;
    else if (step->status == STATUS_UNKNOWN)
        moment = NAN;
    step->duration = service_elapsed(log->step_started_at, moment);
    step->name = step->name ? step->name : "Unnamed step";
    service_add_step(log->document, log->record, *step);
    *step = (Step){0};
}

static void end_excerpt_step(Log *log, Status status)
{
    gboolean failed = status != STATUS_SUCCESS && status != STATUS_SKIPPED;
    guint steps_back = excerpter_end_step(log->excerpter, failed);
    if (failed)
        kept_log_fail_step(&log->kept, steps_back);
}

void log_end_step(Log *log, Status status, double moment)
{
    if (log->step.number == 0)
        return;
    consoles_end_step(log->consoles);
    end_excerpt_step(log, log->step.status == STATUS_UNKNOWN ? status : log->step.status);
    keep_step(log, status, moment);
}

gboolean log_end_output(Log *log)
{
    g_autoptr(Consoles) consoles = g_steal_pointer(&log->consoles);
    return consoles && consoles_finish(consoles);
}

void log_finish(Log *log, gboolean shows_end)
{
    JobFacts *job = &log->record->job;
    log_end_output(log);
    if (log->input->cut_short && job->status == STATUS_SUCCESS) {
        job->status = STATUS_UNKNOWN;
        log->record->status_stated = FALSE;
    }
    if (log->step.status != STATUS_UNKNOWN)
        end_excerpt_step(log, log->step.status);
    if (log->step.number)
        keep_step(log, job->status, clock_now(&log->clock));
    if (isnan(job->started_at))
        job->started_at = clock_started_at(&log->clock);
    if (isnan(job->duration) && shows_end)
        job->duration = service_elapsed(log->clock.first, clock_now(&log->clock));
    printed_finish(log->figures);
    excerpter_finish(log->excerpter, log->document, log->record);
    if (log->record->excerpts)
        log->record->kept_log = kept_log_text(&log->kept, log->input, log->document, log->record);
    if (job->status == STATUS_SUCCESS || job->status == STATUS_UNKNOWN)
        log->record->line_filter = seen_lines_filter(&log->seen);
}

void log_state_status(Log *log, Status status)
{
    JobFacts *job = &log->record->job;
    gboolean went_wrong = status == STATUS_FAILURE || status == STATUS_CANCELLED;
    if (status != STATUS_CANCELLED && !(went_wrong && job->cancel_reason == CANCEL_RUNNER_LOST))
        job->cancel_reason = CANCEL_NONE;
    if (!went_wrong || job->status != STATUS_TIMED_OUT)
        job->status = status;
    log->record->status_stated = status != STATUS_UNKNOWN;
}

gboolean log_ends_near(const Input *input, const char *text)
{
    gsize end = input_whole_length(input);
    g_autoptr(GString) tail = g_string_sized_new(TAIL_BYTES);
    input_copy(input, end - MIN(end, TAIL_BYTES), end, tail);
    return span_find((Span){tail->str, tail->len}, text) != NULL;
}

gboolean log_has_line(const Input *input, const char *start, gsize within)
{
    if (!input_starts_near(input, start, within))
        return FALSE;
    g_auto(Lines) lines;
    lines_init(&lines, input->text, MIN(input->length, within));
    while (lines_next(&lines))
        if (text_after(text_skip_blanks(lines.text + clock_stamp_length(lines.text)), start))
            return TRUE;
    return FALSE;
}
