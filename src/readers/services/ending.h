/* How a log ends that no service has wrapped, as far as its lines show. */
#pragma once

#include "readers/lines.h"
#include "readers/reader.h"

typedef struct {
    Document *document;
    const Input *input;
    gsize clue_end;       /* where in the input the next word ends that makes a line worth a look */
    guint64 clue;         /* what that word suggests; 0 if there is no more */
    gboolean starts[256]; /* the first bytes of the tools' closing lines */
    const char *failure;  /* the first closing line that says so */
    const char *crash;
    const char *failing_totals;
    gboolean succeeded; /* a tool said so, and nothing but its trailer has followed */
    char last_line[256];
} Ending;

void ending_init(Ending *ending, const Input *input, Document *document);

/* The current line, less its first `prefix` bytes. */
void ending_line(Ending *ending, const Lines *lines, gsize prefix);

/* Sets the job's status. A crash, and a failure that a later success does not cancel, become error
 * annotations. `summarised` says that a test runner's summary closes the log. Returns whether the
 * log shows its end. */
gboolean ending_finish(const Ending *ending, Record *record, gboolean summarised);
