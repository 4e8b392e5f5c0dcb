/* Flakes: what is left of a subject's failures once outages and breakages are taken out. */
#pragma once

#include "findings/failures/subjects.h"

/* NULL if the subject is not flaky. `all` holds its Trails, which have been judged. Sets
 * Failure.flake. */
Flake *flake_new(const BranchEvidence *evidence, const Subject *subject, const GArray *all);
void flake_free(gpointer data);
