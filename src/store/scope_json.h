#pragma once

#include "model/findings.h"

/* The JSON array of a `confined_to` column. `series`, which may be NULL, are the cells that the
 * finding holds. If no axis sets them apart from others, their names stand, since [] means
 * everywhere. The caller frees it. */
char *store_scope_json(const Scope *scope, const GPtrArray *series);
