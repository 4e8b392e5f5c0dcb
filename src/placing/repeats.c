#include "placing/repeats.h"

#include "base/hash.h"
#include "base/pairs.h"
#include "placing/words.h"

/* Shards may share a set-up test or two and still be one job. */
enum { REPEATING_PERCENT = 10 };

typedef struct {
    const ResultSource *results;
    const PlacedRun *run;
    GHashTable *jobs;    /* the key of each path that is a job */
    GHashTable *settled; /* the key of each set of files that has nothing more to show */
    gboolean is_local;   /* what was just found may differ in another run with the same tests */
} Finder;

/* The claims under one file or folder. */
typedef struct {
    const char *name;
    GPtrArray *claims;
    guint tests, shared;
    gint64 failed;
} Branch;

static void branch_free(gpointer data)
{
    Branch *branch = data;
    g_ptr_array_unref(branch->claims);
    g_free(branch);
}

static guint64 path_key(const PlacedRun *run, const Claim *claim, guint levels)
{
    guint64 key = hash_text(run->workflow, claim->address->given.job);
    for (guint i = 0; i < levels; i++)
        key = hash_text(key, claim->parts[i]);
    return key;
}

static GPtrArray *group_by_part(const GPtrArray *claims, guint level)
{
    GPtrArray *branches = g_ptr_array_new_with_free_func(branch_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < claims->len; i++) {
        const char *name = ((const Claim *)claims->pdata[i])->parts[level];
        Branch *branch = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (name && !branch) {
            branch = g_new(Branch, 1);
            *branch = (Branch){name, g_ptr_array_new()};
            g_ptr_array_add(branches, branch);
            g_hash_table_insert(by_name, (char *)name, branch);
        }
        if (branch)
            g_ptr_array_add(branch->claims, claims->pdata[i]);
    }
    return branches;
}

static void mention_tests(GArray *mentions, Branch *branch, guint index,
                          const ResultSource *results)
{
    for (guint i = 0; i < branch->claims->len; i++) {
        const Claim *claim = branch->claims->pdata[i];
        /* Each format has its own range of keys: one run in two formats is still one job. */
        guint32 range = (guint32)hash_text(0, claim->source->format);
        for (const SetRow *set = claim->sets; set < claim->sets + claim->set_count; set++) {
            const GArray *ids = results->tests(set->list_id, results->data);
            for (guint j = 0; j < ids->len; j++) {
                Pair mention = {range + g_array_index(ids, guint32, j), index};
                g_array_append_val(mentions, mention);
            }
            branch->tests += ids->len;
            branch->failed += set->counts.failed;
        }
    }
}

static void count_shared(const GPtrArray *branches, const ResultSource *results)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint i = 0; i < branches->len; i++)
        mention_tests(mentions, branches->pdata[i], i, results);
    Pair *all = (Pair *)(void *)mentions->data;
    pairs_sort(all, mentions->len);
    for (guint start = 0, end = 0; start < mentions->len; start = end) {
        while (end < mentions->len && all[end].key == all[start].key)
            end++;
        for (guint i = start; all[start].value != all[end - 1].value && i < end; i++)
            ((Branch *)branches->pdata[all[i].value])->shared++;
    }
}

/* A second try holds no more tests than failed in the first. */
static gboolean is_second_try(const GPtrArray *branches, const Branch *branch)
{
    for (guint i = 0; branch->shared == branch->tests && i < branches->len; i++) {
        const Branch *other = branches->pdata[i];
        if (branch->tests < other->tests && branch->tests <= other->failed)
            return !name_has_platform(branch->name);
    }
    return FALSE;
}

/* Two machines never start in the same microsecond, so those are two views of one result. */
static gboolean are_different_work(const Branch *a, const Branch *b)
{
    double start = claim_start(a->claims->pdata[0]);
    return name_hash_telling(0, a->name) != name_hash_telling(0, b->name) &&
           (start != claim_start(b->claims->pdata[0]) || start == floor(start));
}

/* junit-2.xml beside junit.xml may be one night's accident, which should rename no other night. */
static gboolean has_own_word(const char *name)
{
    g_autofree char *letters = g_strdelimit(g_strdup(name), "0123456789", ' ');
    return name_hash_telling(0, letters) != 0;
}

