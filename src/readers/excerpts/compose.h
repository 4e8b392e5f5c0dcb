/* Puts passages together into excerpts of at most 30 lines and 4,000 bytes. */
#pragma once

#include "model/document.h"

/* Adds the excerpt of the best of `leads` (Lead, which it sorts), then a few to fall back on if a
 * passing log has the same deciding line. */
void compose_excerpts(GPtrArray *leads, Document *document, Record *record);
