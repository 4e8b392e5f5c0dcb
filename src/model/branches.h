/* The branches that have a history, and how each stands. outcomes/branch.h computes them. */
#pragma once

#include "model/history.h"

/* A series as it stands on a branch. */
typedef struct {
    const Series *series;
    const Job *job;        /* its latest that ran to an end, else its latest */
    const Job *red_since;  /* the first of the failures that lead up to `job`; NULL unless red */
    const Job *last_green; /* or NULL */
    guint red_runs;        /* how many runs in a row it has failed */
    gboolean is_missing;   /* it nearly always reports, and the workflow's latest run lacks it */
} CellState;

/* A workflow as it stands on a branch. */
typedef struct {
    const Workflow *workflow;
    const Run *run; /* the last attempt of its latest run that came to an end, else of its latest;
                       NULL if it never ran there */
    Status status;
    const char *reason;
    GArray *cells; /* CellState, in the workflow's order; none that has left the matrix */
    guint red_count;
    const Series **new_names; /* by series_position: what each was renamed to, or NULL */
} WorkflowState;

/* The outcome of a branch, or of several. Only the workflows that are current count. */
typedef struct {
    Status status; /* success, failure or unknown */
    const char *reason;
    guint red, green, undecided; /* workflows */
    guint jobs, red_jobs;
} Standing;

struct Branch {
    guint index;
    gint64 id;
    const Project *project;
    const char *name; /* NULL for a default branch that no run names */
    gboolean is_default;
    GArray *workflows; /* WorkflowState, in step with the project's */
    Standing standing;
};

typedef struct {
    /* Branch: each project's default branch, at Project.index, and then the named ones. */
    GPtrArray *all;
    Standing standing; /* of all default branches, which is the site's verdict */
    const char *name;  /* of those; NULL if it is unknown or not the same in all projects */
    GStringChunk *text;
} Branches;

static inline const Branch *branches_default(const Branches *branches, const Project *project)
{
    return branches->all->pdata[project->index];
}

static inline const WorkflowState *branch_workflow(const Branch *branch, const Workflow *workflow)
{
    return &g_array_index(branch->workflows, WorkflowState, workflow_position(workflow));
}

/* Whether it ran within the window, and so is part of its branch's outcome. */
static inline gboolean workflow_is_current(const WorkflowState *state)
{
    return state->run && state->run->in_window;
}
