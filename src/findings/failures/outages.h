/* Outages: a lost runner, or many unrelated tests that fail in one job for one cause. Where the
 * same happens run after run, or in a whole slice of the matrix, it is a breakage. */
#pragma once

#include "findings/failures/reruns.h"

/* Returns Outage, oldest first, and sets Failure.outage. Groups must have been found. */
GPtrArray *outages_find(const FailureList *list, Reruns *reruns);
