/* What the jobs took week by week, and this month beside the last. */
#pragma once

#include "model/settings.h"
#include "model/trends.h"

/* `costs` holds ProjectCost. The caller frees `weeks`. */
Calendar calendar_make(const History *history, const Settings *settings, const GArray *costs);
