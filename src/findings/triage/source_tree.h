/* Finds the repository's file behind a path in a report, or behind a test's class or module. */
#pragma once

#include "base/span.h"
#include "model/history.h"

typedef struct SourceTree SourceTree;

/* `files` has a path on each line, and may be NULL. Any thread may look things up. */
SourceTree *source_tree_new(const char *files);
void source_tree_free(SourceTree *tree);

/* The file that `path` means, whether it is absolute on a CI machine or relative to a subproject.
 * NULL if there is none, or several. */
const char *source_tree_find(const SourceTree *tree, const char *path);

/* Whether the repository has that file or, if its files are unknown, the path is relative. */
gboolean source_tree_may_have(const SourceTree *tree, const char *path);

/* The file that a test's names lead to, or NULL. For a package of Go, its name is "*_test.go". */
const char *source_tree_find_test(const SourceTree *tree, const Test *test);

/* A new copy with "/" for "\", and without "./" or "../" at its start. */
char *path_tidy(const char *path);

/* Whether one is the end of the other: "net/dial.c" and "/build/src/net/dial.c". */
gboolean paths_agree(const char *a, const char *b);

/* The name of its file, up to the first dot. */
Span path_stem(const char *path);

/* A new key that a file, its test and that test's class share: "threadpool" for each of
 * "src/thread_pool.cc", "test_thread_pool.py" and "ThreadPoolTest". It may be empty. */
char *path_topic(const char *path);

gboolean path_is_test(const char *path);
gboolean path_is_documentation(const char *path);
