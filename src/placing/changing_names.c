#include "placing/changing_names.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "model/matrix/ids.h"

/* A name that holds a day or a commit may come in two runs. */
enum { FEWEST_NAMES = 3, FEWEST_RUNS = 3, LONGEST_MEAN_LIFE = 2 };

/* Where a job has several, they may be different tests. So few are better left as they are. */
enum { FEWEST_NAMES_SIDE_BY_SIDE = 200 };

#define SLASH "[/\\\\]+"
#define FOLDER "[\\w.+-]+"

static const char CHANGING_PART[] =
    /* A temporary folder, with the numbered one that pytest or Go makes within it */
    "(?:/tmp|/var/folders/\\w+/[\\w+-]+/T|" SLASH "_?[Tt]emp)" SLASH FOLDER "(?:" SLASH
    "(?:pytest-)?\\d+\\b)?"
    "|(?<=@)[0-9a-f]{4,8}\\b" /* a Java object */
    "|(?<=localhost:|127\\.0\\.0\\.1:|::1\\]:)\\d{4,5}"
    "|(?<![A-Za-z0-9])(?:" ID_UUID "|" ID_DATE "(?:[.,]\\d+Z?)?"
    "|\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?|20\\d{6}T\\d{6}Z?|\\d{9,}\\.\\d+"
    "|0x[0-9A-Fa-f]{4,}|(?=[a-f]*\\d|\\w{8})[0-9a-f]{6,}|(?=[A-F]*\\d)[0-9A-F]{8,}"
    "|tmp[a-z0-9_]{8}|" ID_RANDOM ")(?![A-Za-z0-9])";

/* The names that are equal but for their changing parts. */
typedef struct {
    const char *suite, *name;
    guint names;      /* that are stored */
    guint seen_names; /* that jobs have */
    guint sightings;  /* of any of them in a run */
    guint runs, last_run;
    guint most_in_list;
    gint64 last_list;
    guint32 last_test; /* in that list */
    guint in_list;     /* likewise */
} Variants;

typedef struct {
    Variants *variants; /* NULL for a name in which nothing looks as if it changes */
    guint last_run;     /* the number of the last run that had it, from 1 */
    gboolean has_failed;
} Name;

struct ChangingNames {
    const ResultSource *results;
    Name *names; /* by test */
    guint count;
    GHashTable *variants; /* by the hash of their masked suite and name */
    GHashTable *lists;    /* by id, a GArray of the list's tests that may be changing */
    GStringChunk *text;
    guint possible; /* how many Variants may be one test */
    gint64 run;
    guint run_number;
};

ChangingNames *changing_names_new(guint count, const ResultSource *results)
{
    ChangingNames names = {results,
                           g_new0(Name, count),
                           count,
                           g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                           g_string_chunk_new(4096)};
    return g_memdup2(&names, sizeof names);
}

void changing_names_free(ChangingNames *names)
{
    g_free(names->names);
    g_hash_table_unref(names->variants);
    g_hash_table_unref(names->lists);
    g_string_chunk_free(names->text);
    g_free(names);
}

/* NULL if there is nothing to mask. */
static char *mask(const char *text)
{
    static Pattern *part;
    pattern_once(&part, CHANGING_PART);
    gboolean may_change = text && (strpbrk(text, "0123456789/\\") || strstr(text, "tmp"));
    return may_change && pattern_find_in_string(part, text, NULL)
               ? pattern_replace(part, text, ID_MASK)
               : NULL;
}

void changing_names_add_test(ChangingNames *names, guint32 test, const char *suite,
                             const char *name)
{
    g_autofree char *masked_suite = mask(suite);
    g_autofree char *masked_name = mask(name);
    /* A name that is nothing but an id does not say which test it is. */
    if ((!masked_suite && !masked_name) || g_strcmp0(masked_name, ID_MASK) == 0)
        return;
    suite = masked_suite ? masked_suite : suite;
    name = masked_name ? masked_name : name;
    gpointer key = GSIZE_TO_POINTER(hash_text(hash_text(0, suite), name));
    Variants *variants = g_hash_table_lookup(names->variants, key);
    if (!variants) {
        variants = g_new(Variants, 1);
        *variants = (Variants){suite ? g_string_chunk_insert(names->text, suite) : NULL,
                               g_string_chunk_insert(names->text, name)};
        g_hash_table_insert(names->variants, key, variants);
    }
    names->names[test].variants = variants;
    names->possible += ++variants->names == FEWEST_NAMES;
}

void changing_names_add_failure(ChangingNames *names, guint32 test)
{
    if (test < names->count)
        names->names[test].has_failed = TRUE;
}

gboolean changing_names_are_possible(const ChangingNames *names)
{
    return names->possible > 0;
}

static guint names_needed(const Variants *variants)
{
    return variants->most_in_list > 1
               ? MAX(FEWEST_NAMES_SIDE_BY_SIDE, FEWEST_RUNS * variants->most_in_list)
               : FEWEST_NAMES;
}

static gboolean may_be_one(const Variants *variants)
{
    return variants && variants->names >= names_needed(variants);
}

/* Most lists come again and again, and have few such tests or none. */
static const GArray *find_candidates(ChangingNames *names, gint64 list_id)
{
    GArray *candidates = g_hash_table_lookup(names->lists, GSIZE_TO_POINTER(list_id));
    if (candidates)
        return candidates;
    candidates = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_hash_table_insert(names->lists, GSIZE_TO_POINTER(list_id), candidates);
    const GArray *tests = names->results->tests(list_id, names->results->data);
    for (guint i = 0; i < tests->len; i++) {
        guint32 test = g_array_index(tests, guint32, i);
        Variants *variants = test < names->count ? names->names[test].variants : NULL;
        if (!may_be_one(variants))
            continue;
        variants->in_list =
            variants->last_list == list_id ? variants->in_list + (variants->last_test != test) : 1;
        variants->most_in_list = MAX(variants->most_in_list, variants->in_list);
        names->possible -= !may_be_one(variants);
        variants->last_list = list_id;
        variants->last_test = test;
        g_array_append_val(candidates, test);
    }
    return candidates;
}

void changing_names_add_job(ChangingNames *names, gint64 run, gint64 list_id)
{
    names->run_number += !names->run_number || run != names->run;
    names->run = run;
    const GArray *candidates = find_candidates(names, list_id);
    for (guint i = 0; i < candidates->len; i++) {
        Name *name = &names->names[g_array_index(candidates, guint32, i)];
        Variants *variants = name->variants;
        variants->seen_names += !name->last_run;
        variants->sightings += name->last_run != names->run_number;
        variants->runs += variants->last_run != names->run_number;
        name->last_run = variants->last_run = names->run_number;
    }
}

gboolean changing_names_find(const ChangingNames *names, guint32 test, const char **suite,
                             const char **name)
{
    const Variants *variants = names->names[test].variants;
    if (!may_be_one(variants) || variants->seen_names < names_needed(variants) ||
        (variants->most_in_list > 1 && names->names[test].has_failed) ||
        variants->runs < FEWEST_RUNS ||
        variants->sightings > LONGEST_MEAN_LIFE * variants->seen_names)
        return FALSE;
    *suite = variants->suite;
    *name = variants->name;
    return TRUE;
}
