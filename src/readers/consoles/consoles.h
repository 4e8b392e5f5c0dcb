/* Finds test runners' output in the lines of any log, in one pass. */
#pragma once

#include "base/keywords.h"
#include "model/document.h"

typedef struct Consoles Consoles;
enum { MOST_RUNNERS = 64 };

/* A bit for each runner. A project's own have the lowest, so they are offered a line first. */
typedef guint64 RunnerSet;

/* Runners, and the ways to tell which of them a line may open. */
typedef struct RunnerTable {
    const struct Runner *runners[MOST_RUNNERS]; /* NULL in the places of a project's own */
    guint count;
    RunnerSet by_first[256], by_last[256];
    Keywords *by_clue;
} RunnerTable;

/* Results go to `record`, in one set for each runner that is met. `own` has the project's own
 * runners, or is NULL. `depth` runners enclose the output. */
Consoles *consoles_new(const RunnerTable *table, const GPtrArray *own, Document *document,
                       Record *record, guint depth);
void consoles_free(Consoles *consoles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Consoles, consoles_free)

/* One line as Lines gives it, less the service's prefix. It ends in a NUL, and is not kept. `clues`
 * has the runners whose words it holds, or is NULL if those have not been looked for. Returns
 * whether a runner begins with the line. */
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
