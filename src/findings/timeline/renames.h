/* Tests that were plainly renamed on a branch, so that their history can go on. */
#pragma once

#include "findings/timeline/lanes.h"

typedef struct Renames Renames;

/* Looks at the window of `lanes`, which are those of all jobs on a branch. */
Renames *renames_find(const History *history, const GPtrArray *lanes);
void renames_free(Renames *renames);

/* The test's latest name, which is mostly its own. */
guint32 renames_latest(const Renames *renames, guint32 test);

/* The name that the test had just before, or NO_TEST. */
guint32 renames_former(const Renames *renames, guint32 test);
