/* Reads the folders above the runs. The runs below one folder are a group. A group is a workflow of
 * its own, or one job of runs that several groups share, as in linux/2024-05-01 and
 * windows/2024-05-01. */
#pragma once

#include "placing/tree.h"

/* Fills in, for each file in a run of the tree, what its address takes from the tree. */
void run_groups_address(Tree *tree);

/* The path down to `node` as a `layout` setting would give it, with the node itself as the run. */
char *run_groups_layout(const TreeNode *node);
