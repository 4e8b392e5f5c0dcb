/* Keeps a repository or a workflow whole when it is renamed. */
#pragma once

#include "model/facts.h"

/* `facts` is what all files say of their runs. Projects that a service gives one id take the newest
 * of their names, and keep the oldest as `first_project`. So do the workflows of one file. */
void renames_settle(RunFacts *const *facts, guint count);
