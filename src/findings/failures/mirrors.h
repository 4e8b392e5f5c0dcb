/* Mirrors: failures of a job that only sums up the others, such as "All checks passed". */
#pragma once

#include "findings/failures/list.h"

/* Sets Failure.is_mirror. Outages must have been found. */
void mirrors_mark(const FailureList *list);
