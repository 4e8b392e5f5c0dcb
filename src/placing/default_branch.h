/* Which branch is the default one, and which runs count as its history. */
#pragma once

#include "model/history.h"
#include "model/settings.h"

/* By name alone, the branch that is likelier to be the default comes first. */
int default_branch_compare(const char *a, const char *b, const Settings *settings);

/* Sets the project's default branch, and says of each of its runs whether it is on it. */
void default_branch_find(Project *project, const Settings *settings);
