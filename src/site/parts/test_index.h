/* What is known of each test, by its index in the history. */
#pragma once

#include "site/plan.h"

/* Tests that share a file of the list, and one of data. */
enum { TESTS_PER_FILE = 500 };

/* A test's durations are charted for one series, so that only a few series need be read. */
typedef struct {
    const Series *series;
    GPtrArray *jobs; /* Job, as chart_jobs gives them */
    guint test_count;
    GOnce once;
} Track;

typedef struct {
    const Flake *flake;
    const Breakage *breakage; /* an open one, else the latest */
    const DisabledTest *disabled;
    const VanishedTest *vanished;
    const UnexpectedPass *unexpected_pass;
    const TimingChange *change; /* the largest */
    Track *track;               /* NULL if no series runs it now */
    guint place;                /* in its track */
} TestNotes;

struct TestIndex {
    TestNotes *notes;
    GPtrArray *tracks;
};

struct TestIndex *test_index_new(const Site *site);
void test_index_free(struct TestIndex *index);

static inline const TestNotes *site_test_notes(const Site *site, guint32 test)
{
    return &site->tests->notes[test];
}

/* Its milliseconds in each job of its track, or DURATION_UNKNOWN; NULL if it has no track.
 * Any thread may ask. */
const guint32 *test_milliseconds(const Site *site, guint32 test);

/* Its typical duration in the project of its track. */
double test_seconds(const Site *site, guint32 test);

/* The figures `passed`, `failed` and `skipped`, from counts by State. A pass on retry had a failure
 * too, and counts as one. */
void put_test_counts(Data *data, const guint *counts);
