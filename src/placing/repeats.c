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
} RepeatFinder;

/* The claims under one file or folder. */
typedef struct {
    const char *name;
    GPtrArray *claims;
    guint tests, shared;
    gint64 failed;
} Subtree;

static void subtree_free(gpointer data)
{
    Subtree *subtree = data;
    g_ptr_array_unref(subtree->claims);
    g_free(subtree);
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
    GPtrArray *subtrees = g_ptr_array_new_with_free_func(subtree_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < claims->len; i++) {
        const char *name = ((const Claim *)claims->pdata[i])->parts[level];
        Subtree *subtree = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (name && !subtree) {
            subtree = g_new(Subtree, 1);
            *subtree = (Subtree){name, g_ptr_array_new()};
            g_ptr_array_add(subtrees, subtree);
            g_hash_table_insert(by_name, (char *)name, subtree);
        }
        if (subtree)
            g_ptr_array_add(subtree->claims, claims->pdata[i]);
    }
    return subtrees;
}

static void mention_tests(GArray *mentions, Subtree *subtree, guint index,
                          const ResultSource *results)
{
    for (guint i = 0; i < subtree->claims->len; i++) {
        const Claim *claim = subtree->claims->pdata[i];
        /* Each format has its own range of keys: one run in two formats is still one job. */
        guint32 range = (guint32)hash_text(0, claim->source->format);
        for (const SetRow *set = claim->sets; set < claim->sets + claim->set_count; set++) {
            const GArray *ids = results->tests(set->list_id, results->data);
            for (guint j = 0; j < ids->len; j++) {
                Pair mention = {range + g_array_index(ids, guint32, j), index};
                g_array_append_val(mentions, mention);
            }
            subtree->tests += ids->len;
            subtree->failed += set->counts.failed;
        }
    }
}

static void count_shared(const GPtrArray *subtrees, const ResultSource *results)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint i = 0; i < subtrees->len; i++)
        mention_tests(mentions, subtrees->pdata[i], i, results);
    Pair *all = (Pair *)(void *)mentions->data;
    pairs_sort(all, mentions->len);
    for (guint start = 0, end = 0; start < mentions->len; start = end) {
        while (end < mentions->len && all[end].key == all[start].key)
            end++;
        for (guint i = start; all[start].value != all[end - 1].value && i < end; i++)
            ((Subtree *)subtrees->pdata[all[i].value])->shared++;
    }
}

/* A second try holds no more tests than failed in the first. */
static gboolean is_second_try(const GPtrArray *subtrees, const Subtree *subtree)
{
    for (guint i = 0; subtree->shared == subtree->tests && i < subtrees->len; i++) {
        const Subtree *other = subtrees->pdata[i];
        if (subtree->tests < other->tests && subtree->tests <= other->failed)
            return !name_has_platform(subtree->name);
    }
    return FALSE;
}

/* Two machines never start in the same microsecond, so those are two views of one result. */
static gboolean are_different_work(const Subtree *a, const Subtree *b)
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

static void find_in(RepeatFinder *finder, const GPtrArray *claims, guint level)
{
    if (claims->len < 2 || level >= MOST_JOB_LEVELS)
        return;
    g_autoptr(GPtrArray) subtrees = group_by_part(claims, level);
    if (subtrees->len > 1)
        count_shared(subtrees, finder->results);
    g_autoptr(GPtrArray) repeating = g_ptr_array_new();
    gboolean differ = FALSE;
    for (guint i = 0; i < subtrees->len; i++) {
        Subtree *subtree = subtrees->pdata[i];
        find_in(finder, subtree->claims, level + 1);
        if (!subtree->shared || subtree->shared * 100 < subtree->tests * REPEATING_PERCENT)
            continue;
        if (is_second_try(subtrees, subtree)) {
            finder->is_local = TRUE;
            continue;
        }
        differ = differ || (repeating->len && are_different_work(repeating->pdata[0], subtree));
        g_ptr_array_add(repeating, subtree);
    }
    finder->is_local |= repeating->len && !differ;
    for (guint i = 0; differ && i < repeating->len; i++) {
        const Subtree *subtree = repeating->pdata[i];
        guint64 key = path_key(finder->run, subtree->claims->pdata[0], level + 1);
        finder->is_local |= !has_own_word(subtree->name);
        key = has_own_word(subtree->name) ? key : hash_number(key, finder->run->id);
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

static void find_in_attempt(RepeatFinder *finder, const Attempt *attempt)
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

static void mark_attempt(RepeatFinder *finder, const Attempt *attempt)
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
    RepeatFinder finder = {results, NULL, jobs, settled};
    void (*const passes[])(RepeatFinder *, const Attempt *) = {find_in_attempt, mark_attempt};
    for (gsize pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        for (guint i = 0; i < runs->len; i++) {
            finder.run = runs->pdata[i];
            for (guint j = 0; j < finder.run->attempts->len; j++)
                passes[pass](&finder, run_attempt(finder.run, j));
        }
    }
}
