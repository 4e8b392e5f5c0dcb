/* Finds test runners' output in the lines of any log, in one pass. */
#pragma once

#include "base/keywords.h"
#include "model/document.h"

typedef struct Consoles Consoles;
struct Formats;

/* Results go to `record`, in one set for each runner that is met. */
Consoles *consoles_new(Document *document, Record *record, const struct Formats *formats);
/* For the output of a test that `depth` runners enclose. */
Consoles *consoles_new_nested(Document *document, Record *record, guint depth);
void consoles_free(Consoles *consoles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Consoles, consoles_free)

/* Adds the words with which runners begin. */
void consoles_add_clues(Keywords *clues);

/* One line as Lines gives it, less the service's prefix. It ends in a NUL, and is not kept.
 * `clues` has the flags of those words in it, or is NULL if they have not been looked for. Returns
 * whether a runner begins with it. */
gboolean consoles_line(Consoles *consoles, const char *text, gsize length, const guint64 *clues);

/* The next line is the last and has no line end, so it may be half a line. */
void consoles_expect_cut(Consoles *consoles);

/* Lines are missing here, so a test that has no verdict by the end is not taken for a failure. */
void consoles_gap(Consoles *consoles);

/* The step ended, and with it any runner that was still going. */
void consoles_end_step(Consoles *consoles);

/* Returns whether the log closes with the summary of a runner's whole run, which is the nearest
 * thing to an end marker that a plain log has. */
gboolean consoles_finish(Consoles *consoles);
