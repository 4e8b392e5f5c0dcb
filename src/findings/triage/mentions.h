/* The files that a failure names. */
#pragma once

#include "findings/triage/source_tree.h"
#include "model/triage.h"

/* A new array of Mention, in the order of the message, which owns their paths. */
GArray *mentions_find(const Findings *findings, const SourceTree *tree, const Failure *failure);
