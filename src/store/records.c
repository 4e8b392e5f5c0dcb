#include "store/records.h"

#include "model/clean.h"
#include "store/connection.h"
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

gint64 records_take_id(Store *store)
{
    if (!store->last_record)
        store->last_record = MAX(sql_integer(store, "SELECT max(id) FROM record", ""),
                                 sql_meta(store, "last_deleted"));
    return ++store->last_record;
}

/* `source_id` is 0 for a follower. */
static void insert_record(Writer *writer, gint64 source_id, const Record *record, guint followers)
{
    Claim claim = {records_take_id(writer->store), source_id, followers, *record};
    claim.holds = (record->result_sets ? HOLDS_RESULTS : 0) |
                  (record->kept_log || record->line_filter ? HOLDS_EXCERPTS : 0);
    for (const Detail *detail = record_details; detail->type; detail++)
        claim.holds |= array_length(*array_of(record, detail)) ? detail->holds : 0;
    rows_insert(writer->store, source_id ? &claim_rows : &follower_rows, &claim, writer->redactor,
                0, 0);
    for (const Detail *detail = record_details; detail->type; detail++)
        insert_details(writer->store, writer->redactor, claim.id, record, detail);
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++)
        packer_add(writer->packer, claim.id, record->result_sets->pdata[i]);
    log_queue_add(writer->logs, claim.id, record);
}

/* Whether a service has said all that it takes to place this job. */
static gboolean is_listed_job(const Record *record)
{
    return record->kind == RECORD_JOB && record->authority == AUTHORITY_API &&
           record->job.service_id && record->run.service_id && record->run.attempt > 0 &&
           !record->result_sets && !record->kept_log;
}

static guint count_followers(const GPtrArray *records, guint index)
{
    const Record *first = records->pdata[index];
    guint end = index + 1;
    for (; is_listed_job(first) && end < records->len; end++) {
        const Record *other = records->pdata[end];
        if (!is_listed_job(other) || !rows_equal(claim_rows.inner, &first->run, &other->run))
            break;
    }
    return end - index - 1;
}

void records_insert(Writer *writer, gint64 source_id, const Document *document)
{
    Store *store = writer->store;
    const Redactor *redactor = writer->redactor;
    for (guint i = 0; i < document->records->len;) {
        guint followers = count_followers(document->records, i);
        insert_record(writer, source_id, document->records->pdata[i++], followers);
        while (followers--)
            insert_record(writer, 0, document->records->pdata[i++], 0);
    }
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

void records_read_followers(Store *store, const Claim *first, GArray *claims, GStringChunk *text)
{
    RowReader reader = rows_start(store, &follower_rows, "record WHERE id > ?", first->id, text);
    Claim own;
    for (gint64 i = 0; i < first->followers && rows_next(&reader, &own); i++) {
        Claim whole = *first;
        whole.id = own.id;
        whole.followers = 0;
        whole.holds = own.holds;
        whole.record = own.record;
        whole.record.run = first->record.run;
        g_array_append_val(claims, whole);
    }
}

static GArray *read_claims(Store *store, gint64 source_id, GStringChunk *text)
{
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    RowReader reader =
        rows_start(store, &claim_rows, "record WHERE source_id = ? ORDER BY id", source_id, text);
    for (Claim claim; rows_next(&reader, &claim);)
        records_read_followers(store, &claim, g_array_append_val(claims, claim), text);
    return claims;
}

void records_read(Store *store, gint64 source_id, const TestNames *names, Document *document)
{
    g_autoptr(GArray) claims = read_claims(store, source_id, document->text);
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
        record->line_filter =
            claim->holds & HOLDS_EXCERPTS ? kept_logs_read_filter(store, claim->id) : NULL;
        g_autoptr(GArray) sets =
            rows_select(store, &set_rows, "result_set WHERE record_id = ? ORDER BY id", claim->id,
                        document->text);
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

static void delete_record(Store *store, gint64 record_id)
{
    for (const Detail *detail = record_details; detail->type; detail++)
        sql_run(store, detail->delete, "i", record_id);
    for (gint64 set; (set = sql_integer(store, "SELECT id FROM result_set WHERE record_id = ?", "i",
                                        record_id));)
        pack_delete(store, set);
    sql_run(store, "DELETE FROM kept_log WHERE record_id = ?", "i", record_id);
    sql_run(store, "DELETE FROM line_filter WHERE record_id = ?", "i", record_id);
    sql_run(store, "DELETE FROM record WHERE id = ?", "i", record_id);
}

void records_delete(Store *store, gint64 record_id)
{
    gint64 last =
        sql_integer(store,
                    "SELECT min(id + coalesce(followers, 0), (SELECT max(id) FROM record)) "
                    "FROM record WHERE id = ?",
                    "i", record_id);
    for (gint64 id = record_id; id && id <= last; id++)
        delete_record(store, id);
    sql_set_meta(store, "last_deleted", MAX(last, sql_meta(store, "last_deleted")));
    derived_want_sweep(store);
    derived_want_all_placed(store);
}

void records_delete_source(Store *store, gint64 source_id)
{
    for (gint64 record; (record = sql_integer(store, "SELECT id FROM record WHERE source_id = ?",
                                              "i", source_id));)
        records_delete(store, record);
    sql_run(store, "DELETE FROM pull_request WHERE source_id = ?", "i", source_id);
    sql_run(store, "DELETE FROM note WHERE source_id = ?", "i", source_id);
    derived_want_all_placed(store);
}
