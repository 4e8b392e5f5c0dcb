#include "store/run_order.h"

#include "base/dates.h"
#include "base/order.h"
#include "base/text.h"

static const LoadedRun *first_of(gconstpointer element)
{
    return (const LoadedRun *)(*(const Run *const *)element)->first_attempt;
}

static int compare_lineages(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const LoadedRun *a = *(const LoadedRun *const *)a_pointer;
    const LoadedRun *b = *(const LoadedRun *const *)b_pointer;
    int order = ORDER(a->lineage, b->lineage);
    return order ? order : ORDER(a->run.facts.attempt, b->run.facts.attempt);
}

static int compare_undated(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const LoadedRun *a = first_of(a_pointer);
    const LoadedRun *b = first_of(b_pointer);
    int order = ORDER(a->run.workflow->index, b->run.workflow->index);
    order = order ? order : ORDER(a->batch, b->batch);
    order = order ? order : ORDER(a->run.facts.number, b->run.facts.number);
    order = order ? order : text_compare_naturally(a->run.label, b->run.label);
    order =
        order ? order : text_compare_naturally(a->run.facts.service_id, b->run.facts.service_id);
    return order ? order : compare_lineages(a_pointer, b_pointer);
}

static int compare_moments(gconstpointer a, gconstpointer b)
{
    return ORDER(first_of(a)->moment, first_of(b)->moment);
}

void run_order_sort(GPtrArray *runs)
{
    g_ptr_array_sort(runs, compare_lineages);
    for (guint i = 0; i < runs->len; i++) {
        LoadedRun *run = runs->pdata[i];
        LoadedRun *before = i ? runs->pdata[i - 1] : NULL;
        gboolean continues = before && before->lineage == run->lineage;
        run->run.first_attempt = continues ? before->run.first_attempt : &run->run;
        if (continues)
            before->run.next_attempt = &run->run;
    }
    g_ptr_array_sort(runs, compare_undated);
    for (guint i = 0; i < runs->len; i++) {
        LoadedRun *run = runs->pdata[i];
        const LoadedRun *before = i ? first_of(&runs->pdata[i - 1]) : NULL;
        run->moment = run->run.facts.started_at;
        if (isnan(run->moment))
            run->moment =
                before && before->run.workflow == run->run.workflow ? before->moment : -INFINITY;
    }
    g_ptr_array_sort(runs, compare_moments); /* which is stable */
}

/* A push or a schedule lists the pull requests of its branch too, without being one. */
static gboolean tests_a_proposal(const RunFacts *facts)
{
    const char *event = facts->event;
    return facts->from_fork ||
           (event ? text_after(event, "pull_request") || text_after(event, "merge_")
                  : facts->pull_request != 0) ||
           (facts->branch && text_after(facts->branch, "gh-readonly-queue/"));
}

static const char *guess_default_branch(const Project *project)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    const char *stated = NULL;
    const char *scheduled = NULL;
    const char *busiest = NULL;
    guint most = 0;
    for (guint i = 0; i < project->runs->len; i++) {
        const RunFacts *facts = &((const Run *)project->runs->pdata[i])->facts;
        stated = facts->default_branch ? facts->default_branch : stated;
        if (!facts->branch || tests_a_proposal(facts))
            continue;
        scheduled = g_strcmp0(facts->event, "schedule") == 0 ? facts->branch : scheduled;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, facts->branch)) + 1;
        g_hash_table_insert(uses, (char *)facts->branch, GUINT_TO_POINTER(count));
        busiest = count > most ? facts->branch : busiest;
        most = MAX(most, count);
    }
    return stated                                  ? stated
           : scheduled                             ? scheduled
           : g_hash_table_contains(uses, "main")   ? "main"
           : g_hash_table_contains(uses, "master") ? "master"
                                                   : busiest;
}

void run_order_classify(Project *project, const Settings *settings)
{
    project->default_branch =
        settings->default_branch ? settings->default_branch : guess_default_branch(project);
    project->now = NAN;
    for (guint i = 0; i < project->runs->len; i++) {
        const RunFacts *facts = &((const Run *)project->runs->pdata[i])->facts;
        project->now = fmax(project->now, facts->started_at);
        project->url = facts->project_url && !facts->from_fork ? facts->project_url : project->url;
        project->is_private |= facts->is_private;
    }
    for (guint i = 0; i < project->runs->len; i++) {
        Run *run = project->runs->pdata[i];
        const char *branch = run->facts.branch;
        run->on_default_branch = !tests_a_proposal(&run->facts) &&
                                 (!branch || g_strcmp0(branch, project->default_branch) == 0);
        run->in_window = !(run->first_attempt->facts.started_at <
                           project->now - (double)settings->window * SECONDS_PER_DAY);
    }
}
