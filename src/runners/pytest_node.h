/* Recovers pytest's own name for a test from what a report makes of it. */
#pragma once

#include "runners/runner.h"

/* Such as "tests/test_io.py::TestDisk::test_copy[a]". `is_sure` is FALSE where a slash in it may be
 * a dot. The caller frees it. */
char *pytest_node_id(const KnownTest *test, gboolean *is_sure);
