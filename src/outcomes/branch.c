#include "outcomes/branch.h"

#include "base/hash.h"
#include "base/order.h"
#include "base/text.h"
#include "outcomes/run.h"

#define MERGE_QUEUE_PREFIX "gh-readonly-queue/"

static void state_clear(gpointer data)
{
    WorkflowState *state = data;
    g_array_unref(state->cells);
    g_free(state->new_names);
}

static void branch_free(gpointer data)
{
    Branch *branch = data;
    g_array_unref(branch->workflows);
    g_free(branch);
}

static Branch *add_branch(Branches *branches, const Project *project, const char *name,
                          gboolean is_default)
{
    Branch *branch = g_new(Branch, 1);
    *branch = (Branch){
        .id = hash_to_id(hash_text(hash_text((guint64)project->id, "branch"), name)),
        .project = project,
        .name = name,
        .is_default = is_default,
        .workflows = g_array_new(FALSE, FALSE, sizeof(WorkflowState)),
    };
    g_array_set_clear_func(branch->workflows, state_clear);
    g_ptr_array_add(branches->all, branch);
    return branch;
}

static gboolean is_named(char **wildcards, const char *name)
{
    for (; *wildcards; wildcards++)
        if (g_pattern_match_simple(*wildcards, name))
            return TRUE;
    return FALSE;
}

/* A merge queue's branch is "gh-readonly-queue/BASE/pr-12-COMMIT". The caller frees the name. */
static char *name_of_base(const RunFacts *facts)
{
    const char *queue = facts->branch ? text_after(facts->branch, MERGE_QUEUE_PREFIX) : NULL;
    const char *end = queue ? strrchr(queue, '/') : NULL;
    return end ? g_strndup(queue, (gsize)(end - queue)) : g_strdup(facts->base_branch);
}

static void assign_runs(Branches *branches, const Project *project, char **wildcards)
{
    const Branch *default_branch = branches_default(branches, project);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < project->runs->len; i++) {
        Run *run = project->runs->pdata[i];
        const char *name = run->facts.branch;
        run->branch = run->on_default_branch ? default_branch : NULL;
        if (run->branch || !name || run_is_proposal(&run->facts) || !is_named(wildcards, name))
            continue;
        if (!g_hash_table_contains(by_name, name))
            g_hash_table_insert(by_name, (char *)name, add_branch(branches, project, name, FALSE));
        run->branch = g_hash_table_lookup(by_name, name);
    }
    for (guint i = 0; i < project->runs->len; i++) {
        Run *run = project->runs->pdata[i];
        g_autofree char *name = run->branch ? NULL : name_of_base(&run->facts);
        run->base = name ? g_hash_table_lookup(by_name, name) : run->branch;
        run->base = run->base ? run->base : default_branch;
    }
}

/* A job may be allowed to fail: then the service still calls its run a success. */
static gboolean is_red(const Job *job)
{
    return job_verdict(job) == VERDICT_FAIL &&
           run_last_attempt(job->run)->stated_status != STATUS_SUCCESS;
}

/* Takes in the next job of the cell. */
static void advance_cell(CellState *cell, const Job *job)
{
    cell->series = job->series;
    if (job_has_outcome(job)) {
        gboolean is_rerun =
            cell->red_since && cell->job->run->first_attempt == job->run->first_attempt;
        cell->red_runs = is_red(job) ? cell->red_runs + !is_rerun : 0;
        cell->red_since = !is_red(job) ? NULL : cell->red_since ? cell->red_since : job;
        cell->last_green = job_verdict(job) == VERDICT_PASS ? job : cell->last_green;
        cell->job = job;
    } else if (!cell->job || (job->facts.status == STATUS_UNKNOWN && !cell->red_since) ||
               (!job_has_outcome(cell->job) && cell->job->facts.status != STATUS_UNKNOWN)) {
        /* Not knowing ends a green spell, but not a red one. Being stopped ends neither. */
        cell->job = job;
    }
}

static gboolean came_to_an_end(const Run *run)
{
    Status status = run->facts.status;
    return status != STATUS_CANCELLED && status != STATUS_RUNNING && status != STATUS_SKIPPED;
}

