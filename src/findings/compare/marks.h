/* Whose failure it is. */
#pragma once

#include "findings/compare.h"

typedef struct {
    Mark mark;
    const Flake *flake;
    const Breakage *breakage;
} Blame;

/* `before` is the same failure in the job that it is compared with, or NULL. `passed_before` says
 * that the test passed there. */
Blame marks_blame(const Findings *findings, const Failure *failure, const Failure *before,
                  gboolean passed_before);

/* Whether a flake may well fail in that many of a run's cells at once. */
gboolean marks_flake_explains(const Flake *flake, guint failing, guint cells);
