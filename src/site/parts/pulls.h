/* Pull requests, from their runs and their descriptions. */
#pragma once

#include "site/plan.h"

/* `pulls`: those with the newest runs, and whose the failures in those runs are. `in_full` adds
 * their descriptions, and then the pull requests that have nothing else. */
void put_pulls(const Page *page, Data *data, guint limit, gboolean in_full);

/* `descriptions`: those of the pull requests that disable tests, the latest first. */
void put_disabling_pulls(const Page *page, Data *data);

/* "pulls.html#pr-431". An old one may have left that page. */
const char *pull_href(const Page *page, const Project *project, gint64 number);
