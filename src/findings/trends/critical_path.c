#include "findings/trends/critical_path.h"

#include "base/order.h"

/* A job waited for another if it entered the queue at most this long after that one ended. */
static const double HANDOVER_SECONDS = 120;
static const double CLOCK_SECONDS = 1; /* by which times are rounded */
enum { LONGEST_PATH = 50 };

typedef struct {
    const Job *job;
    double ready, end; /* when it entered the queue, and when it ended */
    /* It may have waited for this many of the jobs that ended first. The last of them freed it. */
    guint awaited;
} Stay;

static int compare_ends(gconstpointer a, gconstpointer b)
{
    return ORDER(((const Stay *)a)->end, ((const Stay *)b)->end);
}

/* Returns Stay, by end. */
static GArray *list_stays(const Run *run)
{
    GArray *stays = g_array_new(FALSE, FALSE, sizeof(Stay));
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        const JobFacts *facts = &job->facts;
        if (facts->status == STATUS_SKIPPED)
            continue;
        Stay stay = {job, facts->started_at - fmax(facts->queued, 0),
                     facts->started_at + facts->duration};
        if (isnan(stay.end) || facts->status == STATUS_RUNNING)
            return g_array_set_size(stays, 0);
        g_array_append_val(stays, stay);
    }
    g_array_sort(stays, compare_ends);
    return stays;
}

static void find_awaited(Stay *stays, guint count)
{
    for (guint i = 0; i < count; i++) {
        guint low = 0;
        for (guint high = i; low < high;) {
            guint middle = low + (high - low) / 2;
            if (stays[middle].end <= stays[i].ready + CLOCK_SECONDS)
                low = middle + 1;
            else
                high = middle;
        }
        /* A job that entered the queue with it, and was very brief, did not hold it up. */
        while (low && stays[low - 1].ready >= stays[i].ready)
            low--;
        stays[i].awaited = low && stays[i].ready - stays[low - 1].end <= HANDOVER_SECONDS ? low : 0;
    }
}

/* Plays the run again with one job taking no time. A job is taken to need all that had ended when
 * it entered the queue, so the saving errs on the low side. */
static double find_saving(const Stay *stays, guint count, guint shortened)
{
    g_autofree double *latest_end = g_new0(double, count); /* of the stays up to each */
    for (guint i = 0; i < count; i++) {
        guint awaited = stays[i].awaited;
        double gain = awaited ? stays[awaited - 1].end - latest_end[awaited - 1] : 0;
        double end = stays[i].end - gain - (i == shortened ? stays[i].job->facts.duration : 0);
        latest_end[i] = i ? MAX(latest_end[i - 1], end) : end;
    }
    return stays[count - 1].end - latest_end[count - 1];
}

GArray *critical_path_find(const Run *run)
{
    g_autoptr(GArray) list = list_stays(run);
    Stay *stays = (Stay *)list->data;
    find_awaited(stays, list->len);
    GArray *path = g_array_new(FALSE, FALSE, sizeof(PathJob));
    for (guint end = list->len; end > 0 && path->len < LONGEST_PATH; end = stays[end - 1].awaited) {
        PathJob link = {stays[end - 1].job, find_saving(stays, list->len, end - 1)};
        g_array_prepend_val(path, link);
    }
    return path;
}
