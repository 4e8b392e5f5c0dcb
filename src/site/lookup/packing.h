/* Data as JSON in which each distinct value stands once: [SCALARS, NODES].
 *
 * A node is a list of references. A map's starts with the list of its keys, and a list's with null.
 * Reference 3n is scalar n, 3n + 1 is node n, and 3n + 2 is the whole number n. A node refers only
 * to earlier ones, and the last is the root. {"a": [7]} is [[null,"a"],[[0,23],[0,3],[4,1]]]. */
#pragma once

#include "site/engine/data.h"

void pack_data(const Data *data, GString *out);
