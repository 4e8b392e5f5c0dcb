#include "runners/savings.h"

#include "base/order.h"
#include "findings/timeline/timeline.h"
#include "findings/trends/quantile.h"
#include "runners/balance.h"
#include "runners/workload.h"
#include "store/history.h"

enum { RUNS_SEARCHED = 4 * WORKLOAD_RUNS };

/* The jobs of a turn's first attempt. */
static guint count_shards(Turn turn)
{
    guint count = 1;
    while (count < turn.count && turn.jobs[count]->run == turn.jobs[0]->run)
        count++;
    return count;
}

/* Seconds of its tests, or NAN. */
static double time_of_tests(const History *history, const Job *job)
{
    guint count = history_results(history, job)->list->count;
    g_autofree guint32 *times = g_new(guint32, count + 1);
    if (!history_read_durations(history, job, times))
        return NAN;
    double sum = 0;
    for (guint i = 0; i < count; i++)
        sum += times[i] == DURATION_UNKNOWN ? 0 : times[i] / 1000.0;
    return sum;
}

/* Seconds of tests in the longest shard, as `split` would deal them from these jobs. */
static double even_share(const History *history, const GPtrArray *jobs, guint shards)
{
    g_autoptr(GArray) tests = workload_tests(history, jobs);
    g_autofree Parcel *parcels = g_new0(Parcel, tests->len + 1);
    for (guint i = 0; i < tests->len; i++)
        parcels[i].milliseconds = g_array_index(tests, TimedTest, i).milliseconds;
    return (double)balance(parcels, tests->len, shards, 0) / 1000;
}

/* Only the time of tests moves: each job keeps what it spends on building. Where a job runs tests
 * side by side, they add up to more than it takes, and a second of them is worth less. */
static ShardSaving estimate(const History *history, Job *const *jobs, guint shards, double share)
{
    g_autofree double *tests = g_new(double, shards);
    g_autofree double *whole = g_new(double, shards);
    ShardSaving saving = {.shards = shards, .longest = jobs[0]};
    double all_tests = 0, all_jobs = 0, worth = 1;
    for (guint i = 0; i < shards; i++) {
        tests[i] = time_of_tests(history, jobs[i]);
        whole[i] = isnan(jobs[i]->facts.duration) ? tests[i] : jobs[i]->facts.duration;
        all_tests += tests[i];
        all_jobs += whole[i];
        worth = fmin(worth, whole[i] / tests[i]);
        if (whole[i] > saving.now) {
            saving.now = whole[i];
            saving.longest = jobs[i];
        }
    }
    saving.balanced = all_jobs / shards;
    for (guint i = 0; i < shards; i++)
        saving.balanced = fmax(saving.balanced, whole[i] + (share - tests[i]) * worth);
    saving.balanced = all_tests > 0 ? fmin(saving.balanced, saving.now) : NAN;
    return saving;
}

/* The jobs of the latest whole turns that had as many shards as the newest, oldest first. */
static GPtrArray *list_jobs(const Lane *lane, guint *shards)
{
    GPtrArray *jobs = g_ptr_array_new();
    guint turns = lane->turns->len;
    guint first = MAX(lane->first_turn_in_window, turns - MIN(turns, RUNS_SEARCHED));
    *shards = 0;
    for (guint i = turns; i-- > first && (!*shards || jobs->len < WORKLOAD_RUNS * *shards);) {
        Turn turn = lane_turn(lane, i);
        if (!lane_turn_is_whole(lane, i, i) || (*shards && count_shards(turn) != *shards))
            continue;
        *shards = count_shards(turn);
        for (guint k = *shards; k-- > 0;)
            g_ptr_array_insert(jobs, 0, (gpointer)turn.jobs[k]);
    }
    return jobs;
}

static void add_saving(GArray *savings, const History *history, const Lane *lane)
{
    guint shards = 0, count = 0;
    g_autoptr(GPtrArray) jobs = list_jobs(lane, &shards);
    if (shards < 2)
        return;
    double share = even_share(history, jobs, shards), now[WORKLOAD_RUNS], balanced[WORKLOAD_RUNS];
    const Job *longest = NULL;
    for (guint i = 0; i < jobs->len; i += shards) {
        ShardSaving run = estimate(history, (Job *const *)jobs->pdata + i, shards, share);
        if (isnan(run.balanced))
            continue;
        longest = run.longest;
        now[count] = run.now;
        balanced[count++] = run.balanced;
    }
    if (!count)
        return;
    ShardSaving saving = {lane->cell, longest, shards, median_of_copy(now, count),
                          median_of_copy(balanced, count)};
    g_array_append_val(savings, saving);
}

static int compare_savings(gconstpointer a, gconstpointer b)
{
    const ShardSaving *first = a, *second = b;
    return ORDER(second->now - second->balanced, first->now - first->balanced);
}

GArray *shard_savings(const Findings *findings)
{
    const History *history = findings->history;
    GArray *savings = g_array_new(FALSE, FALSE, sizeof(ShardSaving));
    for (guint i = 0; i < history->projects->len; i++) {
        const Branch *branch = branches_default(findings->branches, history->projects->pdata[i]);
        g_autoptr(GPtrArray) lanes =
            timeline_list_lanes(findings->timeline, branch, LANES_OF_TESTS);
        for (guint k = 0; k < lanes->len; k++)
            if (((const Lane *)lanes->pdata[k])->is_current)
                add_saving(savings, history, lanes->pdata[k]);
    }
    g_array_sort(savings, compare_savings);
    return savings;
}
