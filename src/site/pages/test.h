/* What templates/test.html shows of a test. Its own page and the viewer both draw this. */
#pragma once

#include "site/parts/test_results.h"

/* Adds a map to `list` for each of the batch's tests. */
void add_tests(const Page *page, Data *list, const TestBatch *batch);
