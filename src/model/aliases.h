/* The `[aliases]` setting: the new names of tests, suites and jobs that were renamed. */
#pragma once

#include "model/settings.h"

/* Each returns what it was given where no alias applies. A new name is borrowed from the settings,
 * or lies in `text`. An old name may lead to a new one that was renamed in turn. */
const char *alias_of(const Settings *settings, const char *name);

/* Returns whether it changed `suite` or `name`. */
gboolean alias_test(const Settings *settings, const char **suite, const char **name,
                    GStringChunk *text);