static void find_cells(WorkflowState *state, const GPtrArray *runs, const Attendance *attendance)
{
    const GPtrArray *all = state->workflow->series;
    g_autofree CellState *cells = g_new0(CellState, all->len);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        for (guint j = 0; j < run->jobs->len; j++) {
            const Job *job = run->jobs->pdata[j];
            /* A job's history goes on under its latest name. */
            const Series *series = job->series;
            while (state->new_names[series_position(series)])
                series = state->new_names[series_position(series)];
            advance_cell(&cells[series_position(series)], job);
        }
    }
    g_autoptr(GPtrArray) jobs = run_latest_jobs(state->run);
    gboolean is_whole = state->run->jobs_listed || state->run->stated_status == STATUS_SUCCESS;
    g_autoptr(GPtrArray) missing =
        is_whole ? g_ptr_array_new() : attendance_find_missing(attendance, state->run, jobs);
    for (guint i = 0; i < all->len; i++) {
        CellState *cell = &cells[i];
        cell->series = all->pdata[i];
        if (!cell->job || attendance_has_left(attendance, cell->series, cell->red_since != NULL))
            continue;
        cell->is_missing = g_ptr_array_find(missing, cell->series, NULL);
        state->red_count += cell->red_since != NULL;
        g_array_append_val(state->cells, *cell);
    }
}

/* Where nothing orders the latest runs, any of them may be the latest, and the worst stands. */
static const Run *find_worst_unordered(const GPtrArray *runs, const Run *latest)
{
    const Run *worst = latest;
    gboolean may_be_latest = FALSE;
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (run->next_attempt || (run != latest && !may_be_latest))
            continue;
        if (came_to_an_end(run) && run->facts.status != STATUS_SUCCESS &&
            !status_is_failure(worst->facts.status))
            worst = run;
        may_be_latest = run->first_attempt->unordered;
        if (!may_be_latest)
            break;
    }
    return worst;
}

/* Sets the status, and returns the reason. The latest run has the word, unless it is green or
 * unknown and a job that it lacks is worse off. */
static char *decide_workflow(WorkflowState *state, const GPtrArray *runs)
{
    const Run *run = state->run, *worst = find_worst_unordered(runs, run);
    state->status = worst->facts.status;
    if (status_is_failure(run->facts.status))
        return g_strdup(run->status_reason);
    const CellState *red = NULL, *unknown = NULL;
    for (guint i = state->cells->len; i-- > 0;) {
        const CellState *cell = &g_array_index(state->cells, CellState, i);
        red = cell->red_since ? cell : red;
        unknown = cell->job->facts.status == STATUS_UNKNOWN ? cell : unknown;
    }
    if (red) {
        state->status = STATUS_FAILURE;
        return g_strdup_printf("The job “%s” failed, and has not passed since.", red->series->name);
    }
    if (worst != run)
        return g_strconcat("Nothing shows which run is the latest, and one of them did not pass. ",
                           worst->status_reason, NULL);
    if (!unknown || state->status != STATUS_SUCCESS || run->stated_status == STATUS_SUCCESS)
        return g_strdup(run->status_reason);
    state->status = STATUS_UNKNOWN;
    return g_strdup_printf("The job “%s” had no outcome when it last ran.", unknown->series->name);
}

static WorkflowState find_state(const History *history, const Workflow *workflow,
                                const Branch *branch, GStringChunk *text)
{
    WorkflowState state = {workflow, .cells = g_array_new(FALSE, FALSE, sizeof(CellState)),
                           .new_names = g_new0(const Series *, workflow->series->len)};
    g_autoptr(Attendance) attendance = attendance_new(history, workflow, branch);
    for (guint i = 0; i < workflow->series->len; i++)
        state.new_names[i] = attendance_new_name(attendance, workflow->series->pdata[i]);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < workflow->runs->len; i++) {
        Run *run = workflow->runs->pdata[i];
        if (run->base == branch)
            run_decide(run, attendance, text);
        if (run->branch != branch)
            continue;
        g_ptr_array_add(runs, run);
        if (!run->next_attempt && (came_to_an_end(run) || !state.run || !came_to_an_end(state.run)))
            state.run = run;
    }
    if (state.run) {
        find_cells(&state, runs, attendance);
        g_autofree char *reason = decide_workflow(&state, runs);
        state.reason = g_string_chunk_insert_const(text, reason);
    }
    return state;
}

/* A folder of coverage reports beside those of the tests looks like a workflow. It can never show
 * an outcome, so it has no say in the branch's. */
static gboolean only_measures(const Workflow *workflow)
{
    for (guint i = 0; i < workflow->series->len; i++) {
        const GPtrArray *jobs = ((const Series *)workflow->series->pdata[i])->jobs;
        for (guint k = 0; k < jobs->len; k++)
            if (!((const Job *)jobs->pdata[k])->only_figures)
                return FALSE;
    }
    return workflow->series->len > 0 && workflow->project->workflows->len > 1;
}

