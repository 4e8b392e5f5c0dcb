/* Learns from all runs of a workflow what each file is for. An empty junit.xml is a report that
 * went wrong if other nights have one there, and a server.log is not. */
#pragma once

#include "placing/precedents.h"
#include "placing/runs.h"

/* Sets each claim's `role` and `usually_passes`. Then removes from `runs` those that only stray
 * files make, and gives their claims RULE_CLUTTER. */
void roles_assign(GPtrArray *runs, Precedents *precedents);
