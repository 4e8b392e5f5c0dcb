#include "archive/overlap.h"

#include "base/hash.h"
#include "base/pairs.h"

/* Shards may share a set-up test or two and still be one job. */
enum { REPEATING_PERCENT = 10 };

/* The claims under one file or folder. */
typedef struct {
    const char *name; /* NULL for a claim whose path has ended */
    GPtrArray *claims;
    guint tests, shared;
} Branch;

static GArray *read_tests(const Claim *claim, const TestSource *tests)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (claim->holds & HOLDS_RESULTS)
        tests->read(claim, ids, tests->data);
    return ids;
}

/* A report written over one with other tests adds to it: the first one's failures must not vanish.
 */
static gboolean replaces(const Claim *newer, const Claim *older, const TestSource *tests)
{
    if (newer->source->seen <= older->source->seen)
        return FALSE;
    g_autoptr(GArray) old_tests = read_tests(older, tests);
    if (!old_tests->len)
        return TRUE;
    g_autoptr(GArray) new_tests = read_tests(newer, tests);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new_tests->len; i++)
        g_hash_table_add(named, GUINT_TO_POINTER(g_array_index(new_tests, guint32, i)));
    for (guint i = 0; i < old_tests->len; i++)
        if (g_hash_table_contains(named, GUINT_TO_POINTER(g_array_index(old_tests, guint32, i))))
            return TRUE;
    return FALSE;
}

static guint64 version_key(const Claim *claim)
{
    guint64 key =
        hash_number((guint64)claim->source->place, claim->source->origin ^ claim->source->history);
    return hash_text(hash_text(key, claim->record.job.service_id), claim->record.job.name);
}

static guint64 copy_key(const Claim *claim)
{
    guint64 key = hash_text((guint64)claim->source->content, claim->address->given.job);
    for (const char *const *part = claim_parts(claim); *part; part++)
        key = hash_text(key, *part);
    return key;
}

static gboolean is_replaced(const Claim *claim, const GSList *versions, const TestSource *tests)
{
    /* A service's records merge instead, as a finished one may come before a running one. */
    if (claim->record.authority == AUTHORITY_API && claim->record.kind != RECORD_ATTACHMENT)
        return FALSE;
    for (; versions; versions = versions->next)
        if (replaces(versions->data, claim, tests))
            return TRUE;
    return FALSE;
}

GPtrArray *overlap_drop_replaced(const GPtrArray *claims, const TestSource *tests)
{
    struct Keys {
        guint64 version, copy;
        GSList link;
    };
    g_autofree struct Keys *keys = g_new(struct Keys, claims->len + 1);
    g_autoptr(GHashTable) versions = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        keys[i] = (struct Keys){version_key(claim), copy_key(claim), {claim, NULL}};
        keys[i].link.next = g_hash_table_lookup(versions, &keys[i].version);
        g_hash_table_insert(versions, &keys[i].version, &keys[i].link);
    }
    g_autoptr(GHashTable) originals = g_hash_table_new(g_int64_hash, g_int64_equal);
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        const Claim *original = g_hash_table_lookup(originals, &keys[i].copy);
        if ((!original || original->source == claim->source) &&
            !is_replaced(claim, g_hash_table_lookup(versions, &keys[i].version), tests)) {
            g_hash_table_insert(originals, &keys[i].copy, claim);
            g_ptr_array_add(kept, claim);
        }
    }
    return kept;
}

static gboolean can_repeat(const Claim *claim)
{
    return claim->holds & HOLDS_RESULTS &&
           (claim->record.kind == RECORD_REPORT || claim->record.kind == RECORD_PLAIN_LOG);
}

static void branch_free(gpointer data)
{
    Branch *branch = data;
    g_ptr_array_unref(branch->claims);
    g_free(branch);
}

static GPtrArray *group_by_part(const GPtrArray *claims, guint level)
{
    GPtrArray *branches = g_ptr_array_new_with_free_func(branch_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < claims->len; i++) {
        const char *name = claim_parts(claims->pdata[i])[level];
        Branch *branch = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (!branch) {
            branch = g_new(Branch, 1);
            *branch = (Branch){name, g_ptr_array_new(), 0, 0};
            g_ptr_array_add(branches, branch);
            if (name)
                g_hash_table_insert(by_name, (char *)name, branch);
        }
        g_ptr_array_add(branch->claims, claims->pdata[i]);
    }
    return branches;
}

static void count_shared(const GPtrArray *branches, const TestSource *tests)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint i = 0; i < branches->len; i++) {
        Branch *branch = branches->pdata[i];
        for (guint j = 0; j < branch->claims->len; j++) {
            const Claim *claim = branch->claims->pdata[j];
            if (!can_repeat(claim))
                continue;
            g_autoptr(GArray) ids = read_tests(claim, tests);
            /* Each format has its own range of keys: one run in two formats is still one job. */
            guint32 range = (guint32)hash_text(0, claim->source->format);
            for (guint k = 0; k < ids->len; k++) {
                Pair mention = {range + g_array_index(ids, guint32, k), i};
                g_array_append_val(mentions, mention);
            }
            branch->tests += ids->len;
        }
    }
    Pair *all = (Pair *)(void *)mentions->data;
    pairs_sort(all, mentions->len);
    for (guint start = 0, end = 0; start < mentions->len; start = end) {
        while (end < mentions->len && all[end].key == all[start].key)
            end++;
        for (guint i = start; all[start].value != all[end - 1].value && i < end; i++)
            ((Branch *)branches->pdata[all[i].value])->shared++;
    }
}

static void distribute(Roster *roster, const GPtrArray *claims, guint level, PlacedJob *job,
                       const char *prefix, const TestSource *tests)
{
    guint candidates = 0;
    for (guint i = 0; i < claims->len; i++)
        candidates += can_repeat(claims->pdata[i]);
    if (candidates < 2) {
        g_ptr_array_extend(job->claims, (GPtrArray *)claims, NULL, NULL);
        return;
    }
    g_autoptr(GPtrArray) branches = group_by_part(claims, level);
    if (branches->len > 1)
        count_shared(branches, tests);
    for (guint i = 0; i < branches->len; i++) {
        const Branch *branch = branches->pdata[i];
        PlacedJob *target = job;
        if (branch->shared && branch->shared * 100 >= branch->tests * REPEATING_PERCENT) {
            const char *own = branch->name ? branch->name : job->name;
            g_autofree char *name =
                prefix && branch->name ? g_strconcat(prefix, " / ", own, NULL) : g_strdup(own);
            target = roster_add(roster, name, NULL, FALSE);
        }
        distribute(roster, branch->claims, level + 1, target, target == job ? prefix : target->name,
                   tests);
    }
}

void overlap_split(Roster *roster, PlacedJob *job, const char *prefix, const TestSource *tests)
{
    g_autoptr(GPtrArray) claims = g_steal_pointer(&job->claims);
    job->claims = g_ptr_array_new();
    /* What describes the job stays with it, wherever it lies. */
    g_autoptr(GPtrArray) movable = g_ptr_array_new();
    for (guint i = 0; i < claims->len; i++) {
        const JobFacts *said = &((const Claim *)claims->pdata[i])->record.job;
        g_ptr_array_add(said->name || said->service_id ? job->claims : movable, claims->pdata[i]);
    }
    distribute(roster, movable, 0, job, prefix, tests);
}
