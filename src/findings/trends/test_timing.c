/* The durations of tests: what is typical of each, the slowest, and their lasting changes. */
#include "findings/trends/episodes.h"
#include "findings/trends/quantile.h"
#include "store/history.h"

enum {
    LONG_MILLISECONDS = 250, /* a test that seldom takes this long cannot shift enough */
    LONG_RUNS = TIMING_MIN_RUNS / 2 + 1,
    MOST_DURATIONS = 8 << 20, /* of one lane; past that its oldest runs are left out */
    FEWEST_TURNS = 30,
    CROWD = 10, /* tests that shift at once */
};

/* What is known of one test. The first fields last for one lane. */
typedef struct {
    guint32 recent[LANE_RECENT_TURNS];
    guint32 recent_count;
    guint32 long_count;
    guint32 cells;
    double per_run, slowest;
    const Series *series, *slowest_series;
    const Lane *slowest_lane;
    GArray *tracks; /* Track, in the order of the lanes; NULL if it is short everywhere */
} TestTiming;

typedef struct {
    const TrendContext *context;
    TestTiming *tests;  /* by index in History.tests */
    guint32 **followed; /* likewise: its durations in the lane at hand, if it is long there */
    GArray *durations;  /* guint32: those of the lane at hand, job after job */
    GArray *long_tests; /* guint32: those with a long_count */
} Timer;

/* The durations of one job. */
typedef struct {
    const Job *job;
    const JobResults *results;
    guint turn;
    gsize offset; /* in Timer.durations */
} JobDurations;

static guint32 *reading_durations(const Timer *timer, const JobDurations *reading)
{
    return (guint32 *)timer->durations->data + reading->offset;
}

/* Returns JobDurations, the latest first. */
static GArray *read_lane(Timer *timer, const Lane *lane)
{
    const History *history = timer->context->history;
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(JobDurations));
    gsize used = 0;
    for (guint turn = lane->turns->len; turn-- > lane->first_turn_in_window;) {
        if (lane->turns->len - turn > (lane->is_history ? FEWEST_TURNS : LANE_RECENT_TURNS) &&
            (used > MOST_DURATIONS || !lane->is_history))
            break;
        Turn jobs = lane_turn(lane, turn);
        for (guint j = jobs.count; j-- > 0;) {
            JobDurations reading = {jobs.jobs[j], history_results(history, jobs.jobs[j]), turn,
                                    used};
            guint count = reading.results->list->count;
            g_array_set_size(timer->durations, (guint)MAX(timer->durations->len, used + count));
            if (count &&
                history_read_durations(history, reading.job, reading_durations(timer, &reading))) {
                g_array_append_val(readings, reading);
                used += count;
            }
        }
    }
    return readings;
}

/* Makes the durations of skipped tests unknown, and with `failed` those that are no plain passes.
 */
static void forget_outcomes(const Timer *timer, const JobDurations *reading, gboolean failed)
{
    const JobResults *results = reading->results;
    for (guint i = 0; i < results->outcome_count; i++)
        if (failed || results->outcomes[i].status == RESULT_SKIPPED)
            reading_durations(timer, reading)[results->outcomes[i].position] = DURATION_UNKNOWN;
}

static void add_recent(TestTiming *test, const Lane *lane)
{
    G_STATIC_ASSERT(LANE_RECENT_TURNS == 3);
    const guint32 *recent = test->recent;
    guint32 low = MIN(recent[0], recent[1]), high = MAX(recent[0], recent[1]);
    double seconds = (test->recent_count == 3 ? CLAMP(recent[2], low, high) : recent[0]) / 1000.0;
    test->per_run += seconds;
    if (!test->cells++ || seconds > test->slowest) {
        test->slowest = seconds;
        test->slowest_series = test->series;
        test->slowest_lane = lane;
    }
    test->recent_count = 0;
}

/* A test's recent duration in a lane is the median of its last three, else the latest. */
static void add_typical(Timer *timer, const Lane *lane, const GArray *readings)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (guint r = 0; r < readings->len; r++) {
        const JobDurations *reading = &g_array_index(readings, JobDurations, r);
        if (lane->turns->len - reading->turn > LANE_RECENT_TURNS && seen->len)
            break;
        forget_outcomes(timer, reading, FALSE);
        const TestList *list = reading->results->list;
        const guint32 *durations = reading_durations(timer, reading);
        for (guint i = 0; i < list->count; i++) {
            TestTiming *test = &timer->tests[list->tests[i]];
            if (durations[i] == DURATION_UNKNOWN || test->recent_count == LANE_RECENT_TURNS)
                continue;
            if (!test->recent_count) {
                test->series = reading->job->series;
                g_ptr_array_add(seen, test);
            }
            test->recent[test->recent_count++] = durations[i];
        }
    }
    for (guint i = 0; i < seen->len; i++)
        add_recent(seen->pdata[i], lane);
}

