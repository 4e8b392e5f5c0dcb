/* Breakages: a subject's broken executions, joined where they may have begun with one commit. */
#pragma once

#include "findings/failures/subjects.h"

/* Adds those in `trails`, which have been judged, to `breakages`, and sets Failure.breakage.
 * Returns whether one is open. Their links go to `text`. */
gboolean breakages_add(GPtrArray *breakages, const BranchEvidence *evidence, const Subject *subject,
                       const Trails *trails, GStringChunk *text);
void breakage_free(gpointer data);
