#include "site/parts/test_results.h"

#include "base/order.h"
#include "findings/findings.h"
#include "site/parts/grid.h"
#include "site/parts/test_index.h"
#include "store/history.h"

/* The durations that are held in memory. A large matrix of large suites gets fewer runs. */
enum { DURATION_LIMIT = 16 * 1000 * 1000, FEWEST_TIMED_RUNS = 3 };

typedef struct {
    const Site *site;
    const Board *board;
    guint number;
    guint last_whole; /* the last column whose job named all its tests, else 0 */
    guint run_count;  /* whose durations are read */
    GOnce once;       /* for each of those runs, its job's durations or NULL */
} CurrentRow;

struct TestResults {
    GPtrArray *rows; /* by board: an array of CurrentRow */
    GOnce *batches;  /* each gives an array of TestSummary */
    guint batch_count;
    GOnce order; /* gives tests_failing_first */
};

static const Job *row_job(const CurrentRow *row, guint column)
{
    return row->board->cells[(gsize)row->number * row->board->runs->len + column].job;
}

static const Job *timed_job(const CurrentRow *row, guint run)
{
    const Job *job = row_job(row, row->board->runs->len - row->run_count + run);
    return job && job->has_tests ? job : NULL;
}

/* Not if it has left the matrix or has a new name, or if its whole workflow no longer runs. */
static gboolean is_current(const Findings *findings, const Board *board, const Job *job)
{
    const Lane *lane = timeline_lane_of(findings->timeline, job, LANES_OF_JOBS);
    const Job *last = lane->jobs->len ? lane->jobs->pdata[lane->jobs->len - 1] : job;
    return lane->is_current && last->series == job->series &&
           (board->any_branch || workflow_is_current(findings_state(findings, board->workflow)));
}

/* Adds the tests that one run of these rows has to `test_count`. */
static GArray *find_current_rows(const Site *site, const Board *board, gsize *test_count)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(CurrentRow));
    for (guint number = 0; board->has_tests && number < board->series->len; number++) {
        CurrentRow row = {site, board, number, .once = G_ONCE_INIT};
        const Job *last = NULL;
        for (guint column = 0; column < board->runs->len; column++) {
            const Job *job = row_job(&row, column);
            if (!job || !job->has_tests)
                continue;
            last = job;
            if (job->failures_named && !job->trouble)
                row.last_whole = column;
        }
        if (last && is_current(site->findings, board, last)) {
            g_array_append_val(rows, row);
            *test_count += history_results(site->history, last)->list->count;
        }
    }
    return rows;
}

static void current_row_clear(gpointer pointer)
{
    const CurrentRow *row = pointer;
    if (row->once.retval)
        g_ptr_array_unref(row->once.retval);
}

struct TestResults *test_results_new(const Site *site)
{
    struct TestResults *results = g_new0(struct TestResults, 1);
    results->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    results->batch_count = site->history->tests->len / TESTS_PER_BATCH + 1;
    results->batches = g_new0(GOnce, results->batch_count);
    gsize test_count = 1;
    for (guint i = 0; i < site->boards->len; i++)
        g_ptr_array_add(results->rows,
                        find_current_rows(site, site->boards->pdata[i], &test_count));

    guint run_count = (guint)CLAMP(DURATION_LIMIT / test_count, FEWEST_TIMED_RUNS, MOST_TIMED_RUNS);
    for (guint i = 0; i < results->rows->len; i++) {
        GArray *rows = results->rows->pdata[i];
        g_array_set_clear_func(rows, current_row_clear);
        for (guint k = 0; k < rows->len; k++) {
            CurrentRow *row = &g_array_index(rows, CurrentRow, k);
            row->run_count = MIN(run_count, row->board->runs->len);
        }
    }
    return results;
}

void test_results_free(struct TestResults *results)
{
    for (guint i = 0; i < results->batch_count; i++)
        g_free(results->batches[i].retval);
    g_free(results->batches);
    g_free(results->order.retval);
    g_ptr_array_unref(results->rows);
    g_free(results);
}

static guint32 *read_job_durations(const History *history, const Job *job)
{
    const JobResults *results = history_results(history, job);
    g_autofree guint32 *durations = g_new(guint32, results->list->count + 1);
    if (!history_read_durations(history, job, durations))
        return NULL;
    for (guint i = 0; i < results->outcome_count; i++)
        if (results->outcomes[i].status == RESULT_SKIPPED)
            durations[results->outcomes[i].position] = DURATION_UNKNOWN;
    return g_steal_pointer(&durations);
}

