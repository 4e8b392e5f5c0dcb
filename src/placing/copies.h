/* Finds what would count twice: a run that lies in two places, a file that came twice, and a file
 * that a later version replaces. */
#pragma once

#include "placing/runs.h"

/* Removes from `runs` those that are copies, and gives their claims RULE_COPY. */
void copies_drop_runs(GPtrArray *runs);

/* The claims of one attempt that count. The others get RULE_COPY or RULE_OVERWRITTEN. */
GPtrArray *copies_drop_claims(const GPtrArray *claims, const ResultSource *results);

/* Whether `newer` is a later version of the file that `older` is from. */
gboolean claim_overwrites(const Claim *newer, const Claim *older);
