#include "findings/timeline/timeline.h"

#include "base/order.h"
#include "findings/timeline/shards.h"
#include "findings/timeline/slices.h"
#include "outcomes/branch.h"
#include "store/history.h"

struct Timeline {
    const History *history;
    guint *starts;      /* by Branch.index: where its project's workflows start in `sets` */
    GArray *sets;       /* LaneSet, of each kind for each workflow of each branch */
    JobResults **usual; /* by Job.index: what stands for a green job's missing report, or NULL */
    GPtrArray *blocks;  /* the memory of those */
    GPtrArray *renames; /* Renames, by Branch.index */
};

/* What the job's tests would have been, had all that ran passed. */
static JobResults *results_if_green(Timeline *timeline, const Job *job)
{
    const JobResults *own = history_results(timeline->history, job);
    JobResults *results = g_malloc(sizeof *results + own->outcome_count * sizeof(Outcome));
    Outcome *skips = (Outcome *)(results + 1);
    *results = (JobResults){own->list, skips};
    for (guint i = 0; i < own->outcome_count; i++)
        if (result_verdict(own->outcomes[i].status) == VERDICT_SKIP)
            skips[results->outcome_count++] = own->outcomes[i];
    g_ptr_array_add(timeline->blocks, results);
    return results;
}

/* The series' latest report before each green job that has none stands for it, else its first. */
static void find_usual_results(Timeline *timeline, const Series *series)
{
    const Job *const *jobs = (const Job *const *)series->jobs->pdata, *model = NULL;
    for (guint i = 0; i < series->jobs->len && !model; i++)
        model = jobs[i]->has_tests ? jobs[i] : NULL;
    JobResults *usual = NULL;
    for (guint i = 0; model && i < series->jobs->len; i++) {
        const Job *job = jobs[i];
        if (job->has_tests && (job->run->branch || !model->run->branch)) {
            model = job;
            usual = NULL;
        } else if (!job->has_tests && job->vouched && job->facts.status == STATUS_SUCCESS) {
            timeline->usual[job->index] = usual = usual ? usual : results_if_green(timeline, model);
        }
    }
}

/* `shards` is NULL where each cell has its own lane. A lane has the latest name of its cell. */
static void make_lanes(LaneSet *set, const Timeline *timeline, const Branch *branch,
                       const Workflow *workflow, const ShardGroup *shards)
{
    const Series *const *all = (const Series *const *)workflow->series->pdata;
    const Series **new_names = branch_workflow(branch, workflow)->new_names;
    g_autofree Lane **by_cell = g_new0(Lane *, workflow->series->len);
    for (guint i = 0; i < workflow->series->len; i++) {
        guint own = i;
        while (new_names[own])
            own = series_position(new_names[own]);
        own = shards ? shards[own].first : own;
        Lane **lane = &by_cell[own];
        if (!*lane) {
            *lane = lane_new(&(Lane){timeline, all[own], set->lanes->len});
            g_ptr_array_add(set->lanes, *lane);
        }
        set->of_series[i] = *lane;
        (*lane)->is_current |= branch_cell(branch, all[i]) != NULL;
        (*lane)->skips_others |= shards && shards[i].skips_others;
        for (guint k = all[i]->jobs->len; k-- > 0 && !(*lane)->is_history;)
            (*lane)->is_history = ((const Job *)all[i]->jobs->pdata[k])->run->branch == branch;
    }
}

static void add_set(Timeline *timeline, const Branch *branch, const Workflow *workflow,
                    const ShardGroup *shards)
{
    LaneSet set = {g_ptr_array_new_with_free_func((GDestroyNotify)lane_free),
                   g_new0(Lane *, workflow->series->len)};
    make_lanes(&set, timeline, branch, workflow, shards);
    for (guint i = 0; i < workflow->runs->len; i++) {
        const Run *run = workflow->runs->pdata[i];
        for (guint k = 0; k < run->jobs->len; k++) {
            const Job *job = run->jobs->pdata[k];
            Lane *lane = set.of_series[series_position(job->series)];
            if ((lane->is_history ? run->branch == branch : branch->is_default) &&
                (!shards || job->has_tests || timeline->usual[job->index]))
                lane_add(lane, job);
        }
    }
    set.slices = slices_find(set.lanes);
    g_array_append_val(timeline->sets, set);
}

