#pragma once

#include "model/findings.h"

/* The views' `confined_to`: a JSON array of the scope's values. The caller frees it. */
char *store_scope_json(const Scope *scope);
