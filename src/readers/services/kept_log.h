/* Chooses the part of a log that the history keeps, so that a later reader can find the same
 * failures in it: the failed steps, and of long ones the start, the end and what surrounds each
 * alarming line. It notes only places in the text, and copies nothing until the job has failed. */
#pragma once

#include "readers/excerpts/excerpter.h"
#include "readers/lines.h"
#include "readers/reader.h"

/* Whole lines, by their offsets in the input. */
typedef struct {
    gsize start, end;
} Stretch;

/* Stands in a kept log for the lines that are left out. */
#define KEPT_LOG_GAP "[… lines left out …]"

typedef struct {
    gsize line_count;
    gsize first_line;
    Stretch line; /* the current one, with its line end */
    /* The line before it. Where the job's output and the service's own lines meet, both are kept,
     * or a reader would take the one for the other. */
    gsize last_line;
    gboolean is_output, was_output;
    GArray *borders; /* Stretch: those, and the lines with which a test runner begins */
    /* Where the latest steps began, the open one first. */
    gsize step_starts[MOST_STEPS_TO_CAUSE + 1];
    GArray *failed_steps;       /* Stretch */
    GArray *alarms[SIGN_COUNT]; /* Stretch: the first and the last lines with each sign */
} KeptLog;

void kept_log_clear(KeptLog *kept);

/* Adds to `*stretches`, which keeps the first and the last few hundred. */
void kept_log_note(GArray **stretches, Stretch stretch);

/* Moves on to the line that `lines` has just read. */
static inline void kept_log_line(KeptLog *kept, const Lines *lines)
{
    if (kept->line_count++ == 0)
        kept->first_line = lines_offset(lines, lines->raw);
    else if (kept->is_output != kept->was_output && kept->line_count > 2)
        kept_log_note(&kept->borders, (Stretch){kept->last_line, kept->line.end});
    kept->last_line = kept->line.start;
    kept->line = (Stretch){lines_offset(lines, lines->raw), lines_offset(lines, lines->next)};
    kept->was_output = kept->is_output;
    kept->is_output = FALSE;
}

/* Each of these is about the current line. */
static inline void kept_log_output(KeptLog *kept, FailureSign sign)
{
    kept->is_output = TRUE;
    if (sign != SIGN_NONE && kept->line_count)
        kept_log_note(&kept->alarms[sign], kept->line);
}

void kept_log_begin_step(KeptLog *kept);
void kept_log_fail_step(KeptLog *kept, guint steps_back);

/* At most KEPT_LOG_LIMIT bytes: whole lines as the service wrote them, but without colour codes.
 * Without a failed step, the whole log counts as one. */
const char *kept_log_text(KeptLog *kept, const Input *input, Document *document,
                          const Record *record);