static void count_long(Timer *timer, const JobDurations *reading)
{
    const TestList *list = reading->results->list;
    const guint32 *durations = reading_durations(timer, reading);
    for (guint i = 0; i < list->count; i++)
        if (durations[i] >= LONG_MILLISECONDS && durations[i] != DURATION_UNKNOWN &&
            !timer->tests[list->tests[i]].long_count++)
            g_array_append_val(timer->long_tests, list->tests[i]);
}

/* Returns the lane's new tracks. */
static GPtrArray *follow_long_tests(Timer *timer, const Lane *lane, guint first_turn)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint i = 0; i < timer->long_tests->len; i++) {
        guint32 index = g_array_index(timer->long_tests, guint32, i);
        TestTiming *test = &timer->tests[index];
        if (test->long_count < LONG_RUNS)
            continue;
        if (!test->tracks) {
            test->tracks = g_array_new(FALSE, FALSE, sizeof(Track));
            g_array_set_clear_func(test->tracks, track_clear);
        }
        Track track = track_new(lane, first_turn);
        g_array_append_val(test->tracks, track);
        g_ptr_array_add(tracks, &g_array_index(test->tracks, Track, test->tracks->len - 1));
        timer->followed[index] = track.milliseconds;
    }
    return tracks;
}

/* A name that a job repeats takes its longest duration, so that the order does not matter. */
static void fill_tracks(const Timer *timer, const JobDurations *reading, guint first_turn)
{
    const TestList *list = reading->results->list;
    const guint32 *durations = reading_durations(timer, reading);
    for (guint i = 0; i < list->count; i++) {
        guint32 *track = timer->followed[list->tests[i]];
        if (!track || durations[i] == DURATION_UNKNOWN)
            continue;
        guint32 *slot = &track[reading->turn - first_turn];
        if (*slot == DURATION_UNKNOWN ||
            (i && list->tests[i - 1] == list->tests[i] && durations[i] > *slot))
            *slot = durations[i];
    }
}

/* Whether a change in a track came within a few runs of one in its job. */
static gboolean coincides(const Track *track, const Change *change, const TimingChange *job_change)
{
    guint first = track_turn_of_sample(track, change->at);
    guint last = track_turn_of_sample(track, change->until);
    Moment from = lane_moment(track->lane, first - MIN(first, TIMING_MIN_RUNS));
    Moment to = lane_moment(track->lane, MIN(last + TIMING_MIN_RUNS, track->lane->turns->len - 1));
    return run_moment(job_change->first_after->run) <= to &&
           (!job_change->settled || from <= run_moment(job_change->settled->run));
}

/* When most of a cell's tests change along with their job, the machine or the build changed, and
 * the job's change says it all. Only tests that changed much further than the crowd stay. */
static void drop_crowd(const GPtrArray *tracks, const TimingChange *job_change)
{
    g_autoptr(GArray) rises = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GPtrArray) crowd = g_ptr_array_new();
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    ChangeRules rules = timing_rules(TIMING_TEST);
    for (guint t = 0; t < tracks->len; t++) {
        Track *track = tracks->pdata[t];
        for (guint i = 0; track->changes && i < track->changes->len; i++) {
            const Change *change = &g_array_index(track->changes, Change, i);
            double rise = timing_rise(change->before, change->after, rules) *
                          (job_change->after > job_change->before ? 1 : -1);
            if (rise > 0 && coincides(track, change, job_change)) {
                g_array_append_val(rises, rise);
                g_array_append_val(places, i);
                g_ptr_array_add(crowd, track->changes);
                break;
            }
        }
    }
    if (crowd->len < CROWD || crowd->len * 4 < tracks->len)
        return;
    double usual = median_of_copy((double *)rises->data, rises->len);
    for (guint i = 0; i < crowd->len; i++)
        if (g_array_index(rises, double, i) < usual + 2 * log(rules.ratio))
            g_array_remove_index(crowd->pdata[i], g_array_index(places, guint, i));
}

