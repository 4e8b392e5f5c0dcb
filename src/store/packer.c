#include "store/packer.h"

#include "base/hash.h"
#include "model/clean.h"
#include "store/pack.h"

enum { REMEMBERED_MESSAGES = 20 * 1000, REMEMBERED_PLACES = 1000 * 1000 };

typedef struct {
    guint32 test;
    guint32 result; /* its index as it was read */
} Place;

/* How results with one sequence of names are ordered for packing. */
typedef struct {
    guint64 key;
    gint64 list_id;
    Place places[];
} Ordering;

struct Packer {
    Store *store;
    const Redactor *redactor;
    GHashTable *tests, *messages; /* the hash of the raw text, to an id */
    GHashTable *orderings;
    gsize places;
};

Packer *packer_new(Store *store, const Redactor *redactor)
{
    Packer *packer = g_new0(Packer, 1);
    packer->store = store;
    packer->redactor = redactor;
    GHashTable **tables[] = {&packer->tests, &packer->messages, &packer->orderings};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return packer;
}

void packer_free(Packer *packer)
{
    g_hash_table_unref(packer->tests);
    g_hash_table_unref(packer->messages);
    g_hash_table_unref(packer->orderings);
    g_free(packer);
}

gint64 packer_hash_test(const char *suite, const char *name)
{
    return (gint64)hash_text(hash_text(0, suite), name);
}

gint64 packer_hash_message(const char *text)
{
    return (gint64)hash_text(0, text);
}

static guint32 remember(GHashTable *ids, guint64 key, gint64 id)
{
    g_hash_table_insert(ids, g_memdup2(&key, sizeof key), GUINT_TO_POINTER((guint32)id));
    return (guint32)id;
}

static guint32 intern_test(Packer *packer, const Result *result, guint64 key)
{
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(packer->tests, &key));
    if (id)
        return (guint32)id;
    const char *suite = result->suite ? result->suite : "";
    const char *name = result->name ? result->name : "";
    g_autofree char *clean_suite = clean_text(packer->redactor, suite, NAME_LIMIT);
    g_autofree char *clean_name = clean_text(packer->redactor, name, NAME_LIMIT);
    suite = clean_suite ? clean_suite : suite;
    name = clean_name ? clean_name : name;
    gint64 hash = packer_hash_test(suite, name);
    id = sql_integer(packer->store, "SELECT id FROM test WHERE hash = ?", "i", hash);
    if (!id)
        id = sql_run(packer->store, "INSERT INTO test (hash, suite, name) VALUES (?, ?, ?)", "iss",
                     hash, *suite ? suite : NULL, name);
    return remember(packer->tests, key, id);
}

static guint32 intern_message(Packer *packer, const char *text)
{
    guint64 key = hash_text(0, text);
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(packer->messages, &key));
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

static int compare_places(const void *a_pointer, const void *b_pointer)
{
    const Place *a = a_pointer;
    const Place *b = b_pointer;
    return a->test != b->test ? COMPARE(a->test, b->test) : COMPARE(a->result, b->result);
}

static Ordering *find_ordering(Packer *packer, const Result *results, guint count)
{
    g_autofree guint64 *keys = g_new(guint64, count + 1);
    guint64 suite_hash = 0;
    for (guint i = 0; i < count; i++) {
        if (i == 0 || results[i].suite != results[i - 1].suite)
            suite_hash = hash_text(0, results[i].suite);
        keys[i] = hash_text(suite_hash, results[i].name);
    }
    guint64 key = XXH3_64bits(keys, count * sizeof *keys);
    Ordering *ordering = g_hash_table_lookup(packer->orderings, &key);
    if (ordering)
        return ordering;

    packer->places += count + 1;
    if (packer->places > REMEMBERED_PLACES) {
        g_hash_table_remove_all(packer->orderings);
        packer->places = 0;
    }
    ordering = g_malloc0(sizeof(Ordering) + count * sizeof(Place));
    ordering->key = key;
    for (guint i = 0; i < count; i++)
        ordering->places[i] = (Place){intern_test(packer, &results[i], keys[i]), i};
    qsort(ordering->places, count, sizeof(Place), compare_places);
    g_hash_table_add(packer->orderings, ordering);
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
        const Result *result = &results[ordering->places[i].result];
        entries[i] = (Entry){ordering->places[i].test,
                             result->message ? intern_message(packer, result->message) : 0,
                             to_milliseconds(result->duration),
                             (guint16)MIN(result->retries, G_MAXUINT16), (guint8)result->status};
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
