/* Walks the tree from the top, and finds the level at which its runs lie. */
#pragma once

#include "placing/tree.h"

/* Siblings that were not taken for runs, although they may be. */
typedef struct {
    TreeNode *first, *last;
    gboolean is_likely; /* their names differ only by a number, a version or an id */
} Doubt;

/* Sets the rule and label of each node that is a run, and appends Doubt to `doubts`. */
void siblings_find_runs(Tree *tree, GArray *doubts);
