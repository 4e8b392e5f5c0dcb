/* The tables of runs and of workflows, and a job's columns in any table. */
#pragma once

#include "site/plan.h"

/* For parts/run-table.html: the run, how many of its jobs failed, and why. */
Data *run_row_new(const Page *page, const Run *run);

/* `runs`: `count` of the Run in `runs`, going back from the one that is `skip` from its end. */
void put_runs(const Page *page, Data *data, const GPtrArray *runs, guint skip, guint count);

/* `workflows`: the worst first, each with a strip of its last `strip_length` runs. */
void put_workflows(const Page *page, Data *data, guint limit, guint strip_length);

/* `state` and `sentence`, for the default branch. */
void put_workflow_state(const Page *page, Data *data, const Workflow *workflow);

/* link_job, with its reason for a cancellation, its tests, and its times. */
Data *job_row_new(const Page *page, const Job *job);
