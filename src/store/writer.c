#include "store/writer_state.h"

#include "readers/versions.h"
#include "store/connection.h"
#include "store/derived.h"
#include "store/records.h"

enum { FEW_SOURCES = 1000 };

/* A file that came again with content that the history had. */
typedef struct {
    gint64 source_id, origin;
    gboolean went_back; /* to an earlier version, so it counts among the changed files itself */
} Repeat;

Writer *writer_new(Store *store, const Redactor *redactor, const Settings *settings)
{
    Writer *writer = g_new(Writer, 1);
    gint64 last_batch = sql_meta(store, "batch");
    *writer = (Writer){.store = store,
                       .redactor = redactor,
                       .settings = settings,
                       .packer = packer_new(store, redactor),
                       .logs = log_queue_new(store, redactor, settings),
                       .scrubber = scrubber_new(store),
                       .last_batch = last_batch,
                       .batch = last_batch + 1,
                       .readers = versions_fingerprint(settings),
                       .text = g_string_chunk_new(4096),
                       .known = g_hash_table_new(NULL, NULL),
                       .repeats = g_array_new(FALSE, FALSE, sizeof(Repeat)),
                       .changed = g_hash_table_new(NULL, NULL)};
    return writer;
}

void writer_free(Writer *writer)
{
    packer_free(writer->packer);
    log_queue_free(writer->logs);
    scrubber_free(writer->scrubber);
    g_clear_pointer(&writer->stored, g_array_unref);
    g_hash_table_unref(writer->known);
    g_array_unref(writer->repeats);
    g_hash_table_unref(writer->changed);
    g_string_chunk_free(writer->text);
    g_free(writer);
}

FileStamp writer_find_stamp(Writer *writer, gint64 place)
{
    sqlite3_stmt *query = sql_query(
        writer->store,
        "SELECT stamp, understood, damaged FROM file_stamp WHERE place = ? AND readers = ?", "ii",
        place, writer->readers);
    if (!sql_next(writer->store, query))
        return (FileStamp){0};
    return (FileStamp){sqlite3_column_int64(query, 0), (guint)sqlite3_column_int(query, 1),
                       (guint)sqlite3_column_int(query, 2)};
}

void writer_set_stamp(Writer *writer, const Source *file, FileStamp stamp)
{
    sql_run(writer->store, "INSERT OR REPLACE INTO file_stamp VALUES (?, ?, ?, ?, ?, ?)", "infidd",
            file->place, stamp.stamp, file->modified, writer->readers, (int)stamp.understood,
            (int)stamp.damaged);
}

gboolean writer_is_rewritten(Writer *writer, const Source *file, gint64 stamp)
{
    /* A file that was very fresh has no stamp, and format 1 had stamps of another kind. */
    return sql_integer(writer->store,
                       "SELECT coalesce(stamp <> ?, modified <> ?) FROM file_stamp "
                       "WHERE place = ? AND readers NOT NULL",
                       "nfi", stamp, file->modified, file->place) != 0;
}

void writer_load_known(Writer *writer, gint64 bytes)
{
    enum { BYTES_WORTH_A_SOURCE = 10 };
    if (bytes / BYTES_WORTH_A_SOURCE <
        sql_integer(writer->store, "SELECT max(id) FROM source", "") - FEW_SOURCES)
        return;
    writer->stored = rows_select(writer->store, &source_rows, "source", 0, writer->text);
    for (guint i = 0; i < writer->stored->len; i++) {
        Source *source = &g_array_index(writer->stored, Source, i);
        if (!versions_are_outdated(source, writer->settings))
            g_hash_table_insert(writer->known, source_key(source), source);
    }
}

gboolean writer_recall(const Writer *writer, Source *source)
{
    const Source *known = g_hash_table_lookup(writer->known, source_key(source));
    if (known) {
        source->status = known->status;
        source->message = known->message;
    }
    return known != NULL;
}

static void note_change(Writer *writer, gint64 batch)
{
    writer->has_changed = TRUE;
    writer->last_batch = MAX(writer->last_batch, batch);
}

static guint count_changed(const Writer *writer, gint64 origin)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(writer->changed, GSIZE_TO_POINTER(origin)));
}

static void add_changed(Writer *writer, gint64 origin)
{
    g_hash_table_insert(writer->changed, GSIZE_TO_POINTER(origin),
                        GUINT_TO_POINTER(count_changed(writer, origin) + 1));
}

/* What the history has at the place of a source. */
typedef struct {
    Source same;   /* with the same content; its id is 0 if there is none */
    gint64 latest; /* when another version of the file was last seen; 0 if there is none */
} Versions;

