#include "store/records.h"

#include "model/clean.h"
#include "store/derived.h"
#include "store/figures.h"
#include "store/kept_logs.h"
#include "store/pack.h"
#include "store/strings.h"
#include "store/writer_state.h"

static GArray **array_of(const Record *record, const Detail *detail)
{
    return (GArray **)(void *)((char *)record + detail->offset);
}

static void insert_details(Store *store, const Redactor *redactor, gint64 id, const Record *record,
                           const Detail *detail)
{
    const GArray *array = *array_of(record, detail);
    if (detail->figures_table) {
        figures_insert(store, detail, redactor, id, array);
        return;
    }
    for (guint i = 0; i < array_length(array); i++) {
        const void *row = array->data + i * detail->type->size;
        const EnvironmentEntry *entry = detail->type == &variable_rows ? row : NULL;
        EnvironmentEntry hidden = {entry ? entry->key : NULL, "***", entry && entry->overridden};
        if (hidden.key && redactor_is_secret_name(redactor, hidden.key))
            row = &hidden;
        rows_insert(store, detail->type, row, redactor, id, i);
    }
}

static void insert_record(Writer *writer, gint64 source_id, const Record *record)
{
    Claim claim = {.source_id = source_id, .record = *record};
    claim.holds =
        (record->result_sets ? HOLDS_RESULTS : 0) | (record->kept_log ? HOLDS_EXCERPTS : 0);
    for (const Detail *detail = record_details; detail->type; detail++)
        claim.holds |= array_length(*array_of(record, detail)) ? detail->holds : 0;
    gint64 id = rows_insert(writer->store, &claim_rows, &claim, writer->redactor, 0, 0);
    for (const Detail *detail = record_details; detail->type; detail++)
        insert_details(writer->store, writer->redactor, id, record, detail);
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++)
        packer_add(writer->packer, id, record->result_sets->pdata[i]);
    log_queue_add(writer->logs, id, record);
}

void records_insert(Writer *writer, gint64 source_id, const Document *document)
{
    Store *store = writer->store;
    const Redactor *redactor = writer->redactor;
    for (guint i = 0; i < document->records->len; i++)
        insert_record(writer, source_id, document->records->pdata[i]);
    for (guint i = 0; i < document->pull_requests->len; i++)
        rows_insert(store, &pull_request_rows,
                    &g_array_index(document->pull_requests, PullRequest, i), redactor, source_id,
                    i);
    if (document->note) {
        g_autofree char *clean = clean_text(redactor, document->note, PROSE_LIMIT);
        sql_run(store, "INSERT INTO note VALUES (?, ?)", "is", source_id,
                clean ? clean : document->note);
    }
}

static const char *read_text(Store *store, const char *sql, gint64 id, Document *document)
{
    sqlite3_stmt *query = id ? sql_query(store, sql, "i", id) : NULL;
    return sql_next(store, query) ? sql_column_text(query, 0, document->text) : NULL;
}

static void read_set(Store *store, const SetRow *row, const TestNames *names, Document *document,
                     Record *record)
{
    ResultSet *set = record_add_result_set(record, row->format);
    set->from_console = row->from_console;
    set->incomplete = row->incomplete;
    set->unnamed = row->unnamed;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    pack_read(store, row, entries);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const TestName *test = test_names_at(names, entry->test);
        if (!test->name) {
            sql_fail_damaged(store, "a test has no name");
            return;
        }
        Result *result = result_set_add(set, test->suite, test->name, entry->status);
        result->retries = entry->retries;
        result->file = strings_text(store, entry->location.file);
        result->line = entry->location.line;
        result->duration = entry->milliseconds == G_MAXUINT32 ? NAN : entry->milliseconds / 1000.0;
        result->message =
            read_text(store, "SELECT text FROM message WHERE id = ?", entry->message, document);
    }
}

static GArray *read_details(Store *store, const Detail *detail, gint64 id, GStringChunk *text)
{
    if (!detail->figures_table)
        return rows_select(store, detail->type, detail->select, id, text);
    GArray *rows = g_array_new(FALSE, FALSE, (guint)detail->type->size);
    figures_read(store, detail, id, rows);
    return rows;
}

void records_read(Store *store, gint64 source_id, const TestNames *names, Document *document)
{
    g_autoptr(GArray) claims = rows_select(
        store, &claim_rows, "record WHERE source_id = ? ORDER BY id", source_id, document->text);
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = &g_array_index(claims, Claim, i);
        if (claim->holds & HOLDS_IDENTITY_ONLY)
            continue;
        Record *record = document_add_record(document, claim->record.kind, claim->record.authority);
        *record = claim->record;
        for (const Detail *detail = record_details; detail->type; detail++)
            if (claim->holds & detail->holds)
                *array_of(record, detail) = read_details(store, detail, claim->id, document->text);
        g_autofree char *log =
            claim->holds & HOLDS_EXCERPTS ? kept_logs_read(store, claim->id) : NULL;
        record->kept_log = document_text(document, log, -1);
        g_autoptr(GArray) sets = records_read_sets(store, claim, document->text);
        for (guint j = 0; j < sets->len; j++)
            read_set(store, &g_array_index(sets, SetRow, j), names, document, record);
    }
    g_array_unref(document->pull_requests);
    document->pull_requests =
        rows_select(store, &pull_request_rows, "pull_request WHERE source_id = ? ORDER BY position",
                    source_id, document->text);
    document->note =
        read_text(store, "SELECT text FROM note WHERE source_id = ?", source_id, document);
}

GArray *records_read_sets(Store *store, const Claim *claim, GStringChunk *text)
{
    return rows_select(store, &set_rows, "result_set WHERE record_id = ? ORDER BY id", claim->id,
                       text);
}

void records_delete(Store *store, gint64 record_id)
{
    for (const Detail *detail = record_details; detail->type; detail++)
        sql_run(store, detail->delete, "i", record_id);
    for (gint64 set; (set = sql_integer(store, "SELECT id FROM result_set WHERE record_id = ?", "i",
                                        record_id));)
        pack_delete(store, set);
    sql_run(store, "DELETE FROM kept_log WHERE record_id = ?", "i", record_id);
    sql_run(store, "DELETE FROM record WHERE id = ?", "i", record_id);
    derived_want_sweep(store);
}

void records_delete_source(Store *store, gint64 source_id)
{
    for (gint64 record; (record = sql_integer(store, "SELECT id FROM record WHERE source_id = ?",
                                              "i", source_id));)
        records_delete(store, record);
    sql_run(store, "DELETE FROM pull_request WHERE source_id = ?", "i", source_id);
    sql_run(store, "DELETE FROM note WHERE source_id = ?", "i", source_id);
}
