/* The jobs and steps that set a run's duration, for parts/critical-path.html. */
#pragma once

#include "site/plan.h"

/* Puts `critical_path`, which is null if it is unknown or would say nothing. */
void put_critical_path(const Page *page, Data *data, const Run *run);
