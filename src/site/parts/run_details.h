/* What the jobs of a run say beside their results, folded so that nothing stands twice.
 * `jobs` holds Job. */
#pragma once

#include "site/plan.h"

/* `environment`: each key with its values and, where the jobs differ, whose they are. */
void put_environment(const Page *page, Data *data, const GPtrArray *jobs);

/* `annotations`: by level and then by how many jobs have them. */
void put_annotations(const Page *page, Data *data, const Run *run, const GPtrArray *jobs);
