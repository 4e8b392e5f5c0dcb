/* Finds the files and folders within a job's place that are jobs of their own, since they repeat
 * each other's tests: unit/gcc.xml and unit/clang.xml. What one run shows holds for the others too,
 * so that gcc.xml stays the same job on a night when clang.xml is missing. */
#pragma once

#include "placing/runs.h"

/* Sets each claim's `job_levels`. */
void repeats_find(const GPtrArray *runs, const ResultSource *results);
