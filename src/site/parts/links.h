/* How one thing is named and linked on the page of another. Each has a `name` and an `href`, which
 * is relative to the site's root, or null if the thing has no page. NULL gives NULL. */
#pragma once

#include "site/parts/state.h"
#include "site/plan.h"

/* Call once the plan is complete. */
void links_prepare(Site *site);

/* {key, word} */
const Data *link_state(const Page *page, State state);

const Data *link_workflow(const Page *page, const Workflow *workflow);
const Data *link_branch(const Page *page, const Branch *branch);
const Data *link_series(const Page *page, const Series *series);
const Data *link_run(const Page *page, const Run *run);
const Data *link_group(const Page *page, const FailureGroup *group);

/* {name, url} */
const Data *link_commit(const Page *page, const Project *project, const char *commit);

/* The job's place on the page of its run, with its `state`, `run` and `series`. */
Data *link_job(const Page *page, const Job *job);
const char *job_href(const Page *page, const Job *job);
const char *job_log_href(const Page *page, const Job *job); /* at its cause; NULL if none */
const char *job_anchor(Arena *arena, const Job *job);

const Data *link_test(const Page *page, guint32 test);
const Data *link_unknown_test(const Page *page, const char *name); /* one that has no result */

/* The test or, for NO_TEST, the jobs that are called `name`, of which `job` is one. */
const Data *link_subject(const Page *page, guint32 test, const char *name, const Job *job);
const char *test_href(const Page *page, guint32 test);

const char *workflow_name(const Workflow *workflow);
const char *branch_name(const Branch *branch);

/* The distinct "axis: value" pairs of some Series, for a table's filter. */
void put_axis_filter(const Page *page, Data *data, const Series *const *series, guint count);

/* "#412 · 2025-03-04 · main · 1a2b3c4 · Failed", for where only plain text can stand. */
const char *run_description(const Page *page, const Run *run);
