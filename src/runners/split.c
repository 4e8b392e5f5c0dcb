#include "runners/split.h"

#include "base/error.h"
#include "base/text.h"
#include "runners/balance.h"
#include "runners/file_finder.h"
#include "runners/table.h"

#define TIMED(array, index) (&g_array_index(array, TimedTest, index))
#define KNOWN(array, timed) (&g_array_index(array, KnownTest, (timed)->test))
#define PARCELS(array) ((Parcel *)(void *)(array)->data)

static const char NO_SUCH_TEST[] = "cidash_empty_shard" ID_END;

static void shard_clear(gpointer data)
{
    Shard *shard = data;
    g_array_unref(shard->tests);
    g_ptr_array_unref(shard->files);
    g_free(shard->arguments);
}

static GArray *shards_new(guint count)
{
    GArray *shards = g_array_new(FALSE, FALSE, sizeof(Shard));
    g_array_set_clear_func(shards, shard_clear);
    for (guint i = 0; i < count; i++) {
        Shard shard = {0, g_array_new(FALSE, FALSE, sizeof(guint32)), g_ptr_array_new()};
        g_array_append_val(shards, shard);
    }
    return shards;
}

static void add_test(GArray *shards, guint index, const TimedTest *test)
{
    Shard *shard = &g_array_index(shards, Shard, index);
    shard->milliseconds += test->milliseconds;
    g_array_append_val(shard->tests, test->test);
}

GArray *split_tests(const GArray *timed, const GArray *known, guint count, gboolean by_file)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree Parcel *parcels = g_new0(Parcel, timed->len + 1);
    g_autofree Parcel **parcel_of = g_new(Parcel *, timed->len + 1);
    guint used = 0;
    for (guint i = 0; i < timed->len; i++) {
        const KnownTest *test = KNOWN(known, TIMED(timed, i));
        const char *file = *test->file ? test->file : test->suite;
        parcel_of[i] = g_hash_table_lookup(files, file);
        parcel_of[i] = parcel_of[i] ? parcel_of[i] : &parcels[used++];
        parcel_of[i]->milliseconds += TIMED(timed, i)->milliseconds;
        if (by_file && *file)
            g_hash_table_insert(files, (gpointer)file, parcel_of[i]);
    }
    balance(parcels, used, count, 0);
    GArray *shards = shards_new(count);
    for (guint i = 0; i < timed->len; i++)
        add_test(shards, parcel_of[i]->shard, TIMED(timed, i));
    return shards;
}

/* The order in which a shell lists files depends on its locale. */
static GPtrArray *sort_distinct(char **files)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **file = files; *file; file++)
        if (g_hash_table_add(seen, *file))
            g_ptr_array_add(sorted, *file);
    g_ptr_array_sort(sorted, text_compare_items);
    return sorted;
}

GArray *split_files(const GArray *timed, const GArray *known, guint count, char **files,
                    guint *unknown)
{
    g_autoptr(GPtrArray) paths = sort_distinct(files);
    g_autoptr(FileFinder) finder = file_finder_new(paths);
    g_autofree Parcel *parcels = g_new0(Parcel, paths->len + 1);
    g_autofree gint *file_of = g_new(gint, timed->len + 1);
    guint64 total = 0;
    *unknown = paths->len;
    for (guint i = 0; i < timed->len; i++) {
        file_of[i] = file_finder_find(finder, KNOWN(known, TIMED(timed, i)));
        if (file_of[i] < 0)
            continue;
        *unknown -= !parcels[file_of[i]].milliseconds;
        parcels[file_of[i]].milliseconds += TIMED(timed, i)->milliseconds;
        total += TIMED(timed, i)->milliseconds;
    }
    for (guint i = 0; i < paths->len; i++)
        if (!parcels[i].milliseconds)
            parcels[i].milliseconds = total ? total / (paths->len - *unknown) : 1;
    balance(parcels, paths->len, count, 0);

    GArray *shards = shards_new(count);
    for (guint i = 0; i < paths->len; i++) {
        Shard *shard = &g_array_index(shards, Shard, parcels[i].shard);
        shard->milliseconds += parcels[i].milliseconds;
        g_ptr_array_add(shard->files, paths->pdata[i]);
    }
    for (guint i = 0; i < timed->len; i++)
        if (file_of[i] >= 0)
            g_array_append_val(g_array_index(shards, Shard, parcels[file_of[i]].shard).tests,
                               TIMED(timed, i)->test);
    return shards;
}

