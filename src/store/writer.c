#include "store/writer.h"

#include "base/hash.h"
#include "readers/reader.h"
#include "store/derived.h"
#include "store/records.h"

typedef struct {
    guint64 key;
    SourceStatus status;
    const char *message;
} Known;

struct Writer {
    Store *store;
    const Redactor *redactor;
    Packer *packer;
    gint64 batch;
    GHashTable *known;
    GStringChunk *text;
};

Writer *writer_new(Store *store, const Redactor *redactor)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){store,
                       redactor,
                       packer_new(store, redactor),
                       sql_meta(store, "batch") + 1,
                       g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                       g_string_chunk_new(4096)};
    return writer;
}

void writer_free(Writer *writer)
{
    packer_free(writer->packer);
    g_hash_table_unref(writer->known);
    g_string_chunk_free(writer->text);
    g_free(writer);
}

FileStamp writer_find_stamp(Writer *writer, gint64 place)
{
    sqlite3_stmt *query =
        sql_query(writer->store,
                  "SELECT stamp, understood, damaged FROM file_stamp WHERE place = ?", "i", place);
    if (!sql_next(writer->store, query))
        return (FileStamp){0};
    return (FileStamp){sqlite3_column_int64(query, 0), (guint)sqlite3_column_int(query, 1),
                       (guint)sqlite3_column_int(query, 2)};
}

void writer_set_stamp(Writer *writer, gint64 place, FileStamp stamp)
{
    if (stamp.stamp)
        sql_run(writer->store, "INSERT OR REPLACE INTO file_stamp VALUES (?, ?, ?, ?)", "iidd",
                place, stamp.stamp, (int)stamp.understood, (int)stamp.damaged);
    else
        sql_run(writer->store, "DELETE FROM file_stamp WHERE place = ?", "i", place);
}

void writer_load_known(Writer *writer)
{
    sqlite3_stmt *query = sql_query(writer->store,
                                    "SELECT place, content, status, message FROM source WHERE "
                                    "reader_version >= ? OR status = ?",
                                    "dd", READERS_VERSION, SOURCE_PRUNED);
    while (sql_next(writer->store, query)) {
        Known known = {
            hash_number((guint64)sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)),
            (SourceStatus)sqlite3_column_int(query, 2), sql_column_text(query, 3, writer->text)};
        g_hash_table_add(writer->known, g_memdup2(&known, sizeof known));
    }
}

gboolean writer_recall(const Writer *writer, Source *source)
{
    guint64 key = hash_number((guint64)source->place, source->content);
    const Known *known = g_hash_table_lookup(writer->known, &key);
    if (known) {
        source->status = known->status;
        source->message = known->message;
    }
    return known != NULL;
}

static void note_change(Writer *writer, gint64 batch)
{
    derived_mark_stale(writer->store);
    sql_set_meta(writer->store, "batch", MAX(batch, sql_meta(writer->store, "batch")));
}

/* That a file could not be read is of no interest once something else is in its place. */
static void forget_failures(Writer *writer, const Source *source)
{
    sql_run(writer->store,
            "DELETE FROM source WHERE place = ? AND content <> ? AND status IN (?, ?) AND seen < ?",
            "iiddi", source->place, source->content, SOURCE_SKIPPED, SOURCE_ERROR, writer->batch);
    if (sqlite3_changes(sql_connection(writer->store)))
        note_change(writer, 0);
}

void writer_touch(Writer *writer, const Source *source)
{
    forget_failures(writer, source);
    sql_run(
        writer->store,
        "UPDATE source SET seen = ?1 WHERE place = ?2 AND content = ?3 AND EXISTS (SELECT 1 FROM "
        "source AS other WHERE place = ?2 AND origin IS source.origin AND seen > source.seen)",
        "iii", writer->batch, source->place, source->content);
    if (sqlite3_changes(sql_connection(writer->store)))
        note_change(writer, writer->batch);
}

static gboolean insert(Writer *writer, Source source, const Document *document)
{
    Store *store = writer->store;
    sqlite3_stmt *old = sql_query(store,
                                  "SELECT id, batch, seen, reader_version, status FROM source "
                                  "WHERE place = ? AND content = ?",
                                  "ii", source.place, source.content);
    source.id = 0;
    if (sql_next(store, old)) {
        SourceStatus status = (SourceStatus)sqlite3_column_int(old, 4);
        /* A newer reader that makes less of a file must not cost what the older one found. */
        if (sqlite3_column_int64(old, 3) >= source.reader_version || status == SOURCE_PRUNED ||
            (source_is_understood(status) && !source_is_understood(source.status)))
            return FALSE;
        source.id = sqlite3_column_int64(old, 0);
        source.batch = sqlite3_column_int64(old, 1);
        source.seen = sqlite3_column_int64(old, 2);
        records_delete_source(store, source.id);
        sql_run(store, "DELETE FROM source WHERE id = ?", "i", source.id);
    }
    forget_failures(writer, &source);
    gint64 id = rows_insert(store, &source_rows, &source, writer->redactor, 0, 0);
    if (source_is_understood(source.status))
        records_insert(store, writer->packer, writer->redactor, id, document);
    note_change(writer, source.seen);
    return TRUE;
}

gboolean writer_add(Writer *writer, const Source *source, const Document *document)
{
    Source row = *source;
    row.batch = row.seen = writer->batch;
    row.reader_version = READERS_VERSION;
    return insert(writer, row, document);
}

gboolean writer_merge(Writer *writer, const char *path, guint *count, guint *added, GError **error)
{
    g_autoptr(Store) other = store_open(path, STORE_READ, error);
    if (!other)
        return FALSE;
    if (!store_is_current(other, 0))
        store_detach(other);
    g_autoptr(TestNames) names = test_names_load(other);
    g_autoptr(GArray) sources =
        rows_select(other, &source_rows, "source WHERE status <> ? ORDER BY seen, id",
                    SOURCE_PRUNED, writer->text);
    /* Its batches follow ours, so that each still makes its own run of unplaced files. */
    gint64 offset = sql_meta(writer->store, "batch");
    for (guint i = 0; i < sources->len; i++) {
        Source source = g_array_index(sources, Source, i);
        g_autoptr(Document) document = document_new();
        records_read(other, source.id, names, document);
        if (!store_check(other, error))
            return FALSE;
        source.batch += offset;
        source.seen += offset;
        *added += insert(writer, source, document);
    }
    *count += sources->len;
    writer->batch = sql_meta(writer->store, "batch") + 1;
    return store_check(other, error) && store_check(writer->store, error);
}
