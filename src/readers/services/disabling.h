/* Tells from a pull request's wording whether it turns tests off. */
#pragma once

#include <glib.h>

/* Either text may be NULL. */
gboolean pull_disables_tests(const char *title, const char *body);
