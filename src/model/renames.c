#include "model/renames.h"

#include "base/hash.h"
#include "base/text.h"

/* One name, and when a run last went by it. */
typedef struct {
    guint64 key;  /* of the name within its scope */
    guint64 what; /* the id of what it names */
    const char *name;
    double last_used;
    gint64 last_number; /* orders runs that have no time */
    gboolean is_shared; /* it has named several things */
} Use;

typedef struct {
    const Use *oldest, *newest;
} Lifetime;

typedef struct {
    gsize member;                       /* of RunFacts, which holds the name */
    guint64 (*scope)(const RunFacts *); /* within which names are compared */
    guint64 (*id)(const RunFacts *);    /* 0 if this file does not say */
} Renamable;

static guint64 no_scope(G_GNUC_UNUSED const RunFacts *run)
{
    return 0;
}

/* Ids are a host's own. */
static guint64 project_id(const RunFacts *run)
{
    const char *host = run->project_id && run->url ? strstr(run->url, "//") : NULL;
    return host ? XXH3_64bits_withSeed(host, strcspn(host + 2, "/") + 2, (guint64)run->project_id)
                : 0;
}

static guint64 project_scope(const RunFacts *run)
{
    return hash_text(0, run->project);
}

/* A pull request may try out a name that never comes to be. */
static guint64 workflow_id(const RunFacts *run)
{
    gboolean is_proposal = run->event && text_after(run->event, "pull_request");
    return run->workflow_file && !is_proposal ? hash_text(project_scope(run), run->workflow_file)
                                              : 0;
}

static const char **name_of(RunFacts *run, const Renamable *kind)
{
    return G_STRUCT_MEMBER_P(run, kind->member);
}

static gboolean is_later(const Use *a, const Use *b)
{
    if (a->last_used != b->last_used)
        return a->last_used > b->last_used;
    return a->last_number != b->last_number ? a->last_number > b->last_number
                                            : strcmp(a->name, b->name) > 0;
}

static GHashTable *find_uses(RunFacts *const *facts, guint count, const Renamable *kind)
{
    GHashTable *uses = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < count; i++) {
        Use seen = {0, kind->id(facts[i]), *name_of(facts[i], kind), fmax(facts[i]->started_at, 0),
                    facts[i]->number};
        if (!seen.what || !seen.name)
            continue;
        seen.key = hash_text(kind->scope(facts[i]), seen.name);
        Use *use = g_hash_table_lookup(uses, &seen.key);
        if (use) {
            use->last_used = fmax(use->last_used, seen.last_used);
            use->last_number = MAX(use->last_number, seen.last_number);
            use->is_shared |= use->what != seen.what;
        } else {
            g_hash_table_add(uses, g_memdup2(&seen, sizeof seen));
        }
    }
    return uses;
}

/* Empty unless something was renamed. */
static GHashTable *find_lifetimes(GHashTable *uses)
{
    GHashTable *lifetimes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    gboolean any_renamed = FALSE;
    GHashTableIter iterator;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&iterator, uses);
         g_hash_table_iter_next(&iterator, &value, NULL);) {
        Use *use = value;
        Lifetime *lifetime = use->is_shared ? NULL : g_hash_table_lookup(lifetimes, &use->what);
        any_renamed |= lifetime != NULL;
        if (lifetime)
            *lifetime = (Lifetime){is_later(lifetime->oldest, use) ? use : lifetime->oldest,
                                   is_later(use, lifetime->newest) ? use : lifetime->newest};
        else if (!use->is_shared)
            g_hash_table_insert(lifetimes, &use->what,
                                g_memdup2(&(Lifetime){use, use}, sizeof(Lifetime)));
    }
    if (!any_renamed)
        g_hash_table_remove_all(lifetimes);
    return lifetimes;
}

static void settle(RunFacts *const *facts, guint count, const Renamable *kind)
{
    g_autoptr(GHashTable) uses = find_uses(facts, count, kind);
    g_autoptr(GHashTable) lifetimes = find_lifetimes(uses);
    for (guint i = 0; g_hash_table_size(lifetimes) && i < count; i++) {
        const char **name = name_of(facts[i], kind);
        guint64 key = hash_text(kind->scope(facts[i]), *name);
        const Use *use = g_hash_table_lookup(uses, &key);
        const Lifetime *lifetime =
            use && !use->is_shared ? g_hash_table_lookup(lifetimes, &use->what) : NULL;
        if (!lifetime)
            continue;
        *name = lifetime->newest->name;
        if (name == &facts[i]->project)
            facts[i]->first_project = lifetime->oldest->name;
    }
}

void renames_settle(RunFacts *const *facts, guint count)
{
    settle(facts, count, &(Renamable){offsetof(RunFacts, project), no_scope, project_id});
    settle(facts, count, &(Renamable){offsetof(RunFacts, workflow), project_scope, workflow_id});
}
