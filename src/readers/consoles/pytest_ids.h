/* pytest's node ids, "tests/test_db.py::TestPool::test_size[a - b]". */
#pragma once

#include "readers/consoles/scan.h"

typedef struct {
    Span suite; /* "tests.test_db.TestPool", in the buffer that was given */
    Span name;  /* "test_size[a - b]" */
} PytestName;

/* The id at the start of `text`, which is empty if there is none. Since parameters can hold
 * anything, they end at the first "]" that the line's end, a verdict or " - " follows. */
Span pytest_find_id(Span text);

/* The names that pytest's JUnit gives. A file's id stays whole, and has no suite. */
PytestName pytest_name(Span id, GString *buffer);

/* The same from a file, which may be empty, and a heading such as "TestPool.test_size[a - b]". */
PytestName pytest_name_from_heading(Span file, Span heading, GString *buffer);

/* The heading under which pytest reports on this id. The caller frees it. */
char *pytest_heading(Span id);
