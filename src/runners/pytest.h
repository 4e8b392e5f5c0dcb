/* What pytest.c and pytest_filter.c share. */
#pragma once

#include "runners/runner.h"

/* Such as "tests/test_io.py::TestDisk::test_copy[a]". `is_sure` is FALSE where a slash in it may be
 * a dot. The caller frees it. */
char *pytest_node_id(const KnownTest *test, gboolean *is_sure);

/* The runner's `select` and `leave_out_with_care`. */
void pytest_select(GString *arguments, const GPtrArray *keep, const GPtrArray *drop);
void pytest_leave_out(GString *filter, GArray *candidates);
