#include "runners/quarantine.h"

#include "base/text.h"
#include "findings/compare/rulings.h"
#include "findings/findings.h"
#include "runners/known_tests.h"
#include "runners/table.h"
#include "store/history.h"

#define CANDIDATE(candidates, index) (&g_array_index(candidates, Candidate, index))

/* The tests that fail now, and not in the way that they flake. */
static GHashTable *find_unexplained(const Findings *findings, const Branch *branch)
{
    GHashTable *tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < findings->open_failures->len; i++) {
        const Failure *failure = findings->open_failures->pdata[i];
        if (failure->job->run->branch == branch &&
            rule_on_later_failure(findings, failure, FATE_PASSED).mark == MARK_NEW)
            g_hash_table_add(tests, GUINT_TO_POINTER(failure->test));
    }
    return tests;
}

/* All branches count, since a filter also meets the tests that a pull request adds. */
static GArray *read_project_tests(const History *history, const Project *project)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (guint i = 0; i < history->jobs->len; i++) {
        Job *job = history->jobs->pdata[i];
        if (job->has_tests && job->run->workflow->project == project && job->run->in_window)
            g_ptr_array_add(jobs, job);
    }
    return known_tests_read(history, jobs);
}

/* A message can tell the test's runner and its file. */
static void add_message(KnownTest *test, const History *history, const Flake *flake)
{
    const Failure *last = flake->failures->pdata[flake->failures->len - 1];
    const char *message = history_message(history, last->message);
    test->message = message ? message : "";
    test->runner = runner_infer(test);
}

static void candidate_clear(gpointer candidate)
{
    g_free(((Candidate *)candidate)->id);
}

/* One for each known test. The flaky ones that this runner may run are out, for a start. */
static GArray *list_candidates(const Findings *findings, const Branch *branch, GArray *known,
                               const TestRunner *runner, gboolean only_proven, guint *of_others)
{
    g_autoptr(GHashTable) unexplained = find_unexplained(findings, branch);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    for (guint32 i = 0; i < known->len; i++) {
        KnownTest *test = &g_array_index(known, KnownTest, i);
        if (!test->job)
            continue;
        const Flake *flake = findings_flake(findings, branch, i, NULL);
        gboolean is_flaky = flake && !flake->broken_now && (flake->proven || !only_proven) &&
                            !g_hash_table_contains(unexplained, GUINT_TO_POINTER(i));
        if (is_flaky)
            add_message(test, findings->history, flake);
        Candidate candidate = {test, .is_out = is_flaky && runner_may_run(runner, test)};
        *of_others += is_flaky && !candidate.is_out;
        candidate.id = runner_identify(runner, test, &candidate.doubt);
        if (!candidate.doubt && runner->names_recur && test->job->has_unnamed)
            candidate.doubt =
                "its log does not name the tests that pass, so one may share its name";
        candidate.doubt = candidate.is_out ? candidate.doubt : NULL;
        g_array_append_val(candidates, candidate);
    }
    return candidates;
}

/* A test fails whenever one of its subtests does, so only the subtest is flaky. Candidates are in
 * order of name, so subtests follow their test. */
static void spare_parents(GArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *parent = CANDIDATE(candidates, i);
        for (guint k = i + 1; parent->is_out && k < candidates->len; k++) {
            const Candidate *other = CANDIDATE(candidates, k);
            const char *rest = text_after(other->test->name, parent->test->name);
            if (!rest || !g_str_equal(other->test->suite, parent->test->suite))
                break;
            if (*rest == '/' && other->is_out)
                *parent = (Candidate){parent->test, parent->id};
        }
    }
}

static void keep_doubtful_in(GArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++)
        CANDIDATE(candidates, i)->is_out &= !CANDIDATE(candidates, i)->doubt;
}

static char *blurred_id(const TestRunner *runner, const Candidate *candidate)
{
    char *id = g_strdup(candidate->id);
    if (runner->blur)
        runner->blur(id);
    return id;
}

/* Doubts each id that would take along a test that stays in. */
static void doubt_namesakes(GArray *candidates, const TestRunner *runner)
{
    g_autoptr(GPtrArray) staying = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < candidates->len; i++)
        if (CANDIDATE(candidates, i)->id && !CANDIDATE(candidates, i)->is_out)
            g_ptr_array_add(staying, blurred_id(runner, CANDIDATE(candidates, i)));
    g_ptr_array_sort(staying, text_compare_items);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = CANDIDATE(candidates, i);
        g_autofree char *id = candidate->is_out ? blurred_id(runner, candidate) : NULL;
        if (id && any_starts_with(staying, id))
            candidate->doubt = DOUBT_NAMESAKE;
    }
}

static void write_filter(GString *filter, GArray *candidates, const TestRunner *runner)
{
    g_string_truncate(filter, 0);
    if (runner->leave_out_with_care) {
        runner->leave_out_with_care(filter, candidates);
        keep_doubtful_in(candidates);
        return;
    }
    doubt_namesakes(candidates, runner);
    keep_doubtful_in(candidates);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < candidates->len; i++)
        if (CANDIDATE(candidates, i)->is_out &&
            g_hash_table_add(listed, CANDIDATE(candidates, i)->id))
            g_ptr_array_add(ids, CANDIDATE(candidates, i)->id);
    runner->leave_out(filter, ids);
}

/* Keeps in as many of the tests that are out as should shorten the filter to `limit`. */
static void thin_out(GArray *candidates, gsize length, gsize limit)
{
    guint64 out = 0;
    for (guint i = 0; i < candidates->len; i++)
        out += CANDIDATE(candidates, i)->is_out;
    guint64 room = out * limit / length * 99 / 100;
    for (guint i = 0, seen = 0; i < candidates->len; i++)
        if (CANDIDATE(candidates, i)->is_out && seen++ >= room)
            CANDIDATE(candidates, i)->doubt = "the filter would be too long for this runner";
    keep_doubtful_in(candidates);
}

Quarantine quarantine_make(const Findings *findings, const Project *project,
                           const TestRunner *runner, gboolean only_proven)
{
    Quarantine quarantine = {g_string_new(NULL),
                             .refusals = g_array_new(FALSE, FALSE, sizeof(Refusal))};
    g_autoptr(GArray) known = read_project_tests(findings->history, project);
    g_autoptr(GArray) candidates =
        list_candidates(findings, branches_default(findings->branches, project), known, runner,
                        only_proven, &quarantine.other_runners);
    if (runner->has_subtests)
        spare_parents(candidates);
    keep_doubtful_in(candidates);
    write_filter(quarantine.filter, candidates, runner);
    while (quarantine.filter->len > runner_filter_limit(runner)) {
        thin_out(candidates, quarantine.filter->len, runner_filter_limit(runner));
        write_filter(quarantine.filter, candidates, runner);
    }
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = CANDIDATE(candidates, i);
        Refusal refusal = {(guint32)(candidate->test - &g_array_index(known, KnownTest, 0)),
                           candidate->doubt};
        if (candidate->doubt)
            g_array_append_val(quarantine.refusals, refusal);
        quarantine.left_out += candidate->is_out;
        quarantine.unsure += candidate->is_out && runner_may_rename(runner, candidate->test);
    }
    return quarantine;
}

void quarantine_clear(Quarantine *quarantine)
{
    g_string_free(quarantine->filter, TRUE);
    g_array_unref(quarantine->refusals);
}
