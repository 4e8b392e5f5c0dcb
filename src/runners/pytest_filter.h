/* pytest's `select` and `leave_out_with_care`; see TestRunner. */
#pragma once

#include <glib.h>

void pytest_select(GString *arguments, const GPtrArray *keep, const GPtrArray *drop);
void pytest_leave_out(GString *filter, GArray *candidates);
