/* What the readers of all logs share. A reader takes the service's prefix and markers off each
 * line, and hands the rest to a Log, which finds tests, figures and excerpts in it and keeps the
 * steps. */
#pragma once

#include "model/line_filter.h"
#include "readers/consoles/built_in.h"
#include "readers/excerpts/excerpter.h"
#include "readers/figures/printed.h"
#include "readers/lines.h"
#include "readers/services/clock.h"
#include "readers/services/kept_log.h"
#include "readers/services/service.h"

/* One search of each line finds the words that matter to each of these. */
enum { CLUES_OF_RUNNERS, CLUES_OF_EXCERPTS, CLUES_OF_ENDINGS, CLUE_SETS };

typedef struct {
    Document *document;
    Record *record;
    Clock clock;
    Step step; /* the open one; its number is 0 between steps */
    double step_started_at;
    double step_ended_at; /* set it where a step's output or verdict comes after its end */

    const Input *input;
    gint64 steps_begun;
    Consoles *consoles;
    Printed *figures;
    Excerpter *excerpter;
    KeptLog kept;
    SeenLines seen;
    guint64 clues[CLUE_SETS]; /* of the last line of output */
} Log;

/* Adds a record of this kind to the document. */
void log_init(Log *log, const Input *input, Document *document, RecordKind kind);
void log_clear(Log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Log, log_clear)

/* The line says that a kept log lacks some here. It becomes a blank one. */
void log_gap(Log *log, Lines *lines);

/* lines_next, for a reader that feeds the lines to `log`. Editors and terminals pad lines, so
 * spaces at the end are dropped. */
static inline gboolean log_next_line(Log *log, Lines *lines)
{
    if (!lines_next(lines))
        return FALSE;
    kept_log_line(&log->kept, lines);
    if (lines->length == strlen(KEPT_LOG_GAP) && g_str_equal(lines->text, KEPT_LOG_GAP))
        log_gap(log, lines);
    while (lines->length && lines->text[lines->length - 1] == ' ')
        lines->text[--lines->length] = '\0';
    seen_lines_add(&log->seen, lines->text, lines->length);
    if (lines->unterminated && log->consoles)
        consoles_expect_cut(log->consoles);
    return TRUE;
}

/* What the job printed. */
void log_output(Log *log, const char *text, gsize length);

/* A line that the service marks as an error, without the mark. */
void log_error_output(Log *log, const char *text, gsize length);

/* Ends the open step, as a success unless the reader has set `step.status`, and opens the next. */
void log_begin_step(Log *log, const char *name, double moment);

/* `status` holds unless the reader has set `step.status`. Does nothing between steps. */
void log_end_step(Log *log, Status status, double moment);

/* Ends the runners' output, and returns whether a runner's summary closes the log. */
gboolean log_end_output(Log *log);

/* Call it last, with the job's status set as far as the log shows it. A step that is still open
 * ends with the job. Start and duration come from the clock unless the reader has set them, and
 * only a log that shows the job's end gives a duration. */
void log_finish(Log *log, gboolean shows_end);

/* Sets the job's status to the service's own word, unless a more telling reason to stop is known.
 */
void log_state_status(Log *log, Status status);

/* Whether the last few thousand bytes hold `text`. */
gboolean log_ends_near(const Input *input, const char *text);

/* Whether one of the lines within the first `within` bytes starts with `start`, once colour codes
 * and a timestamp are off. */
gboolean log_has_line(const Input *input, const char *start, gsize within);
