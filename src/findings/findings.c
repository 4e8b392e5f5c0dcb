/* Runs each finding in turn, handing it what it needs. */
#include "findings/findings.h"

#include "base/order.h"
#include "findings/excerpts.h"
#include "findings/failures/breakages.h"
#include "findings/failures/flaky.h"
#include "findings/failures/groups.h"
#include "findings/failures/incidents.h"
#include "findings/failures/issues.h"
#include "findings/failures/judge.h"
#include "findings/failures/mirrors.h"
#include "findings/failures/outages.h"
#include "findings/failures/periods.h"
#include "findings/figures/figure_set.h"
#include "findings/index.h"
#include "findings/trends.h"
#include "findings/triage.h"
#include "outcomes/branch.h"

static void add_subject(Findings *findings, const BranchEvidence *evidence, Judge *judge,
                        const Subject *subject)
{
    g_autoptr(GArray) all = subject_read(evidence, subject);
    gboolean broken_now = FALSE;
    for (guint i = 0; i < all->len; i++) {
        const Trails *trails = &g_array_index(all, Trails, i);
        judge_trails(judge, subject, trails);
        broken_now |=
            breakages_add(findings->breakages, evidence, subject, trails, findings->index->text);
    }
    Flake *flake = flake_new(evidence, subject, all);
    if (!flake)
        return;
    flake->broken_now = broken_now;
    if (!flake->issue && subject->test != NO_TEST)
        flake->issue = issues_of_test(findings->issues, findings->history, subject->test);
    g_ptr_array_add(findings->flakes, flake);
    g_hash_table_insert(findings->index->flakes,
                        flake_key(evidence->branch, subject->test, subject->series), flake);
}

/* An outage says nothing about its tests, so they are as likely to go on failing as any. */
static void add_open_failures(Findings *findings, const WorkflowState *state, double base_chance)
{
    for (guint i = 0; workflow_is_current(state) && i < state->cells->len; i++) {
        guint count;
        Failure *failures = failure_list_of_job(
            findings->list, g_array_index(state->cells, CellState, i).job, &count);
        for (guint k = 0; k < count; k++) {
            if (failures[k].outage) {
                failures[k].streak = 1;
                failures[k].chance_lasting = base_chance;
            }
            if (failures[k].streak && (!k || failures[k - 1].test != failures[k].test))
                g_ptr_array_add(findings->open_failures, &failures[k]);
        }
    }
}

static void add_branch(Findings *findings, const Branch *branch, Reruns *reruns)
{
    g_autofree Bookmark *bookmarks = g_new0(Bookmark, findings->history->jobs->len);
    BranchEvidence evidence = {findings->list, branch, timeline_renames(findings->timeline, branch),
                               reruns, bookmarks};
    g_autoptr(GPtrArray) subjects = subjects_find(&evidence);
    g_autoptr(Judge) judge = judge_new(&evidence, subjects);
    for (guint i = 0; i < subjects->len; i++)
        add_subject(findings, &evidence, judge, subjects->pdata[i]);
    for (guint i = 0; i < branch->workflows->len; i++)
        add_open_failures(findings, &g_array_index(branch->workflows, WorkflowState, i),
                          judge_base_chance(judge));
}

static int compare_flakes(gconstpointer a, gconstpointer b)
{
    const Flake *left = *(Flake *const *)a, *right = *(Flake *const *)b;
    if (left->branch->is_default != right->branch->is_default)
        return left->branch->is_default ? -1 : 1;
    if ((left->trend == FLAKE_PROBABLY_FIXED) != (right->trend == FLAKE_PROBABLY_FIXED))
        return left->trend == FLAKE_PROBABLY_FIXED ? 1 : -1;
    if (left->runs_spoiled != right->runs_spoiled)
        return ORDER(right->runs_spoiled, left->runs_spoiled);
    if (left->failure_count != right->failure_count)
        return ORDER(right->failure_count, left->failure_count);
    return ORDER(left->test, right->test);
}

static int compare_breakages(gconstpointer a, gconstpointer b)
{
    const Breakage *left = *(Breakage *const *)a, *right = *(Breakage *const *)b;
    int order = period_compare(&left->span, &right->span);
    order = order ? order : ORDER(left->test, right->test);
    return order ? order : g_strcmp0(left->family, right->family);
}

Findings *findings_compute(History *history, const Settings *settings, FindingsScope scope)
{
    Findings *findings = g_new(Findings, 1);
    struct FindingsIndex *index = g_new(struct FindingsIndex, 1);
    *index = (struct FindingsIndex){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                                    g_string_chunk_new(4096)};
    *findings = (Findings){
        .history = history,
        .branches = branches_decide(history, settings),
        .open_failures = g_ptr_array_new(),
        .breakages = g_ptr_array_new_with_free_func(breakage_free),
        .flakes = g_ptr_array_new_with_free_func(flake_free),
        .excerpts = excerpts_choose(history),
        .index = index,
    };
    findings->timeline = timeline_new(history, findings->branches);
    FailureList *list =
        failure_list_new(history, findings->timeline, findings->excerpts, index->text);
    findings->list = list;
    findings->failures = list->all;
    findings->job_messages = list->job_messages;
    findings->groups = groups_find(list, index->text);
    findings->issues = issues_match(list, settings->timezone, index->text);

    g_autoptr(Reruns) reruns = reruns_new(list);
    findings->outages = outages_find(list, reruns);
    for (guint i = 0; i < findings->outages->len; i++) {
        Outage *outage = findings->outages->pdata[i];
        g_hash_table_insert(index->outages, (gpointer)outage->job, outage);
    }
    mirrors_mark(list);

    for (guint i = 0; i < findings->branches->all->len; i++)
        add_branch(findings, findings->branches->all->pdata[i], reruns);
    g_ptr_array_sort(findings->flakes, compare_flakes);
    g_ptr_array_sort(findings->breakages, compare_breakages);
    findings->incidents = incidents_find(list, findings->breakages, index->text);
    if (scope == FINDINGS_ALL) {
        findings->trends = trends_compute(findings, settings);
        findings->figures = figure_set_compute(findings);
    }
    findings->triage = triage_compute(findings, settings);
    return findings;
}

void findings_free(Findings *findings)
{
    triage_free(findings->triage);
    g_clear_pointer(&findings->figures, figure_set_free);
    g_clear_pointer(&findings->trends, trends_free);
    GPtrArray *arrays[] = {findings->open_failures, findings->groups,    findings->outages,
                           findings->breakages,     findings->incidents, findings->flakes,
                           findings->issues};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    failure_list_free(findings->list);
    timeline_free(findings->timeline);
    branches_free(findings->branches);
    g_free(findings->excerpts);
    g_hash_table_unref(findings->index->outages);
    g_hash_table_unref(findings->index->flakes);
    g_string_chunk_free(findings->index->text);
    g_free(findings->index);
    g_free(findings);
}