/* It also forgets versions that could not be read, since something else is now in their place. */
static Versions find_versions(Writer *writer, const Source *source, gint64 batch)
{
    Versions versions = {0};
    g_autoptr(GArray) stored = rows_select(writer->store, &source_rows, "source WHERE place = ?",
                                           source->place, writer->text);
    for (guint i = 0; i < stored->len; i++) {
        const Source *other = &g_array_index(stored, Source, i);
        if (other->content == source->content)
            versions.same = *other;
        if (other->content == source->content || !source_same_file(other, source))
            continue;
        versions.latest = MAX(versions.latest, other->seen);
        if (!source_is_understood(other->status) && other->seen < batch) {
            sql_run(writer->store, "DELETE FROM sighting WHERE source_id = ?", "i", other->id);
            sql_run(writer->store, "DELETE FROM source WHERE id = ?", "i", other->id);
            derived_want_all_placed(writer->store);
            note_change(writer, 0);
        }
    }
    return versions;
}

void writer_touch(Writer *writer, const Source *source, gboolean rewritten)
{
    Versions versions = find_versions(writer, source, writer->batch);
    const Source *same = &versions.same;
    if (!same->id || same->batch == writer->batch)
        return;
    Repeat repeat = {same->id, source->origin,
                     source_same_file(same, source) && versions.latest > same->seen};
    if (repeat.went_back) {
        sql_run(writer->store, "UPDATE source SET seen = ? WHERE id = ?", "ii", writer->batch,
                same->id);
        note_change(writer, writer->batch);
        add_changed(writer, source->origin);
    }
    if (rewritten && same->status != SOURCE_PRUNED)
        g_array_append_val(writer->repeats, repeat);
}

static gboolean is_better_reading(const Writer *writer, const Source *fresh, const Source *old)
{
    if (old->status == SOURCE_PRUNED)
        return FALSE;
    /* A reader that makes nothing of a file must not cost what another found in it. */
    if (source_is_understood(fresh->status) != source_is_understood(old->status))
        return source_is_understood(fresh->status);
    if (!versions_are_outdated(fresh, writer->settings))
        return versions_are_outdated(old, writer->settings);
    return fresh->reader_version > old->reader_version &&
           g_strcmp0(fresh->format, old->format) == 0;
}

gboolean writer_put(Writer *writer, const Source *source, const Document *document)
{
    Store *store = writer->store;
    Versions versions = find_versions(writer, source, source->seen);
    Source row = versions.same.id ? versions.same : *source;
    if (versions.same.id) {
        if (!is_better_reading(writer, source, &row))
            return FALSE;
        /* Only the reading changes. Where and when the file was found stays. */
        row.format = source->format;
        row.status = source->status;
        row.message = source->message;
        row.reader_version = source->reader_version;
        row.own_formats = source->own_formats;
        records_delete_source(store, row.id);
        sql_run(store, "DELETE FROM source WHERE id = ?", "i", row.id);
    } else if (versions.latest && source->batch == writer->batch) {
        add_changed(writer, source->origin);
    }
    row.id = versions.same.id;
    gint64 id = rows_insert(store, &source_rows, &row, writer->redactor, 0, 0);
    if (source_is_understood(row.status))
        records_insert(writer, id, document);
    note_change(writer, row.seen);
    return TRUE;
}

gboolean writer_add(Writer *writer, const Source *source, const Document *document)
{
    Source row = *source;
    row.batch = row.seen = writer->batch;
    scrubber_note(writer->scrubber, document->secrets);
    versions_mark(&row, writer->settings);
    return writer_put(writer, &row, document);
}

void writer_finish(Writer *writer)
{
    for (guint i = 0; i < writer->repeats->len; i++) {
        const Repeat *repeat = &g_array_index(writer->repeats, Repeat, i);
        if (count_changed(writer, repeat->origin) > (guint)repeat->went_back)
            sql_run(writer->store, "INSERT OR IGNORE INTO sighting VALUES (?, ?)", "ii",
                    repeat->source_id, writer->batch);
    }
    log_queue_flush(writer->logs);
    if (writer->has_merged || sql_meta(writer->store, "readers") != writer->readers) {
        reread_kept_logs(writer);
        log_queue_flush(writer->logs);
    }
    sql_set_meta(writer->store, "readers", writer->readers);
    sql_set_meta(writer->store, "batch", writer->last_batch);
    if (writer->has_changed)
        derived_mark_stale(writer->store);
    scrubber_finish(writer->scrubber);
}
