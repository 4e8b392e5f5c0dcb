#include "site/parts/test_index.h"

#include "site/parts/board.h"
#include "site/parts/chart.h"
#include "site/parts/values.h"
#include "store/history.h"

static void track_free(gpointer pointer)
{
    Track *track = pointer;
    if (track) {
        g_ptr_array_unref(track->jobs);
        g_free(track->once.retval);
        g_free(track);
    }
}

static void assign_track(struct TestIndex *index, guint32 test, const Series *series)
{
    TestNotes *notes = &index->notes[test];
    if (notes->track)
        return;
    Track **track = (Track **)&index->tracks->pdata[series->index];
    if (!*track) {
        *track = g_new(Track, 1);
        **track = (Track){series, chart_jobs(series->jobs), .once = G_ONCE_INIT};
    }
    notes->track = *track;
    notes->place = (*track)->test_count++;
}

/* Each test goes to the first series whose latest results do not skip it. */
static void assign_tracks(struct TestIndex *index, const History *history, const Board *board)
{
    for (guint row = 0; board->has_tests && row < board->series->len; row++) {
        const Job *latest = NULL;
        for (guint column = 0; column < board->runs->len; column++) {
            const Job *job = board->cells[(gsize)row * board->runs->len + column].job;
            latest = job && job->has_tests ? job : latest;
        }
        const JobResults *results = latest ? history_results(history, latest) : NULL;
        for (guint position = 0, next = 0; results && position < results->list->count; position++) {
            gboolean skipped = FALSE;
            if (next < results->outcome_count && results->outcomes[next].position == position)
                skipped = results->outcomes[next++].status == RESULT_SKIPPED;
            if (!skipped)
                assign_track(index, results->list->tests[position], latest->series);
        }
    }
}

/* Each list is ranked, so going backwards leaves the first of a test's findings. */
static void note_findings(TestNotes *notes, const Findings *findings)
{
    for (guint i = findings->flakes->len; i-- > 0;) {
        const Flake *flake = findings->flakes->pdata[i];
        if (flake->test != NO_TEST)
            notes[flake->test].flake = flake;
    }
    for (guint i = findings->breakages->len; i-- > 0;) {
        const Breakage *breakage = findings->breakages->pdata[i];
        if (breakage->test != NO_TEST)
            notes[breakage->test].breakage = breakage;
    }
    for (guint i = findings->trends->disabled->len; i-- > 0;) {
        const DisabledTest *disabled = &g_array_index(findings->trends->disabled, DisabledTest, i);
        notes[disabled->test].disabled = disabled;
    }
    for (guint i = findings->trends->vanished->len; i-- > 0;) {
        const VanishedTest *vanished = &g_array_index(findings->trends->vanished, VanishedTest, i);
        notes[vanished->test].vanished = vanished;
    }
    for (guint i = findings->trends->unexpected_passes->len; i-- > 0;) {
        const UnexpectedPass *pass =
            &g_array_index(findings->trends->unexpected_passes, UnexpectedPass, i);
        notes[pass->test].unexpected_pass = pass;
    }
    for (guint i = findings->trends->changes->len; i-- > 0;) {
        const TimingChange *change = &g_array_index(findings->trends->changes, TimingChange, i);
        if (change->kind == TIMING_TEST)
            notes[change->test].change = change;
    }
}

struct TestIndex *test_index_new(const Site *site)
{
    const History *history = site->history;
    struct TestIndex *index = g_new(struct TestIndex, 1);
    index->notes = g_new0(TestNotes, history->tests->len + 1);
    index->tracks = g_ptr_array_new_with_free_func(track_free);
    g_ptr_array_set_size(index->tracks, (gint)history->series->len);
    note_findings(index->notes, site->findings);
    for (guint32 test = 0; test < history->tests->len; test++)
        if (index->notes[test].change)
            assign_track(index, test, index->notes[test].change->first_after->series);
    for (guint i = 0; i < site->boards->len; i++)
        assign_tracks(index, history, site->boards->pdata[i]);
    return index;
}

void test_index_free(struct TestIndex *index)
{
    g_ptr_array_unref(index->tracks);
    g_free(index->notes);
    g_free(index);
}

typedef struct {
    const Site *site;
    const Track *track;
} Reading;

static gpointer read_track(gpointer argument)
{
    const Site *site = ((const Reading *)argument)->site;
    const Track *track = ((const Reading *)argument)->track;
    gsize width = track->jobs->len, size = (track->test_count * width + 1) * sizeof(guint32);
    guint32 *table = memset(g_malloc(size), 0xFF, size); /* DURATION_UNKNOWN */
    for (guint column = 0; column < width; column++) {
        const Job *job = track->jobs->pdata[column];
        const JobResults *results = history_results(site->history, job);
        g_autofree guint32 *read = g_new(guint32, results->list->count + 1);
        if (!history_read_durations(site->history, job, read))
            continue;
        for (guint i = 0; i < results->outcome_count; i++)
            if (results->outcomes[i].status == RESULT_SKIPPED)
                read[results->outcomes[i].position] = DURATION_UNKNOWN;
        for (guint i = 0; i < results->list->count; i++) {
            const TestNotes *notes = site_test_notes(site, results->list->tests[i]);
            if (notes->track == track)
                table[notes->place * width + column] = read[i];
        }
    }
    return table;
}

const guint32 *test_milliseconds(const Site *site, guint32 test)
{
    const TestNotes *notes = site_test_notes(site, test);
    if (!notes->track)
        return NULL;
    Reading reading = {site, notes->track};
    const guint32 *table = g_once(&notes->track->once, read_track, &reading);
    return table + (gsize)notes->place * notes->track->jobs->len;
}

double test_seconds(const Site *site, guint32 test)
{
    const Track *track = site_test_notes(site, test)->track;
    return track ? trends_test_seconds(site->trends, track->series->workflow->project, test) : NAN;
}

void put_test_counts(Data *data, const guint *counts)
{
    guint failed = 0;
    for (State state = STATE_RETRIED; state < STATE_COUNT; state++)
        failed += counts[state];
    put_count(data, "passed", counts[STATE_PASSED]);
    put_count(data, "failed", failed);
    put_count(data, "skipped", counts[STATE_SKIPPED] + counts[STATE_EXPECTED_FAILURE]);
}