/* A filter that listed each test would soon be too long for a command line. So it lists the starts
 * of ids, such as a class or "io_test_1", and no more finely than an even split needs. */

typedef struct {
    char *id;
    guint position;      /* in `timed` */
    guint64 time_before; /* of all keys before it */
} TimedId;

typedef struct {
    const TestRunner *runner;
    GArray *keys;    /* TimedId, by id, and then one that holds only the total time */
    guint64 unnamed; /* the time of the tests without an id, which the last shard runs */
    guint shard_count;
} Work;

/* One way to cut the keys into groups. */
typedef struct {
    GPtrArray *starts;      /* the text that all ids of a group start with */
    GArray *ends;           /* guint: where in the keys each group ends */
    GArray *parcels;        /* Parcel */
    guint64 longest;        /* shard */
    guint64 heaviest_whole; /* group that cannot be cut further */
} Cut;

static void cut_clear(Cut *cut)
{
    g_clear_pointer(&cut->starts, g_ptr_array_unref);
    g_clear_pointer(&cut->ends, g_array_unref);
    g_clear_pointer(&cut->parcels, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cut, cut_clear)

static void key_clear(gpointer key)
{
    g_free(((TimedId *)key)->id);
}

/* What follows a test's name, a subtest or a project, never leaves its shard. */
static char *key_of(const TestRunner *runner, const KnownTest *test, gboolean by_file)
{
    const char *doubt;
    char *id = runner_identify(runner, test, &doubt);
    char *last = id ? strpbrk(id, by_file ? ID_FILE ID_END : ID_END) : NULL;
    if (last)
        last[1] = '\0';
    return id;
}

static void list_keys(Work *work, const GArray *timed, const GArray *known, gboolean by_file)
{
    for (guint i = 0; i < timed->len; i++) {
        const KnownTest *test = KNOWN(known, TIMED(timed, i));
        TimedId key = {key_of(work->runner, test, by_file), i};
        if (key.id)
            g_array_append_val(work->keys, key);
        else
            work->unnamed += TIMED(timed, i)->milliseconds;
    }
    g_array_sort(work->keys, text_compare_items);
    TimedId total = {0};
    for (guint i = 0; i < work->keys->len; i++) {
        TimedId *key = &g_array_index(work->keys, TimedId, i);
        key->time_before = total.time_before;
        total.time_before += TIMED(timed, key->position)->milliseconds;
    }
    g_array_append_val(work->keys, total);
}

/* The length of `id` up to the next place after `length` where a start may end. */
static gsize next_step(const TestRunner *runner, const char *id, gsize length)
{
    if (!runner->matches_inside)
        return (gsize)(g_utf8_next_char(id + length) - id);
    length += strcspn(id + length, ID_MARKS);
    return length + (id[length] != '\0');
}

/* The keys from `low` to `high` share their first `length` bytes. */
static void cut_keys(Cut *cut, const Work *work, guint low, guint high, gsize length, guint64 limit)
{
    const TimedId *keys = (const TimedId *)(void *)work->keys->data;
    const char *first = keys[low].id;
    while (first[length]) {
        gsize longer = next_step(work->runner, first, length);
        if (strncmp(first + length, keys[high - 1].id + length, longer - length) != 0)
            break;
        length = longer;
    }
    Parcel parcel = {keys[high].time_before - keys[low].time_before};
    if (!first[length] || (length && parcel.milliseconds <= limit)) {
        g_ptr_array_add(cut->starts, g_strndup(first, length));
        g_array_append_val(cut->ends, high);
        g_array_append_val(cut->parcels, parcel);
        if (!first[length])
            cut->heaviest_whole = MAX(cut->heaviest_whole, parcel.milliseconds);
        return;
    }
    for (guint start = low, end = low; start < high; start = end) {
        gsize longer = next_step(work->runner, keys[start].id, length);
        while (end < high && strncmp(keys[start].id, keys[end].id, longer) == 0)
            end++;
        cut_keys(cut, work, start, end, longer, limit);
    }
}

/* No group takes more than `limit`, unless it cannot be cut. */
static Cut cut_new(const Work *work, guint64 limit)
{
    Cut cut = {g_ptr_array_new_with_free_func(g_free), g_array_new(FALSE, FALSE, sizeof(guint)),
               g_array_new(FALSE, FALSE, sizeof(Parcel))};
    if (work->keys->len > 1)
        cut_keys(&cut, work, 0, work->keys->len - 1, 0, limit);
    cut.longest = balance(PARCELS(cut.parcels), cut.parcels->len, work->shard_count, work->unnamed);
    return cut;
}

static char *write_arguments(const Work *work, const Cut *cut, guint shard)
{
    g_autoptr(GPtrArray) keep = g_ptr_array_new();
    g_autoptr(GPtrArray) drop = g_ptr_array_new();
    for (guint i = 0; i < cut->parcels->len; i++)
        if (PARCELS(cut->parcels)[i].shard <= shard)
            g_ptr_array_add(PARCELS(cut->parcels)[i].shard < shard ? drop : keep,
                            cut->starts->pdata[i]);
    /* To most runners an empty filter means every test. */
    if (!keep->len)
        g_ptr_array_add(keep, (gpointer)NO_SUCH_TEST);
    GString *arguments = g_string_new(NULL);
    work->runner->select(arguments, shard + 1 < work->shard_count ? keep : NULL, drop);
    return g_string_free(arguments, FALSE);
}

/* The last shard but one lists the most. */
static gboolean fits(const Work *work, const Cut *cut)
{
    g_autofree char *arguments = write_arguments(work, cut, MAX(work->shard_count, 2) - 2);
    return strlen(arguments) <= runner_filter_limit(work->runner);
}

/* Its `parcels` are NULL if even the coarsest cut is too long. */
static Cut find_best_cut(const Work *work)
{
    guint64 total =
        g_array_index(work->keys, TimedId, work->keys->len - 1).time_before + work->unnamed;
    guint64 share = total / work->shard_count;
    Cut best = {0};
    for (guint64 limit = MAX(share, 1); limit > 0; limit /= 2) {
        g_auto(Cut) cut = cut_new(work, limit);
        if (!fits(work, &cut))
            break;
        if (!best.parcels || cut.longest < best.longest) {
            Cut worse = best;
            best = cut;
            cut = worse;
        }
        if (is_balanced(best.longest, MAX(share, MAX(best.heaviest_whole, work->unnamed))))
            break;
    }
    return best;
}

GArray *split_for_runner(const GArray *timed, const GArray *known, guint count, gboolean by_file,
                         const TestRunner *runner, GError **error)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedId));
    g_array_set_clear_func(keys, key_clear);
    Work work = {runner, keys, .shard_count = count};
    list_keys(&work, timed, known, by_file || runner->files == FILES_ONLY);
    g_auto(Cut) cut = find_best_cut(&work);
    if (!cut.parcels) {
        error_fail(error,
                   "the filters for %s would be longer than %zu bytes; ask for fewer shards, or "
                   "name the files to divide in place of --for",
                   runner->name, runner_filter_limit(runner));
        return NULL;
    }

    g_autofree guint *shard_of = g_new(guint, timed->len + 1);
    for (guint i = 0; i < timed->len; i++)
        shard_of[i] = count - 1;
    for (guint group = 0, i = 0; group < cut.ends->len; group++)
        for (; i < g_array_index(cut.ends, guint, group); i++)
            shard_of[g_array_index(keys, TimedId, i).position] = PARCELS(cut.parcels)[group].shard;
    GArray *shards = shards_new(count);
    for (guint i = 0; i < timed->len; i++)
        add_test(shards, shard_of[i], TIMED(timed, i));
    for (guint i = 0; i < count; i++)
        g_array_index(shards, Shard, i).arguments = write_arguments(&work, &cut, i);
    return shards;
}
