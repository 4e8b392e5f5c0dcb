#pragma once

#include "site/plan.h"

/* `pulls`: the pull requests with the newest runs, and whose the failures in those runs are. */
void put_pulls(const Page *page, Data *data, guint limit, guint runs_each);
