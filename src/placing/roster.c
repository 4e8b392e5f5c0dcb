#include "placing/roster.h"

#include <string.h>

#include "base/hash.h"
#include "placing/words.h"

/* GitHub cuts a job's name at 100 characters, and a file's at 90. */
enum { SHORTEST_CUT_NAME = 45 };

/* Each way of fitting beats all those before it. */
enum { FIT_WORDS = 1, FIT_CUT = 1 << 16, FIT_LETTERS = 1 << 17 };

typedef struct {
    char *letters;
    GStrv words;
    GStrv values; /* the words of its brackets, or all its words */
} NameLetters;

typedef struct {
    PlacedJob job;
    NameLetters spelling; /* of a described job; made when it is first needed */
} SpeltJob;

static char *keep_only(const char *name, const char *dropped, gboolean letters_only)
{
    GString *kept = g_string_new(NULL);
    for (; *name; name++)
        if (letters_only ? g_ascii_isalnum(*name) || (guchar)*name >= 0x80
                         : !strchr(dropped, *name))
            g_string_append_c(kept, letters_only ? g_ascii_tolower(*name) : *name);
    g_string_replace(kept, "\xef\xbf\xbd", "", 0);
    return g_string_free(kept, FALSE);
}

static void spell(NameLetters *spelling, const char *name)
{
    const char *bracket = strchr(name, '(');
    *spelling = (NameLetters){keep_only(name, "", TRUE), name_words(name),
                              name_words(bracket ? bracket : name)};
}

static void spelling_clear(NameLetters *spelling)
{
    g_free(spelling->letters);
    g_strfreev(spelling->words);
    g_strfreev(spelling->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameLetters, spelling_clear)

static guint count_word(char **words, const char *word)
{
    guint count = 0;
    for (; *words; words++)
        count += g_str_equal(*words, word);
    return count;
}

/* How many telling words `part` has, if `whole` has them all; else 0. */
static guint count_within(char **part, char **whole)
{
    guint count = 0;
    for (char **word = part; *word; word++) {
        if (name_is_all(*word, WORD_GENERIC))
            continue;
        if (count_word(part, *word) > count_word(whole, *word))
            return 0;
        count++;
    }
    return count;
}

static guint fit_of(const NameLetters *file, const NameLetters *job)
{
    if (*file->letters && g_str_equal(file->letters, job->letters))
        return FIT_LETTERS;
    gsize shorter = MIN(strlen(file->letters), strlen(job->letters));
    if (shorter >= SHORTEST_CUT_NAME && strncmp(file->letters, job->letters, shorter) == 0)
        return FIT_CUT;
    if (!count_within(job->values, file->words) && !count_within(file->words, job->words))
        return 0;
    guint shared = 0;
    for (char **word = job->words; *word; word++)
        shared += count_word(file->words, *word) > 0;
    return FIT_WORDS + shared;
}

static void add_to_list(GHashTable *lists, gpointer key, PlacedJob *job)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list)
        g_hash_table_insert(lists, key, list = g_ptr_array_sized_new(1));
    g_ptr_array_add(list, job);
}

/* The hash of all that a file's name can hold of `name`; NULL if that is nothing. */
static gpointer characters_key(const char *name)
{
    g_autofree char *characters = keep_only(name, "/\\:*?\"<>|_ ", FALSE);
    return *characters ? GSIZE_TO_POINTER(hash_text(0, characters)) : NULL;
}

/* Most rosters are never searched, so jobs are indexed only when one is. */
static void index_new_jobs(Roster *roster)
{
    for (; roster->indexed < roster->jobs->len; roster->indexed++) {
        SpeltJob *spelt = roster->jobs->pdata[roster->indexed];
        add_to_list(roster->by_characters, characters_key(spelt->job.name), &spelt->job);
        if (spelt->job.described)
            g_ptr_array_add(roster->described, spelt);
    }
}

