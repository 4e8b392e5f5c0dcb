/* Incidents: breakages that began with one cause, or are of one test, and suspect the same commit.
 */
#pragma once

#include "findings/failures/list.h"

/* Returns Incident, ranked, and sets Breakage.incident. Their links go to `text`. */
GPtrArray *incidents_find(const FailureList *list, const GPtrArray *breakages, GStringChunk *text);
