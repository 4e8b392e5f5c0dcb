#pragma once

#include "site/plan.h"

/* `pulls`: the pull requests with the newest runs, and whose the failures in those runs are. */
void put_pulls(const Page *page, Data *data, guint limit, guint runs_each);

/* `descriptions`: those of the pull requests in the history, the latest first. */
void put_descriptions(const Page *page, Data *data, gboolean only_disabling);
