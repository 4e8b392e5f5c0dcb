/* Failure groups. A group takes its id from its oldest message, so newer runs never change it. */
#pragma once

#include "findings/failures/list.h"

/* Returns FailureGroup, largest first, and sets Failure.group. A try that a retry mended has a
 * group only if it names a cause. Titles go to `text`. */
GPtrArray *groups_find(const FailureList *list, GStringChunk *text);

/* The group and the known issue that most of `failures` share; each may be NULL. */
const FailureGroup *groups_commonest(const GPtrArray *failures, const KnownIssue **issue);
