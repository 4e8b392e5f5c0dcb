/* Claims: the sets of a subject's streaks that might be one breakage. */
#pragma once

#include "findings/failures/streaks.h"

typedef struct {
    guint begin, end; /* in `members` */
    guint size;       /* failures in its block; left to the caller */
} Claim;

/* Returns a Claim for each streak of several failures, and for the streaks of each slice that
 * failed as a whole. Adds their streaks to `members`, and marks them as suspect. */
GArray *claims_find(const Findings *findings, const Subject *subject, GArray *streaks,
                    Slices *slices, GPtrArray *members);
