/* Some runners' reports spell a test otherwise than their consoles or their JUnit do. A description
 * picks one of these rules with "naming = NAME", so that a test has one name in all of them. */
#pragma once

#include "readers/reports/report.h"

/* Changes the result that was just added. `line` is the report's own number, or NAN. */
typedef void (*Naming)(Report *report, Result *result, double line);

Naming naming_find(const char *name, GError **error);

/* A test file's path from the root of its project, with "/" between folders. Reports give absolute
 * paths and do not say where that root is, so it is known only for the checkouts of CI services,
 * and otherwise taken to be above the first folder with a name such as "src" or "test". */
const char *naming_project_path(Report *report, const char *path);
