/* reread_kept_logs. A kept log is only part of a log, so its passes, steps and times count for
 * nothing. A newer reader may add failures and explanations from it, and takes nothing away. */
#include "readers/reader.h"
#include "readers/versions.h"
#include "store/records.h"
#include "store/writer_state.h"

static Result *result_at(const ResultSet *set, guint index)
{
    return &g_array_index(set->results, Result, index);
}

static gboolean is_failure(const Result *result)
{
    return result_verdict(result->status) == VERDICT_FAIL;
}

static Result *find_result(const ResultSet *set, const Result *wanted)
{
    Result *found = NULL;
    for (guint i = 0; i < set->results->len && !(found && is_failure(found)); i++)
        if (g_strcmp0(result_at(set, i)->name, wanted->name) == 0 &&
            g_strcmp0(result_at(set, i)->suite, wanted->suite) == 0)
            found = result_at(set, i);
    return found;
}

/* Of a runner's sets, the last with a failure; else its last. NULL if the record has none. */
static ResultSet *find_set(const Record *record, const char *format)
{
    ResultSet *found = NULL;
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        ResultSet *set = record->result_sets->pdata[i];
        if (g_strcmp0(set->format, format) == 0 &&
            (!found || result_set_counts(set).failed || !result_set_counts(found).failed))
            found = set;
    }
    return found;
}

static Result *find_stored(const Record *record, const Result *wanted)
{
    Result *found = NULL;
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        Result *result = find_result(record->result_sets->pdata[i], wanted);
        found = result && !(found && is_failure(found)) ? result : found;
    }
    return found;
}

/* Whether a stored failure goes by a name that the new reading lacks. The reader may have changed
 * its names, and adding those would count each failure twice. */
static gboolean has_other_names(const ResultSet *stored, const ResultSet *fresh)
{
    for (guint i = 0; stored && i < stored->results->len; i++)
        if (is_failure(result_at(stored, i)) && !find_result(fresh, result_at(stored, i)))
            return TRUE;
    return FALSE;
}

static void add_failures(Record *record, const ResultSet *fresh)
{
    ResultSet *set = find_set(record, fresh->format);
    gboolean may_add = !has_other_names(set, fresh);
    for (guint i = 0; i < fresh->results->len; i++) {
        const Result *result = result_at(fresh, i);
        if (!is_failure(result))
            continue;
        /* A stored pass stands: its retry may lie in the part of the log that was not kept. */
        Result *stored = find_stored(record, result);
        if (stored && is_failure(stored)) {
            if (result->message &&
                (!stored->message || strlen(result->message) > strlen(stored->message)))
                stored->message = result->message;
            stored->file = stored->file ? stored->file : result->file;
            stored->line = stored->line ? stored->line : result->line;
        } else if (!stored && may_add) {
            if (!set) {
                set = record_add_result_set(record, fresh->format);
                set->from_console = set->incomplete = TRUE;
            }
            g_array_append_val(set->results, *result);
            set->unnamed.failed -= set->unnamed.failed > 0;
        }
    }
}

/* The new reader's choice comes first, and the old one's stays behind it. */
static void add_excerpts(Record *record, const Record *fresh)
{
    g_autoptr(GArray) old = g_steal_pointer(&record->excerpts);
    for (guint i = 0; i < array_length(fresh->excerpts); i++)
        record_add_excerpt(record, g_array_index(fresh->excerpts, Excerpt, i));
    for (guint i = 0; i < array_length(old); i++) {
        Excerpt excerpt = g_array_index(old, Excerpt, i);
        gboolean is_repeated = FALSE;
        for (guint j = 0; j < array_length(fresh->excerpts); j++)
            is_repeated |=
                g_strcmp0(g_array_index(fresh->excerpts, Excerpt, j).text, excerpt.text) == 0;
        if (!is_repeated)
            record_add_excerpt(record, excerpt);
    }
}

static void add_diagnostics(Record *record, const Record *fresh)
{
    for (guint i = 0; i < array_length(fresh->diagnostics); i++) {
        Annotation diagnostic = g_array_index(fresh->diagnostics, Annotation, i);
        gboolean is_known = FALSE;
        for (guint j = 0; j < array_length(record->diagnostics); j++) {
            const Annotation *old = &g_array_index(record->diagnostics, Annotation, j);
            is_known |=
                old->line == diagnostic.line && g_strcmp0(old->message, diagnostic.message) == 0;
        }
        if (!is_known)
            record_add_diagnostic(record, diagnostic);
    }
}

/* The text that it adds to `record` belongs to `fresh`. */
static void read_again(const Writer *writer, const Source *source, Record *record, Document *fresh)
{
    const Reader *reader = reader_named(source->format);
    g_autofree char *text = g_strdup(record->kept_log);
    g_auto(Input) input = {.path = source->path,
                           .text = text,
                           .length = strlen(text),
                           .zone = writer->settings->timezone,
                           .formats = writer->settings->formats};
    guint first = fresh->records->len;
    if (!reader || !reader->read(&input, fresh, NULL))
        return;
    for (guint i = first; i < fresh->records->len; i++) {
        const Record *found = fresh->records->pdata[i];
        for (guint j = 0; found->result_sets && j < found->result_sets->len; j++)
            add_failures(record, found->result_sets->pdata[j]);
        add_excerpts(record, found);
        add_diagnostics(record, found);
    }
}

void reread_kept_logs(Writer *writer)
{
    Store *store = writer->store;
    g_autoptr(GArray) sources = rows_select(
        store, &source_rows,
        "source WHERE id IN (SELECT source_id FROM kept_log JOIN record ON record.id = record_id)",
        0, writer->text);
    g_autoptr(TestNames) names = NULL;
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        if (!versions_are_outdated(source, writer->settings))
            continue;
        names = names ? names : test_names_load(store);
        g_autoptr(Document) stored = document_new();
        g_autoptr(Document) fresh = document_new();
        records_read(store, source->id, names, stored);
        for (guint j = 0; j < stored->records->len; j++)
            if (((const Record *)stored->records->pdata[j])->kept_log)
                read_again(writer, source, stored->records->pdata[j], fresh);
        /* The source stays outdated, since the whole file may yet give more. */
        records_delete_source(store, source->id);
        records_insert(writer, source->id, stored);
        writer->has_changed = TRUE;
    }
}
