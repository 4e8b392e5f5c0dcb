#include "placing/default_branch.h"

#include "base/order.h"
#include "base/text.h"

static const char *const usual_names[] = {"main", "master", "trunk", "develop", "devel", "dev"};

enum { UNUSUAL = G_N_ELEMENTS(usual_names) + 1, TOPIC };

static int rank_of(const char *branch, const Settings *settings)
{
    if (g_strcmp0(branch, settings->default_branch) == 0)
        return 0;
    for (int i = 0; i < (int)G_N_ELEMENTS(usual_names); i++)
        if (g_str_equal(branch, usual_names[i]))
            return i + 1;
    return strchr(branch, '/') || text_after(branch, "fix") || text_after(branch, "feat") ? TOPIC
                                                                                          : UNUSUAL;
}

int default_branch_compare(const char *a, const char *b, const Settings *settings)
{
    int order = ORDER(rank_of(a, settings), rank_of(b, settings));
    return order ? order : strcmp(a, b);
}

/* A busy branch comes and goes. The default one is there first, and the runs keep returning to it.
 */
static const char *guess_default_branch(const Project *project, const Settings *settings)
{
    g_autoptr(GHashTable) returns = g_hash_table_new(g_str_hash, g_str_equal);
    const char *stated = NULL, *scheduled = NULL, *last = NULL, *best = NULL;
    guint most = 0;
    for (guint i = 0; i < project->runs->len; i++) {
        const RunFacts *facts = &((const Run *)project->runs->pdata[i])->facts;
        stated = facts->default_branch ? facts->default_branch : stated;
        if (!facts->branch || run_is_proposal(facts))
            continue;
        scheduled = g_strcmp0(facts->event, "schedule") == 0 ? facts->branch : scheduled;
        if (g_strcmp0(last, facts->branch) == 0)
            continue;
        last = facts->branch;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(returns, last)) + 1;
        g_hash_table_insert(returns, (char *)last, GUINT_TO_POINTER(count));
        int order = best ? ORDER(rank_of(last, settings), rank_of(best, settings)) : -1;
        if (order < 0 || (order == 0 && count > most)) {
            best = last;
            most = count;
        }
    }
    return stated ? stated : scheduled ? scheduled : best;
}

void default_branch_find(Project *project, const Settings *settings)
{
    project->default_branch = settings->default_branch ? branch_of_ref(settings->default_branch)
                                                       : guess_default_branch(project, settings);
    for (guint i = 0; i < project->runs->len; i++) {
        Run *run = project->runs->pdata[i];
        const char *branch = run->facts.branch;
        run->on_default_branch = !run_is_proposal(&run->facts) &&
                                 (!branch || g_strcmp0(branch, project->default_branch) == 0);
    }
}
