/* How a log ends that no service has wrapped, as far as its lines show. */
#pragma once

#include "base/keywords.h"
#include "model/document.h"

typedef struct {
    Document *document;
    gboolean starts[256]; /* the first bytes of the tools' closing lines */
    const char *failure;  /* the first closing line that says so */
    const char *crash;
    const char *failing_totals;
    gboolean succeeded; /* a tool said so, and nothing but its trailer has followed */
    char last_line[256];
} Ending;

void ending_init(Ending *ending, Document *document);

/* Adds the words that make a line worth a closer look. */
void ending_add_clues(Keywords *clues);

/* `clues` has the flags of those words in the line. A NUL follows it. */
void ending_line(Ending *ending, const char *text, gsize length, guint64 clues);

/* Sets the job's status. A crash, and a failure that a later success does not cancel, become error
 * annotations. `summarised` says that a test runner's summary closes the log. Returns whether the
 * log shows its end. */
gboolean ending_finish(const Ending *ending, Record *record, gboolean summarised);
