/* Flakes: what is left of a subject's failures once outages and breakages are taken out. */
#include "base/hash.h"
#include "findings/failures/index.h"
#include "findings/failures/periods.h"
#include "findings/failures/subjects.h"
#include "findings/scope.h"

/* Without proof, it takes this many failures, spread over more than one run. */
enum { SUSPECT_FAILURES = 3 };

static int compare_events(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Event *const *)a)->job->index, (*(const Event *const *)b)->job->index);
}

static GPtrArray *find_events(const Subject *subject)
{
    GPtrArray *events = g_ptr_array_new();
    for (guint i = 0; i < subject->events->len; i++) {
        Event *event = subject_event(subject, i);
        if (!event->broken && event->job->run->in_window)
            g_ptr_array_add(events, event);
    }
    for (guint i = 0; i < subject->other_events->len; i++)
        g_ptr_array_add(events, &g_array_index(subject->other_events, Event, i));
    g_ptr_array_sort(events, compare_events);
    return events;
}

static gboolean is_flaky(const GPtrArray *events)
{
    for (guint i = 0; i < events->len; i++)
        if (((const Event *)events->pdata[i])->proven)
            return TRUE;
    if (events->len < SUSPECT_FAILURES)
        return FALSE;
    const Event *first = events->pdata[0], *last = events->pdata[events->len - 1];
    return first->moment != last->moment;
}

/* Other branches count only for a subject that flaked there. */
static Scope find_scope(const Subject *subject, const GPtrArray *events)
{
    g_autofree ScopeCell *cells = g_new(ScopeCell, subject->cells->len);
    for (guint i = 0; i < subject->cells->len; i++) {
        const SubjectCell *cell = subject_cell(subject, i);
        guint others = subject->other_events->len ? cell->other_executions : 0;
        cells[i] = (ScopeCell){cell->series, 0, cell->executions + others};
    }
    for (guint i = 0; i < events->len; i++)
        cells[((const Event *)events->pdata[i])->cell].hits++;
    return scope_find(cells, subject->cells->len, SCOPE_RANDOM);
}

static void add_events(Flake *flake, const GPtrArray *events)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        g_ptr_array_add(flake->jobs, (gpointer)event->job);
        flake->retry_passes += !event->failures;
        flake->rerun_passes += event->failures && event->proven;
        for (guint j = 0; event->failures && j < event->failure_count; j++) {
            event->failures[j].flake = flake;
            g_ptr_array_add(failures, &event->failures[j]);
        }
    }
    flake->proven = flake->retry_passes || flake->rerun_passes;
    flake->runs_spoiled = failures_run_count(failures);
    flake->group = groups_commonest(failures, &flake->issue);
}

void flaky_add(Findings *findings, const Subject *subject, gboolean broken_now)
{
    g_autoptr(GPtrArray) events = find_events(subject);
    if (!is_flaky(events))
        return;
    Scope scope = find_scope(subject, events);
    const Series *series = ((const Event *)events->pdata[0])->job->series;
    Flake *flake = g_new(Flake, 1);
    *flake = (Flake){
        .id = hash_to_id(subject_hash(findings->history, subject->test, series)),
        .project = subject->project,
        .test = subject->test,
        .failure_count = events->len,
        .executions = scope.trials + scope.trials_outside,
        .broken_now = broken_now,
        .scope = scope,
        .jobs = g_ptr_array_sized_new(events->len),
    };
    add_events(flake, events);
    g_ptr_array_add(findings->flakes, flake);
    if (subject->test != NO_TEST) {
        if (!flake->issue)
            flake->issue = issues_of_test(findings, subject->test);
        g_hash_table_add(findings->index->flaky_tests, flake);
        return;
    }
    flake->workflow = series->workflow;
    flake->family = series->family;
    for (guint i = 0; i < subject->cells->len; i++)
        findings->index->flaky_jobs[subject_cell(subject, i)->series->index] = flake;
}