static void find_in(Finder *finder, const GPtrArray *claims, guint level)
{
    if (claims->len < 2 || level >= MOST_JOB_LEVELS)
        return;
    g_autoptr(GPtrArray) branches = group_by_part(claims, level);
    if (branches->len > 1)
        count_shared(branches, finder->results);
    g_autoptr(GPtrArray) repeating = g_ptr_array_new();
    gboolean differ = FALSE;
    for (guint i = 0; i < branches->len; i++) {
        Branch *branch = branches->pdata[i];
        find_in(finder, branch->claims, level + 1);
        if (!branch->shared || branch->shared * 100 < branch->tests * REPEATING_PERCENT)
            continue;
        if (is_second_try(branches, branch)) {
            finder->is_local = TRUE;
            continue;
        }
        differ = differ || (repeating->len && are_different_work(repeating->pdata[0], branch));
        g_ptr_array_add(repeating, branch);
    }
    finder->is_local |= repeating->len && !differ;
    for (guint i = 0; differ && i < repeating->len; i++) {
        const Branch *branch = repeating->pdata[i];
        guint64 key = path_key(finder->run, branch->claims->pdata[0], level + 1);
        finder->is_local |= !has_own_word(branch->name);
        key = has_own_word(branch->name) ? key : hash_number(key, finder->run->id);
        g_hash_table_add(finder->jobs, GSIZE_TO_POINTER(key));
    }
}

/* A console repeats its job's reports, and one that names only its failures repeats too little. */
static GPtrArray *choose_comparable(const GPtrArray *claims, guint64 *key)
{
    GPtrArray *chosen = g_ptr_array_new();
    static const RecordKind kinds[] = {RECORD_REPORT, RECORD_PLAIN_LOG};
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds) && !chosen->len; kind++) {
        for (guint i = 0; i < claims->len; i++) {
            Claim *claim = claims->pdata[i];
            if (claim->record.kind != kinds[kind] || (kind && claim->sets->unnamed.passed))
                continue;
            g_ptr_array_add(chosen, claim);
            for (const char *const *part = claim->parts; *part; part++)
                *key = hash_text(*key, *part);
            for (guint j = 0; j < claim->set_count; j++)
                *key = hash_number(*key, claim->sets[j].list_id);
        }
    }
    return chosen;
}

/* How many of its parts lead to the place of its job, if nothing in that place repeats. */
static guint job_depth(const Claim *claim)
{
    const char *const *part = claim_telling_part(claim);
    return claim->address->given.job || !part[1] ? 0 : (guint)(part - claim->parts) + 1;
}

static void find_in_attempt(Finder *finder, const Attempt *attempt)
{
    if (attempt_lists_jobs(attempt))
        return;
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < attempt->claims->len; i++) {
        Claim *claim = attempt->claims->pdata[i];
        if (!claim->set_count || claim->record.job.name || claim_is_generated(claim))
            continue;
        gpointer key = GSIZE_TO_POINTER(path_key(finder->run, claim, job_depth(claim)));
        if (!g_hash_table_contains(places, key))
            g_hash_table_insert(places, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(places, key), claim);
    }
    GHashTableIter iterator;
    gpointer place = NULL, claims = NULL;
    for (g_hash_table_iter_init(&iterator, places);
         g_hash_table_iter_next(&iterator, &place, &claims);) {
        guint64 key = GPOINTER_TO_SIZE(place);
        g_autoptr(GPtrArray) chosen = choose_comparable(claims, &key);
        if (chosen->len < 2 || g_hash_table_contains(finder->settled, GSIZE_TO_POINTER(key)))
            continue;
        finder->is_local = FALSE;
        find_in(finder, chosen, job_depth(chosen->pdata[0]));
        if (!finder->is_local)
            g_hash_table_add(finder->settled, GSIZE_TO_POINTER(key));
    }
}

static void mark_attempt(Finder *finder, const Attempt *attempt)
{
    for (guint i = 0; g_hash_table_size(finder->jobs) && i < attempt->claims->len; i++) {
        Claim *claim = attempt->claims->pdata[i];
        for (guint level = 0; level < MOST_JOB_LEVELS && claim->parts[level]; level++) {
            guint64 key = path_key(finder->run, claim, level + 1);
            if (g_hash_table_contains(finder->jobs, GSIZE_TO_POINTER(key)) ||
                g_hash_table_contains(finder->jobs,
                                      GSIZE_TO_POINTER(hash_number(key, finder->run->id))))
                claim->job_levels |= 1U << level;
        }
    }
}

void repeats_find(const GPtrArray *runs, const ResultSource *results)
{
    g_autoptr(GHashTable) jobs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    Finder finder = {results, NULL, jobs, settled};
    void (*const passes[])(Finder *, const Attempt *) = {find_in_attempt, mark_attempt};
    for (gsize pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        for (guint i = 0; i < runs->len; i++) {
            finder.run = runs->pdata[i];
            for (guint j = 0; j < finder.run->attempts->len; j++)
                passes[pass](&finder, run_attempt(finder.run, j));
        }
    }
}