/* The one rule for a branch: red if any workflow is, green if all are, and otherwise unknown. */
static Standing decide_standing(Branch *const *branches, guint count, GStringChunk *text)
{
    Standing standing = {.reason = "No run within the window is on the branch."};
    const WorkflowState *worst = NULL;
    for (guint i = 0; i < count; i++) {
        for (guint k = 0; k < branches[i]->workflows->len; k++) {
            const WorkflowState *state = &g_array_index(branches[i]->workflows, WorkflowState, k);
            if (!workflow_is_current(state) || state->status == STATUS_SKIPPED ||
                only_measures(state->workflow))
                continue;
            gboolean is_failing = status_is_failure(state->status);
            if (!worst || (!standing.red && is_failing) ||
                (worst->status == STATUS_SUCCESS && state->status != STATUS_SUCCESS))
                worst = state;
            ++*(is_failing                        ? &standing.red
                : state->status == STATUS_SUCCESS ? &standing.green
                                                  : &standing.undecided);
            standing.jobs += state->cells->len;
            standing.red_jobs += state->red_count;
        }
    }
    if (!worst)
        return standing;
    standing.status = standing.red         ? STATUS_FAILURE
                      : standing.undecided ? STATUS_UNKNOWN
                                           : STATUS_SUCCESS;
    standing.reason = worst->reason;
    if (standing.red + standing.green + standing.undecided == 1)
        return standing;
    const char *name = worst->workflow->name;
    g_autofree char *reason =
        standing.status == STATUS_SUCCESS
            ? g_strdup("The latest run of every workflow passed.")
            : g_strconcat(name ? name : "", name ? ": " : "", worst->reason, NULL);
    standing.reason = g_string_chunk_insert(text, reason);
    return standing;
}

static int compare_branches(gconstpointer a, gconstpointer b)
{
    const Branch *left = *(Branch *const *)a, *right = *(Branch *const *)b;
    if (left->is_default != right->is_default)
        return left->is_default ? -1 : 1;
    return left->project != right->project ? ORDER(left->project->index, right->project->index)
                                           : text_compare_naturally(left->name, right->name);
}

static const char *common_name(Branch *const *defaults, guint count)
{
    const Branch *first = NULL;
    for (guint i = 0; i < count; i++) {
        const Standing *standing = &defaults[i]->standing;
        if (standing->red + standing->green + standing->undecided == 0)
            continue;
        if (first && g_strcmp0(first->name, defaults[i]->name) != 0)
            return NULL;
        first = defaults[i];
    }
    return first ? first->name : NULL;
}

Branches *branches_decide(History *history, const Settings *settings)
{
    Branches *branches = g_new(Branches, 1);
    *branches =
        (Branches){g_ptr_array_new_with_free_func(branch_free), .text = g_string_chunk_new(4096)};
    const GPtrArray *projects = history->projects;
    g_auto(GStrv) wildcards =
        g_strsplit_set(settings->branches ? settings->branches : "", ", ", -1);
    for (guint i = 0; i < projects->len; i++) {
        const Project *project = projects->pdata[i];
        add_branch(branches, project, project->default_branch, TRUE);
    }
    for (guint i = 0; i < projects->len; i++)
        assign_runs(branches, projects->pdata[i], wildcards);
    g_ptr_array_sort(branches->all, compare_branches);

    Branch **all = (Branch **)branches->all->pdata;
    for (guint i = 0; i < branches->all->len; i++) {
        const GPtrArray *workflows = all[i]->project->workflows;
        all[i]->index = i;
        for (guint k = 0; k < workflows->len; k++) {
            WorkflowState state = find_state(history, workflows->pdata[k], all[i], branches->text);
            g_array_append_val(all[i]->workflows, state);
        }
        all[i]->standing = decide_standing(&all[i], 1, branches->text);
    }
    branches->standing = decide_standing(all, projects->len, branches->text);
    branches->name = common_name(all, projects->len);
    return branches;
}

void branches_free(Branches *branches)
{
    g_ptr_array_unref(branches->all);
    g_string_chunk_free(branches->text);
    g_free(branches);
}

static int compare_cell(const void *series, const void *cell)
{
    return ORDER(((const Series *)series)->index, ((const CellState *)cell)->series->index);
}

const CellState *branch_cell(const Branch *branch, const Series *series)
{
    const GArray *cells = branch_workflow(branch, series->workflow)->cells;
    return cells->len ? bsearch(series, cells->data, cells->len, sizeof(CellState), compare_cell)
                      : NULL;
}