static void find_changes(Timer *timer, const Lane *lane, const GArray *readings)
{
    for (guint r = 0; r < readings->len; r++) {
        forget_outcomes(timer, &g_array_index(readings, JobDurations, r), TRUE);
        count_long(timer, &g_array_index(readings, JobDurations, r));
    }
    guint first_turn = g_array_index(readings, JobDurations, readings->len - 1).turn;
    g_autoptr(GPtrArray) tracks = follow_long_tests(timer, lane, first_turn);
    for (guint r = 0; tracks->len && r < readings->len; r++)
        fill_tracks(timer, &g_array_index(readings, JobDurations, r), first_turn);
    for (guint i = 0; i < timer->long_tests->len; i++) {
        guint32 index = g_array_index(timer->long_tests, guint32, i);
        timer->tests[index].long_count = 0;
        timer->followed[index] = NULL;
    }
    g_array_set_size(timer->long_tests, 0);

    for (guint i = 0; i < tracks->len; i++)
        track_find_changes(tracks->pdata[i], TIMING_TEST);
    const GArray *changes = timer->context->trends->changes;
    for (guint i = 0; tracks->len >= CROWD && i < changes->len; i++) {
        const TimingChange *change = &g_array_index(changes, TimingChange, i);
        if (change->kind == TIMING_JOB &&
            g_array_index(change->cells, CellShift, 0).cell == lane->cell)
            drop_crowd(tracks, change);
    }
}

static int compare_slow_tests(gconstpointer a, gconstpointer b)
{
    return ORDER(((const SlowTest *)b)->typical, ((const SlowTest *)a)->typical);
}

static Durations durations_where_slowest(const TestTiming *test)
{
    for (guint i = 0; test->tracks && i < test->tracks->len; i++)
        if (g_array_index(test->tracks, Track, i).lane == test->slowest_lane)
            return track_summarise(&g_array_index(test->tracks, Track, i));
    return DURATIONS_UNKNOWN;
}

static void rank_tests(const Timer *timer)
{
    const TrendContext *context = timer->context;
    guint count = context->history->tests->len;
    float *seconds = context->trends->test_seconds[context->project->index] = g_new(float, count);
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint32 i = 0; i < count; i++) {
        const TestTiming *test = &timer->tests[i];
        double typical = seconds[i] = test->cells ? (float)(test->per_run / test->cells) : NAN;
        if (typical > 0)
            g_array_append_val(known, typical);
    }
    double cutoff =
        quantile_of(known, MAX(0, 1 - (double)SLOWEST_TEST_LIMIT / MAX(known->len, 2) - 1e-9));
    g_autoptr(GArray) slowest = g_array_new(FALSE, FALSE, sizeof(SlowTest));
    for (guint32 i = 0; i < count; i++) {
        const TestTiming *test = &timer->tests[i];
        if (!(seconds[i] >= cutoff))
            continue;
        SlowTest slow = {context->project, i,           test->per_run / test->cells,
                         test->per_run,    test->cells, test->slowest_series,
                         test->slowest};
        g_array_append_val(slowest, slow);
    }
    g_array_sort(slowest, compare_slow_tests);
    for (guint i = 0; i < MIN(slowest->len, SLOWEST_TEST_LIMIT); i++) {
        SlowTest *slow = &g_array_index(slowest, SlowTest, i);
        slow->durations = durations_where_slowest(&timer->tests[slow->test]);
        g_array_append_vals(context->trends->slowest_tests, slow, 1);
    }
}

void trends_add_test_timing(const TrendContext *context)
{
    const GArray *all = context->history->tests;
    if (!context->lanes->len)
        return;
    g_autofree TestTiming *tests = g_new0(TestTiming, all->len);
    g_autofree guint32 **followed = g_new0(guint32 *, all->len);
    g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) long_tests = g_array_new(FALSE, FALSE, sizeof(guint32));
    Timer timer = {context, tests, followed, durations, long_tests};
    for (guint i = 0; i < context->lanes->len; i++) {
        const Lane *lane = context->lanes->pdata[i];
        g_autoptr(GArray) readings = read_lane(&timer, lane);
        add_typical(&timer, lane, readings);
        if (readings->len && lane->is_history)
            find_changes(&timer, lane, readings);
    }
    rank_tests(&timer);
    for (guint32 i = 0; i < all->len; i++) {
        g_autoptr(GArray) tracks = tests[i].tracks;
        if (!tracks)
            continue;
        const Test *test = &g_array_index(all, Test, i);
        TimingChange subject = {
            .kind = TIMING_TEST, .suite = test->suite, .name = test->name, .test = i};
        episodes_add_changes(context, &subject, (Track *)tracks->data, tracks->len);
    }
}
