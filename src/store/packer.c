#include "store/packer.h"

#include "base/hash.h"
#include "base/pairs.h"
#include "model/clean.h"
#include "store/pack.h"
#include "store/strings.h"
#include "store/test_names.h"

enum { REMEMBERED_MESSAGES = 20 * 1000, REMEMBERED_PLACES = 1000 * 1000 };

/* Hashes are keys as they are. */
G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(guint64));

/* How results with one sequence of names are ordered for packing. */
typedef struct {
    gint64 list_id;
    Pair places[]; /* a test's id, and the index of its result as it was read */
} Ordering;

struct Packer {
    Store *store;
    const Redactor *redactor;
    GHashTable *tests, *messages; /* the hash of a text, raw or clean, to its id */
    GArray *test_keys;            /* guint64 by id; empty until `tests` is filled */
    GHashTable *failed;           /* ids that the `test` table is known to have */
    GHashTable *orderings;
    gsize places;
};

/* The tests that a set is the first to name. */
typedef struct {
    GArray *tests; /* TestName */
    GPtrArray *copies;
    const char *raw_suite, *suite;
} Newcomers;

Packer *packer_new(Store *store, const Redactor *redactor)
{
    Packer *packer = g_new(Packer, 1);
    *packer = (Packer){store,
                       redactor,
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL),
                       g_array_new(FALSE, TRUE, sizeof(guint64)),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return packer;
}

void packer_free(Packer *packer)
{
    g_hash_table_unref(packer->tests);
    g_hash_table_unref(packer->messages);
    g_array_unref(packer->test_keys);
    g_hash_table_unref(packer->failed);
    g_hash_table_unref(packer->orderings);
    g_free(packer);
}

gint64 packer_hash_message(const char *text)
{
    return (gint64)hash_text(0, text);
}

static guint32 remember(GHashTable *ids, guint64 key, gint64 id)
{
    g_hash_table_insert(ids, GSIZE_TO_POINTER(key), GUINT_TO_POINTER((guint32)id));
    return (guint32)id;
}

static guint32 recall(GHashTable *ids, guint64 key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(ids, GSIZE_TO_POINTER(key)));
}

static void remember_stored_tests(Packer *packer)
{
    g_autoptr(TestNames) names = test_names_load(packer->store);
    g_array_set_size(packer->test_keys, names->tests->len);
    guint64 *keys = &g_array_index(packer->test_keys, guint64, 0);
    for (guint32 id = 1; id < names->tests->len; id++) {
        if (test_names_at(names, id)->name) {
            keys[id] = test_name_hash(*test_names_at(names, id));
            remember(packer->tests, keys[id], id);
        }
    }
}

static const char *clean_name(const Packer *packer, const char *text, GPtrArray *copies)
{
    char *clean = text ? clean_identity(packer->redactor, text) : NULL;
    if (clean)
        g_ptr_array_add(copies, clean);
    return clean ? clean : text ? text : "";
}

static guint32 intern_test(Packer *packer, const Result *result, guint64 key, Newcomers *newcomers)
{
    guint32 id = recall(packer->tests, key);
    if (id)
        return id;
    if (!newcomers->suite || result->suite != newcomers->raw_suite) {
        newcomers->raw_suite = result->suite;
        newcomers->suite = clean_name(packer, result->suite, newcomers->copies);
    }
    TestName test = {newcomers->suite, clean_name(packer, result->name, newcomers->copies)};
    guint64 clean_key = test_name_hash(test);
    id = clean_key == key ? 0 : recall(packer->tests, clean_key);
    if (!id) {
        g_array_append_val(newcomers->tests, test);
        id = remember(packer->tests, clean_key, packer->test_keys->len);
        g_array_append_val(packer->test_keys, clean_key);
    }
    return clean_key == key ? id : remember(packer->tests, key, id);
}

static void name_failed_test(Packer *packer, const Result *result, guint32 id)
{
    if (!g_hash_table_add(packer->failed, GUINT_TO_POINTER(id)))
        return;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    sql_run(packer->store, "INSERT OR IGNORE INTO test VALUES (?, nullif(?, ''), ?)", "iss",
            (gint64)id, clean_name(packer, result->suite, copies),
            clean_name(packer, result->name, copies));
}

