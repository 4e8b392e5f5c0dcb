#include "site/parts/test_index.h"

#include "site/parts/test_results.h"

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
    struct TestIndex *index = g_new(struct TestIndex, 1);
    index->notes = g_new0(TestNotes, site->history->tests->len + 1);
    note_findings(index->notes, site->findings);
    index->results = test_results_new(site);
    return index;
}

void test_index_free(struct TestIndex *index)
{
    test_results_free(index->results);
    g_free(index->notes);
    g_free(index);
}
