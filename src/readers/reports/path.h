/* Paths through an outline, such as "suites/cases[status=failed]/name". docs/formats.md has the
 * syntax. */
#pragma once

#include "readers/outline.h"

typedef struct Path Path;

/* Parses the path at `*at`, and moves that to the first character that is no part of it. Adds the
 * names in the path to `vocabulary`. */
Path *path_parse(const char **at, Vocabulary *vocabulary, GError **error);
void path_free(Path *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, path_free)

/* Appends the nodes that the path leads to from `node`. */
void path_collect(const Path *path, Outline *outline, const Node *node, GPtrArray *found);

/* Whether it leads anywhere. */
gboolean path_exists(const Path *path, Outline *outline, const Node *node);

/* Whether paths have done so much more work than the outline's size explains that they now find
 * nothing. This keeps a careless description from hanging a build. */
gboolean path_gave_up(const Outline *outline);
