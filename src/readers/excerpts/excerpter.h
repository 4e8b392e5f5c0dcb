/* Picks the passages of a log that say why its job failed. It keeps a bounded stretch of the lines
 * that it is given, and searches them only if the job failed. */
#pragma once

#include "model/document.h"
#include "readers/excerpts/rules.h"

/* A step that fails without a word often acts on what one of the last few steps found. */
enum { MOST_STEPS_TO_CAUSE = 3 };

typedef struct Excerpter Excerpter;

Excerpter *excerpter_new(void);
void excerpter_free(Excerpter *excerpter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Excerpter, excerpter_free)

/* A line of output, as for consoles_line. The echoed script of a step is not output. `clues` has
 * the flags of excerpt_clues_add that it holds. Returns what the line is a sign of. */
FailureSign excerpter_line(Excerpter *excerpter, Span line, guint64 clues);

/* A line that the service marks as an error, without the mark. */
FailureSign excerpter_error_line(Excerpter *excerpter, Span line, guint64 clues);

/* The lines since the last call were one step. Logs without steps never call this, nor does a
 * last step whose outcome is only inferred from the job's. Returns how many steps before a failed
 * one its cause is sought. */
guint excerpter_end_step(Excerpter *excerpter, gboolean failed);

/* Adds excerpts and compiler diagnostics to `record`, or its noise where the log shows a success.
 * Those of a log with no sign of failure have the key 0, and count only if the job failed.
 * Call it last, when the record has its status and its results. */
void excerpter_finish(Excerpter *excerpter, Document *document, Record *record);
