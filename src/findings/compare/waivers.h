/* What the waivers in notes excuse in a run. */
#pragma once

#include "findings/compare.h"

/* Sets Difference.waiver and Comparison.unwaived. `jobs` are the run's latest. */
void waivers_apply(const Findings *findings, Comparison *comparison, const GPtrArray *jobs);
