/* writer_merge: adds the sources of another history. */
#include "store/records.h"
#include "store/repository.h"
#include "store/writer_state.h"

typedef struct {
    Writer *writer;
    GArray *ours, *theirs; /* Source; theirs in the order in which they came */
    GHashTable *by_key;    /* ours, by source_key */
    GHashTable *only_ours; /* the file_key of each of ours that they lack */
    GHashTable *common;    /* by place, our copy of their latest source there that we have */
    GHashTable *descents;  /* Descent, by their Source.history */
} Merge;

/* The sources that were read into one history. */
typedef struct {
    gint64 first_batch;
    const Source *our_copy; /* of one of its first batch */
    gboolean is_foreign;    /* we lack part of its first batch, so we do not descend from it */
    guint64 name;           /* a hash of them all, which is the same wherever they are merged to */
} Descent;

static gpointer file_key(const Source *source, gint64 history)
{
    return GSIZE_TO_POINTER(
        hash_number(hash_number((guint64)source->place, source->origin), history));
}

static Descent *find_descent(const Merge *merge, const Source *source)
{
    Descent *descent = g_hash_table_lookup(merge->descents, GSIZE_TO_POINTER(source->history));
    if (!descent) {
        descent = g_memdup2(&(Descent){source->batch}, sizeof(Descent));
        g_hash_table_insert(merge->descents, GSIZE_TO_POINTER(source->history), descent);
    }
    return descent;
}

static void compare_sources(Merge *merge)
{
    for (guint i = 0; i < merge->ours->len; i++) {
        Source *source = &g_array_index(merge->ours, Source, i);
        g_hash_table_insert(merge->by_key, source_key(source), source);
    }
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < merge->theirs->len; i++) {
        const Source *source = &g_array_index(merge->theirs, Source, i);
        Source *copy = g_hash_table_lookup(merge->by_key, source_key(source));
        Descent *descent = find_descent(merge, source);
        descent->name += GPOINTER_TO_SIZE(source_key(source));
        /* An unreadable file is forgotten when it is replaced, so its absence shows nothing. */
        if (source->batch == descent->first_batch && source_is_understood(source->status)) {
            descent->is_foreign |= !copy;
            descent->our_copy = copy;
        }
        if (copy) {
            g_hash_table_add(shared, copy);
            g_hash_table_insert(merge->common, GSIZE_TO_POINTER(source->place), copy);
        }
    }
    for (guint i = 0; i < merge->ours->len; i++) {
        const Source *source = &g_array_index(merge->ours, Source, i);
        if (!g_hash_table_contains(shared, source))
            g_hash_table_add(merge->only_ours, file_key(source, source->history));
    }
}

/* Their file is a later version of ours only if they had all our versions of it, which is so where
 * their history grew from a copy of ours. Otherwise it stays apart, and replaces nothing. */
static gint64 choose_history(const Merge *merge, const Source *source)
{
    const Descent *descent = find_descent(merge, source);
    const Source *relative = g_hash_table_lookup(merge->common, GSIZE_TO_POINTER(source->place));
    if (!relative && !descent->is_foreign)
        relative = descent->our_copy;
    gint64 history = relative ? relative->history : source->history;
    gboolean stays_apart = (!relative && !history) ||
                           g_hash_table_contains(merge->only_ours, file_key(source, history));
    return stays_apart ? hash_to_id(descent->name) | 1 : history;
}

/* A batch that brought nothing new was merged before, with its sightings. */
static void copy_sightings(const Merge *merge, Store *other, GHashTable *new_batches, gint64 offset)
{
    sqlite3_stmt *sightings =
        sql_query(other,
                  "SELECT sighting.batch, place, content FROM sighting JOIN source ON "
                  "source.id = source_id",
                  "");
    while (sql_next(other, sightings)) {
        gint64 batch = sqlite3_column_int64(sightings, 0);
        if (g_hash_table_contains(new_batches, GSIZE_TO_POINTER(batch)))
            sql_run(merge->writer->store,
                    "INSERT OR IGNORE INTO sighting SELECT id, ? FROM source WHERE place = ? AND "
                    "content = ? AND status <> $SOURCE_PRUNED",
                    "iii", batch + offset, sqlite3_column_int64(sightings, 1),
                    sqlite3_column_int64(sightings, 2));
    }
}

static guint copy_sources(const Merge *merge, Store *other)
{
    /* Its batches follow ours, so that each still makes its own run of unplaced files. */
    gint64 offset = merge->writer->last_batch;
    g_autoptr(TestNames) names = test_names_load(other);
    g_autoptr(GHashTable) new_batches = g_hash_table_new(NULL, NULL);
    guint added = 0;
    for (guint i = 0; i < merge->theirs->len && store_check(other, NULL); i++) {
        Source source = g_array_index(merge->theirs, Source, i);
        if (source.status == SOURCE_PRUNED)
            continue;
        if (!g_hash_table_contains(merge->by_key, source_key(&source)))
            g_hash_table_add(new_batches, GSIZE_TO_POINTER(source.batch));
        g_autoptr(Document) document = document_new();
        records_read(other, source.id, names, document);
        source.history = choose_history(merge, &source);
        source.batch += offset;
        source.seen += offset;
        added += writer_put(merge->writer, &source, document);
    }
    copy_sightings(merge, other, new_batches, offset);
    scrubber_merge(merge->writer->scrubber, other);
    return added;
}

gboolean writer_merge(Writer *writer, const char *path, guint *count, guint *added, GError **error)
{
    g_autoptr(Store) other = store_open(path, STORE_READ, error);
    if (!other)
        return FALSE;
    store_verify(other);
    g_autoptr(GStringChunk) text = g_string_chunk_new(64 * 1024);
    g_autoptr(GArray) ours = rows_select(writer->store, &source_rows, "source", 0, text);
    g_autoptr(GArray) theirs =
        rows_select(other, &source_rows, "source ORDER BY batch, id", 0, text);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) only_ours = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) common = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) descents = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Merge merge = {writer, ours, theirs, by_key, only_ours, common, descents};
    compare_sources(&merge);
    *added += copy_sources(&merge, other);
    store_merge_repository(writer->store, other, writer->redactor);
    *count +=
        (guint)sql_integer(other, "SELECT count(*) FROM source WHERE status <> $SOURCE_PRUNED", "");

    g_hash_table_remove_all(writer->changed);
    writer->has_merged = TRUE;
    writer->batch = writer->last_batch + 1;
    return store_check(other, error) && store_check(writer->store, error);
}