static guint32 intern_message(Packer *packer, const char *text)
{
    guint64 key = hash_text(0, text);
    gint64 id = recall(packer->messages, key);
    if (id)
        return (guint32)id;
    if (g_hash_table_size(packer->messages) > REMEMBERED_MESSAGES)
        g_hash_table_remove_all(packer->messages);
    g_autofree char *clean = clean_text(packer->redactor, text, MESSAGE_LIMIT);
    text = clean ? clean : text;
    gint64 hash = packer_hash_message(text);
    id = sql_integer(packer->store, "SELECT id FROM message WHERE hash = ?", "i", hash);
    if (!id && *text)
        id = sql_run(packer->store, "INSERT INTO message (hash, text) VALUES (?, ?)", "is", hash,
                     text);
    return remember(packer->messages, key, id);
}

static guint32 intern_file(const Packer *packer, const char *file)
{
    gint64 id = strings_find(packer->store, file);
    if (id)
        return (guint32)id;
    g_autofree char *clean = clean_text(packer->redactor, file, NAME_LIMIT);
    return (guint32)strings_add(packer->store, clean ? clean : file);
}

static Ordering *make_ordering(Packer *packer, const Result *results, const guint64 *keys,
                               guint count)
{
    if (!packer->test_keys->len)
        remember_stored_tests(packer);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(TestName));
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    Newcomers newcomers = {tests, copies};
    Ordering *ordering = g_malloc0(sizeof(Ordering) + count * sizeof(Pair));
    /* Ids were given in the order of reading, so the next test mostly has the next one. */
    const GArray *known = packer->test_keys;
    for (guint32 i = 0, id = 0; i < count; i++) {
        if (++id >= known->len || g_array_index(known, guint64, id) != keys[i])
            id = intern_test(packer, &results[i], keys[i], &newcomers);
        ordering->places[i] = (Pair){id, i};
    }
    test_names_append(packer->store, (const TestName *)(void *)tests->data, tests->len);
    pairs_sort(ordering->places, count);
    return ordering;
}

static Ordering *find_ordering(Packer *packer, const Result *results, guint count)
{
    /* As test_name_hash, but with each suite hashed once. */
    g_autofree guint64 *keys = g_new(guint64, count + 1);
    guint64 suite_hash = 0;
    for (guint i = 0; i < count; i++) {
        if (i == 0 || results[i].suite != results[i - 1].suite)
            suite_hash = hash_text(0, results[i].suite);
        keys[i] = hash_text(suite_hash, results[i].name);
    }
    gpointer key = GSIZE_TO_POINTER(XXH3_64bits(keys, count * sizeof *keys));
    Ordering *ordering = g_hash_table_lookup(packer->orderings, key);
    if (ordering)
        return ordering;

    packer->places += count + 1;
    if (packer->places > REMEMBERED_PLACES) {
        g_hash_table_remove_all(packer->orderings);
        packer->places = 0;
    }
    ordering = make_ordering(packer, results, keys, count);
    g_hash_table_insert(packer->orderings, key, ordering);
    return ordering;
}

static guint32 to_milliseconds(double seconds)
{
    return seconds >= 0 ? (guint32)MIN(seconds * 1000 + 0.5, G_MAXUINT32 - 1.0) : G_MAXUINT32;
}

void packer_add(Packer *packer, gint64 record_id, const ResultSet *set)
{
    const Result *results = (const Result *)(void *)set->results->data;
    guint count = set->results->len;
    Ordering *ordering = find_ordering(packer, results, count);
    g_autofree Entry *entries = g_new(Entry, count + 1);
    for (guint i = 0; i < count; i++) {
        const Result *result = &results[ordering->places[i].value];
        entries[i] = (Entry){ordering->places[i].key,
                             result->message ? intern_message(packer, result->message) : 0,
                             to_milliseconds(result->duration),
                             (guint16)MIN(result->retries, G_MAXUINT16),
                             (guint8)result->status,
                             {result->file ? intern_file(packer, result->file) : 0, result->line}};
        if (result->status != RESULT_PASSED && result_verdict(result->status) == VERDICT_FAIL)
            name_failed_test(packer, result, entries[i].test);
    }
    if (!ordering->list_id)
        ordering->list_id = pack_write_list(packer->store, entries, count);
    SetRow row = {.record_id = record_id,
                  .list_id = ordering->list_id,
                  .format = set->format,
                  .from_console = set->from_console,
                  .incomplete = set->incomplete,
                  .unnamed = set->unnamed};
    pack_write(packer->store, &row, entries, count);
}
