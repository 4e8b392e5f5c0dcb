/* The findings about each test, by its index in the history. */
#pragma once

#include "site/plan.h"

typedef struct {
    const Flake *flake;
    const Breakage *breakage; /* an open one, else the latest */
    const DisabledTest *disabled;
    const VanishedTest *vanished;
    const UnexpectedPass *unexpected_pass;
    const TimingChange *change; /* the largest */
} TestNotes;

struct TestIndex {
    TestNotes *notes;
    struct TestResults *results; /* see test_results.h */
};

/* Call once the site has its boards. */
struct TestIndex *test_index_new(const Site *site);
void test_index_free(struct TestIndex *index);

static inline const TestNotes *site_test_notes(const Site *site, guint32 test)
{
    return &site->tests->notes[test];
}
