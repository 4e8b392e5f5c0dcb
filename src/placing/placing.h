/* Records in, runs out. Nothing here touches a file or a database; docs/inputs.md gives the rules.
 * jobs.h, results.h and merge.h take each run on from here, and are needed only where it changed.
 */
#pragma once

#include "model/account.h"
#include "placing/precedents.h"
#include "placing/runs.h"

typedef struct {
    GPtrArray *runs; /* PlacedRun */
    GArray *remarks; /* Remark */
    AddressBook *book;
    gboolean all_stand_alone; /* every claim is in a run that does */
    gboolean has_renames;     /* a project or a workflow is stated under several names */
} Placing;

/* All that placing works on. */
typedef struct {
    GArray *claims; /* Claim; each gets its address, run rule and role */
    const ResultSource *results;
    Precedents *precedents;
    /* Where only some runs are placed and the last placing `has_renames`: the RunFacts of the other
     * claims that state a workflow's file or a project's id. Otherwise NULL. */
    GArray *other_runs;
} PlacingInput;

/* Fails on a `layout` setting that makes no sense. */
Placing *placing_new(const PlacingInput *input, const Settings *settings, GError **error);
void placing_free(Placing *placing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placing, placing_free)

/* Changes whenever anything does that the run's jobs and facts are made from. */
gint64 placing_fingerprint(const PlacedRun *run, const Settings *settings);
