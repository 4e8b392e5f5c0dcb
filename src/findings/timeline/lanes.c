#include "findings/timeline/lanes.h"

Lane *lane_new(const Lane *model)
{
    Lane *lane = g_memdup2(model, sizeof(Lane));
    lane->jobs = g_ptr_array_new();
    lane->turns = g_array_new(FALSE, FALSE, sizeof(guint));
    lane->first_turn_in_window = 0;
    return lane;
}

void lane_free(Lane *lane)
{
    g_ptr_array_unref(lane->jobs);
    g_array_unref(lane->turns);
    g_free(lane);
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

Turn lane_turn(const Lane *lane, guint turn)
{
    const guint *starts = (const guint *)lane->turns->data;
    guint end = turn + 1 < lane->turns->len ? starts[turn + 1] : lane->jobs->len;
    return (Turn){(const Job *const *)lane->jobs->pdata + starts[turn], end - starts[turn]};
}

Moment lane_moment(const Lane *lane, guint turn)
{
    return run_moment(lane_turn(lane, turn).jobs[0]->run);
}

guint lane_position(const Lane *lane, Moment moment)
{
    guint low = 0, high = lane->jobs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (run_moment(((const Job *)lane->jobs->pdata[middle])->run) < moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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

const Outcome *results_find_outcome(const JobResults *results, guint32 test)
{
    guint low = 0;
    for (guint high = results->outcome_count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (results->outcomes[middle].test < test)
            low = middle + 1;
        else
            high = middle;
    }
    return low < results->outcome_count && results->outcomes[low].test == test
               ? &results->outcomes[low]
               : NULL;
}
