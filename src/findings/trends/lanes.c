#include "findings/trends/lanes.h"

#include "base/order.h"
#include "findings/findings.h"
#include "findings/scope.h"
#include "findings/trends/shards.h"
#include "store/history.h"

static void join_lane(Lane *lane, const Findings *findings, const Series *series)
{
    for (guint i = series->jobs->len; i-- > 0 && !lane->is_history;)
        lane->is_history = ((const Job *)series->jobs->pdata[i])->run->on_default_branch;
    lane->is_current |= findings_cell(findings, series) != NULL;
}

Lane *lane_new(const Findings *findings, const Series *series)
{
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){series, g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(guint))};
    join_lane(lane, findings, series);
    return lane;
}

void lane_free(Lane *lane)
{
    g_ptr_array_unref(lane->jobs);
    g_array_unref(lane->turns);
    g_free(lane);
}

gboolean lane_follows(const Lane *lane, const Job *job)
{
    return job->run->on_default_branch || !lane->is_history;
}

void lane_add(Lane *lane, const Job *job)
{
    guint count = lane->jobs->len;
    const Job *last = count ? lane->jobs->pdata[count - 1] : NULL;
    if (!last || last->run->first_attempt != job->run->first_attempt) {
        g_array_append_val(lane->turns, count);
        if (!job->run->in_window)
            lane->first_turn_in_window = lane->turns->len;
    }
    g_ptr_array_add(lane->jobs, (gpointer)job);
}

static void add_workflow_lanes(const Findings *findings, const Workflow *workflow, GPtrArray *lanes)
{
    const GPtrArray *all = workflow->series;
    g_autofree ShardGroup *groups = shards_find(findings->history, workflow);
    g_autofree Lane **lane_of = g_new(Lane *, all->len);
    for (guint i = 0; i < all->len; i++) {
        if (groups[i].first == i) {
            g_ptr_array_add(lanes, lane_of[i] = lane_new(findings, all->pdata[i]));
        } else {
            lane_of[i] = lane_of[groups[i].first];
            join_lane(lane_of[i], findings, all->pdata[i]);
        }
        lane_of[i]->skips_others |= groups[i].skips_others;
    }
    for (guint r = 0; r < workflow->runs->len; r++) {
        const Run *run = workflow->runs->pdata[r];
        for (guint j = 0; j < run->jobs->len; j++) {
            const Job *job = run->jobs->pdata[j];
            Lane *lane = lane_of[series_position(job->series)];
            if (job->has_tests && lane_follows(lane, job))
                lane_add(lane, job);
        }
    }
}

GPtrArray *lanes_find(const Findings *findings, const Project *project)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < project->workflows->len; i++)
        add_workflow_lanes(findings, project->workflows->pdata[i], all);
    GPtrArray *lanes = g_ptr_array_new_with_free_func((GDestroyNotify)lane_free);
    for (guint i = 0; i < all->len; i++) {
        Lane *lane = all->pdata[i];
        if (lane->jobs->len)
            g_ptr_array_add(lanes, lane);
        else
            lane_free(lane);
    }
    return lanes;
}

Turn lane_turn(const Lane *lane, guint turn)
{
    const guint *starts = (const guint *)lane->turns->data;
    guint end = turn + 1 < lane->turns->len ? starts[turn + 1] : lane->jobs->len;
    return (Turn){(const Job *const *)lane->jobs->pdata + starts[turn], end - starts[turn]};
}

guint lane_run_order(const Lane *lane, guint turn)
{
    return lane_turn(lane, turn).jobs[0]->run->first_attempt->index;
}

static guint count_shards(const Lane *lane, guint turn)
{
    Turn jobs = lane_turn(lane, turn);
    guint count = 1;
    while (count < jobs.count && jobs.jobs[count]->run == jobs.jobs[0]->run)
        count++;
    return count;
}

gboolean lane_turn_is_whole(const Lane *lane, guint turn, guint like)
{
    Turn jobs = lane_turn(lane, turn);
    for (guint j = 0; j < jobs.count; j++) {
        const Job *job = jobs.jobs[j];
        if (!job->failures_named || (job->facts.status != STATUS_SUCCESS && !job->tests.failed))
            return FALSE;
    }
    return jobs.count >= count_shards(lane, like);
}

static int compare_position(const void *position, const void *outcome)
{
    return ORDER(*(const guint32 *)position, ((const Outcome *)outcome)->position);
}

TurnResult lane_result(const History *history, const Lane *lane, guint turn, guint32 test)
{
    TurnResult best = {0};
    Turn jobs = lane_turn(lane, turn);
    for (guint j = 0; j < jobs.count; j++) {
        const JobResults *results = history_results(history, jobs.jobs[j]);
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

TurnResult lane_latest_result(const History *history, const Lane *lane, guint32 test)
{
    guint oldest = lane->turns->len - MIN(LANE_RECENT_TURNS, lane->turns->len);
    for (guint turn = lane->turns->len; turn-- > oldest;) {
        TurnResult result = lane_result(history, lane, turn, test);
        if (result.job || lane_turn_is_whole(lane, turn, oldest))
            return result;
    }
    return (TurnResult){0};
}

ReachBuilder reach_begin(void)
{
    return (ReachBuilder){g_array_new(FALSE, FALSE, sizeof(ScopeCell)), g_ptr_array_new()};
}

void reach_hit(ReachBuilder *builder, const Lane *lane, const Job *job)
{
    ScopeCell cell = {lane->cell, 1, 1};
    g_array_append_val(builder->cells, cell);
    g_ptr_array_add(builder->series, job->series);
}

void reach_miss(ReachBuilder *builder, const Lane *lane)
{
    ScopeCell cell = {lane->cell, 0, 1};
    g_array_append_val(builder->cells, cell);
}

static int compare_series(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Series *const *)a)->index, (*(const Series *const *)b)->index);
}

Reach reach_end(ReachBuilder *builder)
{
    g_autoptr(GArray) cells = builder->cells;
    g_ptr_array_sort(builder->series, compare_series);
    return (Reach){builder->series,
                   scope_find((ScopeCell *)cells->data, cells->len, SCOPE_CERTAIN)};
}
