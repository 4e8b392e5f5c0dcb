/* `fetch` saves each run in a folder named after its id, with the service's description of it. Such
 * a run stands alone: but for precedents, its place does not depend on any other file. While all
 * runs do, only those whose folders gained a file need to be placed again. */
#pragma once

#include "base/span.h"
#include "placing/runs.h"

/* The digits of the path's first folder that is a number, such as "412" in "CI/412-1/run.json". Its
 * text is NULL if there is none. */
Span standalone_id(const char *path);

gboolean run_stands_alone(const PlacedRun *run);