static gpointer read_row_durations(gpointer pointer)
{
    const CurrentRow *row = pointer;
    GPtrArray *by_run = g_ptr_array_new_with_free_func(g_free);
    for (guint run = 0; run < row->run_count; run++) {
        const Job *job = timed_job(row, run);
        g_ptr_array_add(by_run, job ? read_job_durations(row->site->history, job) : NULL);
    }
    return by_run;
}

/* This runs for every test in every job, and on so few values an insertion beats qsort. */
static void find_median(RowDurations *durations)
{
    guint32 sorted[MOST_TIMED_RUNS] = {0};
    guint count = 0;
    for (guint run = 0; run < durations->run_count; run++) {
        guint32 value = durations->by_run[run];
        if (value == DURATION_UNKNOWN)
            continue;
        guint place = count++;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    guint last = MAX(count, 1) - 1;
    durations->median = (guint32)(((guint64)sorted[last / 2] + sorted[count / 2]) / 2);
    durations->longest = sorted[last];
}

static RowDurations *add_row_durations(GArray *list, const CurrentRow *row)
{
    g_array_set_size(list, list->len + 1);
    RowDurations *durations = &g_array_index(list, RowDurations, list->len - 1);
    *durations = (RowDurations){row->board, row->number, row->run_count};
    memset(durations->by_run, 0xFF, sizeof durations->by_run); /* DURATION_UNKNOWN */
    return durations;
}

static void gather_durations(TestBatch *batch, CurrentRow *row)
{
    const GPtrArray *by_run = g_once(&row->once, read_row_durations, row);
    g_autofree RowDurations **of_test = g_new0(RowDurations *, batch->count + 1);
    for (guint run = 0; run < row->run_count; run++) {
        const guint32 *values = by_run->pdata[run];
        if (!values)
            continue;
        const TestList *list = history_results(row->site->history, timed_job(row, run))->list;
        for (guint position = test_list_position(list, batch->first);
             position < list->count && list->tests[position] - batch->first < batch->count;
             position++) {
            guint test = list->tests[position] - batch->first;
            if (values[position] == DURATION_UNKNOWN)
                continue;
            if (!of_test[test])
                of_test[test] = add_row_durations(batch->durations->pdata[test], row);
            of_test[test]->by_run[run] = values[position];
        }
    }
    for (guint test = 0; test < batch->count; test++)
        if (of_test[test])
            find_median(of_test[test]);
}

/* A job that has since named all its tests without this one no longer runs it, as when the test
 * moved to another shard. What it said shortly before counts if no other job says anything. */
typedef struct {
    State current;
    State earlier;
    guint earlier_run; /* the index of the run that `earlier` is from */
} Latest;

static void find_latest(Latest *latest, const GArray *rows, const guint8 *states)
{
    for (guint i = 0; i < rows->len; i++) {
        const CurrentRow *row = &g_array_index(rows, CurrentRow, i);
        guint columns = row->board->runs->len;
        const guint8 *line = states + (gsize)row->number * columns;
        guint column = columns - 1;
        while (column > 0 && line[column] == STATE_ABSENT)
            column--;
        if (line[column] == STATE_ABSENT || column + GRID_SILENCE_LIMIT <= row->last_whole)
            continue;
        guint run = ((const Run *)row->board->runs->pdata[column])->index;
        if (column >= row->last_whole)
            latest->current = MAX(latest->current, line[column]);
        else if (run > latest->earlier_run)
            *latest = (Latest){latest->current, line[column], run};
        else if (run == latest->earlier_run)
            latest->earlier = MAX(latest->earlier, line[column]);
    }
}

static TestSummary summarize_states(const Site *site, const TestBatch *batch, guint test)
{
    guint counts[STATE_COUNT] = {0}, run_count = 0;
    Latest latest = {STATE_ABSENT};
    for (guint i = 0; i < batch->states->len; i++) {
        const Board *board = site->boards->pdata[i];
        const guint8 *states = test_batch_states(batch, board, test);
        if (!states)
            continue;
        guint absent = counts[STATE_ABSENT];
        states_count(states, board_size(board), counts);
        if (counts[STATE_ABSENT] - absent < board_size(board))
            run_count += board->runs->len;
        find_latest(&latest, site->tests->results->rows->pdata[i], states);
    }
    TestSummary summary = {
        .passed = counts[STATE_PASSED],
        .skipped = counts[STATE_SKIPPED] + counts[STATE_EXPECTED_FAILURE],
        .run_count = run_count,
        .outages = counts[STATE_OUTAGE],
        .latest = latest.current != STATE_ABSENT ? latest.current : latest.earlier,
    };
    for (State state = STATE_RETRIED; state < STATE_COUNT; state++)
        summary.failed += counts[state];
    return summary;
}

/* The tests of one suite mostly do. */
static gboolean has_states_of_previous(const Site *site, const TestBatch *batch, guint test)
{
    for (guint i = 0; test > 0 && i < batch->states->len; i++) {
        gsize size = board_size(site->boards->pdata[i]);
        const guint8 *states = test_batch_states(batch, site->boards->pdata[i], test);
        if (states && memcmp(states - size, states, size) != 0)
            return FALSE;
    }
    return test > 0;
}

static gint compare_slowest_first(gconstpointer a, gconstpointer b)
{
    return ORDER(((const RowDurations *)b)->median, ((const RowDurations *)a)->median);
}

static void summarize(const Site *site, TestBatch *batch)
{
    TestSummary of_states = {0};
    for (guint test = 0; test < batch->count; test++) {
        if (!has_states_of_previous(site, batch, test))
            of_states = summarize_states(site, batch, test);
        TestSummary *summary = &batch->summaries[test];
        *summary = of_states;
        if (site_test_notes(site, batch->first + test)->vanished)
            summary->latest = STATE_ABSENT;
        GArray *rows = batch->durations->pdata[test];
        g_array_sort(rows, compare_slowest_first);
        const RowDurations *sorted = (const RowDurations *)rows->data;
        summary->slowest = rows->len ? sorted[0].median / 1000.0 : NAN;
        summary->fastest = rows->len ? sorted[rows->len - 1].median / 1000.0 : NAN;
    }
}

static TestBatch *read_batch(const Site *site, guint32 first, guint count)
{
    TestBatch *batch = g_new(TestBatch, 1);
    *batch = (TestBatch){first, count, g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         g_new(TestSummary, count + 1)};
    for (guint test = 0; test < count; test++)
        g_ptr_array_add(batch->durations, g_array_new(FALSE, FALSE, sizeof(RowDurations)));
    for (guint i = 0; i < site->boards->len; i++) {
        guint8 *states = board_test_states(site->boards->pdata[i], site->findings, first, count);
        g_ptr_array_add(batch->states, states);
        GArray *rows = site->tests->results->rows->pdata[i];
        for (guint k = 0; states && k < rows->len; k++)
            gather_durations(batch, &g_array_index(rows, CurrentRow, k));
    }
    summarize(site, batch);
    return batch;
}

static guint batch_size(const Site *site, guint32 first)
{
    return MIN(TESTS_PER_BATCH, site->history->tests->len - first);
}

static gpointer copy_summaries(gpointer pointer)
{
    const TestBatch *batch = pointer;
    return g_memdup2(batch->summaries, batch->count * sizeof(TestSummary));
}

TestBatch *test_batch_new(const Site *site, guint32 first, guint count)
{
    TestBatch *batch = read_batch(site, first, count);
    if (first % TESTS_PER_BATCH == 0 && count == batch_size(site, first))
        g_once(&site->tests->results->batches[first / TESTS_PER_BATCH], copy_summaries, batch);
    return batch;
}

void test_batch_free(TestBatch *batch)
{
    g_ptr_array_unref(batch->states);
    g_ptr_array_unref(batch->durations);
    g_free(batch->summaries);
    g_free(batch);
}

typedef struct {
    const Site *site;
    guint32 first;
} BatchPlace;

static gpointer read_summaries(gpointer pointer)
{
    const BatchPlace *place = pointer;
    g_autoptr(TestBatch) batch =
        read_batch(place->site, place->first, batch_size(place->site, place->first));
    return g_steal_pointer(&batch->summaries);
}

const TestSummary *test_summary(const Site *site, guint32 test)
{
    BatchPlace place = {site, test - test % TESTS_PER_BATCH};
    const TestSummary *summaries =
        g_once(&site->tests->results->batches[test / TESTS_PER_BATCH], read_summaries, &place);
    return &summaries[test - place.first];
}

static gpointer order_tests(gpointer pointer)
{
    enum { FAILING, OTHER, GONE, TIERS };
    const Site *site = pointer;
    guint32 count = site->history->tests->len, *order = g_new(guint32, count + 1), *next = order;
    for (int tier = FAILING; tier < TIERS; tier++) {
        for (guint32 test = 0; test < count; test++) {
            State state = test_summary(site, test)->latest;
            if (tier == (state_is_failure(state) ? FAILING : state == STATE_ABSENT ? GONE : OTHER))
                *next++ = test;
        }
    }
    return order;
}

const guint32 *tests_failing_first(const Site *site)
{
    return g_once(&site->tests->results->order, order_tests, (gpointer)site);
}
