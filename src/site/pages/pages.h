/* Each of these adds the files of one kind to the plan; site.c has the table of them. */
#pragma once

#include "model/triage.h"
#include "site/plan.h"

/* With the data of each run and the lists, these keep a site under 20,000 files. */
enum {
    NEWEST_RUN_PAGES = 1000,
    RUN_PAGE_LIMIT = 2500,
    RUN_PAGE_JOB_LIMIT = 60000, /* over all run pages */
    LOG_PAGE_LIMIT = 200,
    JOB_PAGE_LIMIT = 2000,
    WORKFLOW_PAGE_LIMIT = 1000,
    BRANCH_PAGE_LIMIT = 200,
    TEST_PAGE_LIMIT = 500,
    INCIDENT_PAGE_LIMIT = 500,
    GROUP_PAGE_LIMIT = 500,
    FIGURE_PAGE_LIMIT = 2000,
};

void plan_badges(Site *site);
void plan_benchmark_pages(Site *site);
void plan_branch_pages(Site *site);
void plan_disabled_page(Site *site);
void plan_failures_page(Site *site);
void plan_feed(Site *site);
void plan_flaky_page(Site *site);
void plan_group_pages(Site *site);
void plan_health_page(Site *site);
void plan_incident_pages(Site *site);
void plan_job_pages(Site *site);
void plan_log_pages(Site *site);
void plan_overview(Site *site);
void plan_owner_pages(Site *site);
void plan_pulls_page(Site *site);
void plan_run_pages(Site *site);
void plan_run_times_page(Site *site);
void plan_sources_page(Site *site);
void plan_summary(Site *site);
void plan_test_pages(Site *site);
void plan_workflow_pages(Site *site);

void plan_owner_feed(Site *site, const Owner *owner);
const char *owner_feed_path(Arena *arena, const Owner *owner);

/* The path of a workflow's badge, and of a branch's. */
const char *badge_path(Arena *arena, const Workflow *workflow);
const char *branch_badge_path(Arena *arena, const Branch *branch);

/* {branch, state, status_reason, open_incidents, badge} */
Data *branch_row_new(const Page *page, const Branch *branch);
