/* What a verdict rests on, and how old that is, for parts/basis.html and parts/stale.html. */
#pragma once

#include "site/plan.h"

/* `basis`: {run, since}, the run that decided and the later ones that came to no end. */
void put_workflow_basis(const Page *page, Data *data, const WorkflowState *state);

/* The same of the workflow that decides a branch or, for NULL, all default branches. */
void put_branch_basis(const Page *page, Data *data, const Branch *branch);

/* `stale`: {day, days}. A site has no clock, so a script shows the warning that many days after
 * the day of the newest run. */
void put_staleness(const Page *page, Data *data);