void roster_find_fits(Roster *roster, const char *name, GPtrArray *jobs)
{
    index_new_jobs(roster);
    gpointer key = characters_key(name);
    GPtrArray *same = key ? g_hash_table_lookup(roster->by_characters, key) : NULL;
    if (same)
        g_ptr_array_extend(jobs, same, NULL, NULL);
    /* Folders such as "linux" and "linux-arm" are different jobs, however alike. So only a job that
     * a file has described can fit more loosely. */
    if (same || !roster->described->len)
        return;
    g_auto(NameLetters) file = {0};
    spell(&file, name);
    guint best_fit = 1;
    for (guint i = 0; i < roster->described->len; i++) {
        SpeltJob *spelt = roster->described->pdata[i];
        if (!spelt->spelling.words)
            spell(&spelt->spelling, spelt->job.name);
        guint fit = fit_of(&file, &spelt->spelling);
        if (fit > best_fit)
            g_ptr_array_set_size(jobs, 0);
        if (fit >= best_fit)
            g_ptr_array_add(jobs, &spelt->job);
        best_fit = MAX(best_fit, fit);
    }
}

PlacedJob *roster_match(Roster *roster, const char *name)
{
    const GPtrArray *named = roster_named(roster, name);
    if (named)
        return named->len == 1 ? named->pdata[0] : NULL;
    gpointer job = NULL;
    if (!g_hash_table_lookup_extended(roster->matches, name, NULL, &job)) {
        g_autoptr(GPtrArray) fits = g_ptr_array_new();
        roster_find_fits(roster, name, fits);
        job = fits->len == 1 ? fits->pdata[0] : NULL;
        g_hash_table_insert(roster->matches, g_string_chunk_insert(roster->text, name), job);
    }
    return job;
}

PlacedJob *roster_match_id(const Roster *roster, const char *name)
{
    const char *id = name + strlen(name);
    while (id > name && g_ascii_isdigit(id[-1]))
        id--;
    /* A short number at a name's end is a shard or a version. */
    gboolean marked = id > name && id[-1] == '~';
    return marked || strlen(id) >= 6 ? g_hash_table_lookup(roster->by_id, id) : NULL;
}

const GPtrArray *roster_named(const Roster *roster, const char *name)
{
    return g_hash_table_lookup(roster->by_name, name);
}

PlacedJob *roster_add(Roster *roster, const char *name, const char *service_id, gboolean described)
{
    char *own_name = g_string_chunk_insert(roster->text, name);
    SpeltJob *spelt = g_new0(SpeltJob, 1);
    spelt->job = (PlacedJob){own_name, service_id, described, 0, g_ptr_array_new()};
    g_ptr_array_add(roster->jobs, spelt);
    if (service_id)
        g_hash_table_insert(roster->by_id, (char *)service_id, spelt);
    add_to_list(roster->by_name, own_name, &spelt->job);
    if (described)
        g_hash_table_remove_all(roster->matches);
    return &spelt->job;
}

static void spelt_free(gpointer data)
{
    SpeltJob *spelt = data;
    g_ptr_array_unref(spelt->job.claims);
    spelling_clear(&spelt->spelling);
    g_free(spelt);
}

Roster *roster_new(void)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){
        g_ptr_array_new_with_free_func(spelt_free),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_string_chunk_new(1024),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_ptr_array_new()};
    return roster;
}

void roster_free(Roster *roster)
{
    g_hash_table_unref(roster->matches);
    g_hash_table_unref(roster->by_name);
    g_hash_table_unref(roster->by_id);
    g_ptr_array_unref(roster->jobs);
    g_hash_table_unref(roster->by_characters);
    g_ptr_array_unref(roster->described);
    g_string_chunk_free(roster->text);
    g_free(roster);
}

const Claim *job_find_claim(const PlacedJob *job, gboolean (*fits)(const Claim *, const Claim *),
                            const Claim *other)
{
    for (guint i = 0; i < job->claims->len; i++)
        if (fits(job->claims->pdata[i], other))
            return job->claims->pdata[i];
    return NULL;
}
