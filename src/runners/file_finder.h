/* Finds which of some paths holds a test. A path may be a file, a folder or a package:
 * "src/test/java/a/B.java" holds the suite "a.B", and "tests/test_a.py" holds "tests.test_a.TestB".
 */
#pragma once

#include "runners/runner.h"

typedef struct FileFinder FileFinder;

FileFinder *file_finder_new(const GPtrArray *paths);
void file_finder_free(FileFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileFinder, file_finder_free)

/* An index into the paths, or -1. */
gint file_finder_find(const FileFinder *finder, const KnownTest *test);
