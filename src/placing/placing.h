/* Records in, runs out. Nothing here touches a file or a database; docs/inputs.md gives the rules.
 * jobs.h, results.h and merge.h take each run on from here, and are needed only where it changed.
 */
#pragma once

#include "model/account.h"
#include "placing/runs.h"

typedef struct {
    GPtrArray *runs; /* PlacedRun */
    GArray *remarks; /* Remark */
    AddressBook *book;
} Placing;

/* `claims` holds Claim. Each gets its address, run rule and
 * role. Fails on a `layout` setting that makes no sense. */
Placing *placing_new(GArray *claims, const Settings *settings, const ResultSource *results,
                     GError **error);
void placing_free(Placing *placing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placing, placing_free)

/* Changes whenever anything does that the run's jobs and facts are made from. */
gint64 placing_fingerprint(const PlacedRun *run, const Settings *settings);
