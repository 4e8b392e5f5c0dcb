/* Reads the folders above the runs. Each path down to a set of runs is a lane: a workflow of its
 * own or, as in linux/2024-05-01 and windows/2024-05-01, one job of runs that several lanes share.
 */
#pragma once

#include "placing/tree.h"

/* Fills in, for each file in a run of the tree, what its address takes from the tree. */
void lanes_address(Tree *tree);

/* The path down to `node` as a `layout` setting would give it, with the node itself as the run. */
char *lanes_layout(const Node *node);
