#pragma once

#include "findings/compare.h"
#include "site/plan.h"

/* The listings new_failures, known_failures, unresolved, resolved, not_rerun and newly_passing,
 * each for parts/differences.html, and `outages`, into which the tests that an outage took are
 * folded. */
void put_differences(const Page *page, Data *data, const Comparison *comparison, guint limit);

/* Its test or job. */
const Data *link_difference(const Page *page, const Difference *difference);