static void set_clear(gpointer data)
{
    LaneSet *set = data;
    g_ptr_array_unref(set->lanes);
    g_ptr_array_unref(set->slices);
    g_free(set->of_series);
}

Timeline *timeline_new(const History *history, const Branches *branches)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){history,
                           g_new(guint, branches->all->len),
                           g_array_new(FALSE, FALSE, sizeof(LaneSet)),
                           g_new0(JobResults *, history->jobs->len),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)renames_free)};
    g_array_set_clear_func(timeline->sets, set_clear);
    for (guint i = 0; i < history->series->len; i++)
        find_usual_results(timeline, history->series->pdata[i]);
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < history->workflows->len; i++)
        g_ptr_array_add(shards, shards_find(history, history->workflows->pdata[i]));
    for (guint i = 0; i < branches->all->len; i++) {
        const Branch *branch = branches->all->pdata[i];
        timeline->starts[i] = timeline->sets->len;
        for (guint k = 0; k < branch->project->workflows->len; k++) {
            const Workflow *workflow = branch->project->workflows->pdata[k];
            add_set(timeline, branch, workflow, NULL);
            add_set(timeline, branch, workflow, shards->pdata[workflow->index]);
        }
        g_autoptr(GPtrArray) lanes = timeline_list_lanes(timeline, branch, LANES_OF_JOBS);
        g_ptr_array_add(timeline->renames, renames_find(history, lanes));
    }
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_free(timeline->starts);
    g_array_unref(timeline->sets);
    g_free(timeline->usual);
    g_ptr_array_unref(timeline->blocks);
    g_ptr_array_unref(timeline->renames);
    g_free(timeline);
}

const LaneSet *timeline_lanes(const Timeline *timeline, const Branch *branch,
                              const Workflow *workflow, LaneKind kind)
{
    return &g_array_index(timeline->sets, LaneSet,
                          timeline->starts[branch->index] + 2 * workflow_position(workflow) + kind);
}

GPtrArray *timeline_list_lanes(const Timeline *timeline, const Branch *branch, LaneKind kind)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < branch->project->workflows->len; i++) {
        const LaneSet *set =
            timeline_lanes(timeline, branch, branch->project->workflows->pdata[i], kind);
        for (guint k = 0; k < set->lanes->len; k++)
            if (((const Lane *)set->lanes->pdata[k])->jobs->len)
                g_ptr_array_add(all, set->lanes->pdata[k]);
    }
    return all;
}

const Lane *timeline_lane_of(const Timeline *timeline, const Job *job, LaneKind kind)
{
    return timeline_lanes(timeline, job->run->base, job->run->workflow, kind)
        ->of_series[series_position(job->series)];
}

const Renames *timeline_renames(const Timeline *timeline, const Branch *branch)
{
    return timeline->renames->pdata[branch->index];
}

const JobResults *timeline_results(const Timeline *timeline, const Job *job)
{
    const JobResults *usual = timeline->usual[job->index];
    return usual ? usual : history_results(timeline->history, job);
}

static int compare_position(const void *position, const void *outcome)
{
    return ORDER(*(const guint32 *)position, ((const Outcome *)outcome)->position);
}

TurnResult lane_result(const Lane *lane, guint turn, guint32 test)
{
    TurnResult best = {0};
    Turn jobs = lane_turn(lane, turn);
    for (guint j = 0; j < jobs.count; j++) {
        const JobResults *results = timeline_results(lane->timeline, jobs.jobs[j]);
        const TestList *list = results->list;
        for (guint32 at = (guint32)test_list_find(list, test);
             at < list->count && list->tests[at] == test; at++) {
            TurnResult result = {jobs.jobs[j]};
            if (results->outcome_count)
                result.outcome = bsearch(&at, results->outcomes, results->outcome_count,
                                         sizeof(Outcome), compare_position);
            if (turn_result_ran(result) || !turn_result_ran(best))
                best = result;
        }
    }
    return best;
}

TurnResult lane_latest_result(const Lane *lane, guint32 test)
{
    guint oldest = lane->turns->len - MIN(LANE_RECENT_TURNS, lane->turns->len);
    for (guint turn = lane->turns->len; turn-- > oldest;) {
        TurnResult result = lane_result(lane, turn, test);
        if (result.job || lane_turn_is_whole(lane, turn, oldest))
            return result;
    }
    return (TurnResult){0};
}
