/* Tells a workflow's name from a run's title. GitHub gives the title in place of the name where the
 * workflow sets `run-name:`, and for its own workflows such as Dependabot's. */
#pragma once

#include "model/facts.h"

/* `facts` is what all files say of their runs. Wherever `workflow` is only a title, it becomes the
 * name that other runs of that workflow's file have, or else the file's own, interned in `text`. */
void workflow_titles_settle(RunFacts *const *facts, guint count, GStringChunk *text);
