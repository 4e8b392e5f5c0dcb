/* Run time, price and run duration by week and by month, for parts/calendar.html. */
#pragma once

#include "site/plan.h"

/* `first_day` and `last_day` of the window's runs. The last is null if it is the first. */
void put_window_dates(const Page *page, Data *data);

/* `weeks` and `months`, each null if there is nothing to compare. */
void put_calendar(const Page *page, Data *data);
