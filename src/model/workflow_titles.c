#include "model/workflow_titles.h"

#include "base/hash.h"
#include "base/order.h"
#include "base/text.h"

static int compare_runs(gconstpointer a, gconstpointer b)
{
    const RunFacts *one = *(RunFacts *const *)a, *other = *(RunFacts *const *)b;
    int order = g_strcmp0(one->project, other->project);
    order = order ? order : strcmp(one->workflow_file, other->workflow_file);
    order = order ? order : ORDER(one->number, other->number);
    return order ? order : strcmp(one->workflow, other->workflow);
}

/* A scheduled or manual run of any workflow has the workflow's name as its title, too. */
static gboolean may_be_title(const RunFacts *run)
{
    return g_strcmp0(run->workflow, run->title) == 0;
}

/* Titles change from run to run, where a workflow is renamed once in a long while. A push or a pull
 * request has a title of its own, so there one change is proof. */
static gboolean has_titles(RunFacts *const *runs, guint count)
{
    guint changes = 0, seen = 0;
    gboolean has_own_titles = FALSE;
    const char *last = NULL;
    for (guint i = 0; i < count; i++) {
        if (!may_be_title(runs[i]))
            continue;
        const char *event = runs[i]->event ? runs[i]->event : "";
        has_own_titles |= g_str_equal(event, "push") || text_after(event, "pull_request") ||
                          g_str_equal(event, "dynamic");
        changes += last && !g_str_equal(last, runs[i]->workflow);
        last = runs[i]->workflow;
        seen++;
    }
    if (changes == 1)
        return has_own_titles || seen == 2;
    return changes > 1 && (has_own_titles || changes * 10 > seen);
}

static const char *name_of_workflow(RunFacts *const *runs, guint count, GStringChunk *text)
{
    for (guint i = count; i-- > 0;)
        if (!may_be_title(runs[i]))
            return runs[i]->workflow;
    g_autofree char *stem = g_path_get_basename(runs[0]->workflow_file);
    if (g_str_has_suffix(stem, ".yml") || g_str_has_suffix(stem, ".yaml"))
        *strrchr(stem, '.') = '\0';
    return g_string_chunk_insert_const(text, stem);
}

/* A run's jobs repeat its title as their workflow's name. */
static gpointer key_of(const RunFacts *run)
{
    return GSIZE_TO_POINTER(hash_text(hash_text(0, run->service_id), run->workflow));
}

void workflow_titles_settle(RunFacts *const *facts, guint count, GStringChunk *text)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (facts[i]->workflow_file && facts[i]->workflow)
            g_ptr_array_add(sorted, facts[i]);
    g_ptr_array_sort(sorted, compare_runs);

    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint start = 0, length; start < sorted->len; start += length) {
        RunFacts *const *runs = (RunFacts *const *)sorted->pdata + start;
        for (length = 1; start + length < sorted->len; length++)
            if (g_strcmp0(runs[length]->project, runs[0]->project) != 0 ||
                !g_str_equal(runs[length]->workflow_file, runs[0]->workflow_file))
                break;
        const char *name = has_titles(runs, length) ? name_of_workflow(runs, length, text) : NULL;
        for (guint i = 0; name && i < length; i++)
            if (may_be_title(runs[i]))
                g_hash_table_insert(names, key_of(runs[i]), (gpointer)name);
    }
    for (guint i = 0; g_hash_table_size(names) && i < count; i++) {
        const char *name = g_hash_table_lookup(names, key_of(facts[i]));
        facts[i]->workflow = name ? name : facts[i]->workflow;
    }
}
