#include "model/document.h"

#include <string.h>

static void result_set_free(gpointer data)
{
    ResultSet *set = data;
    g_array_unref(set->results);
    g_free(set);
}

static void record_free(gpointer data)
{
    Record *record = data;
    GArray *arrays[] = {record->steps,       record->annotations, record->diagnostics,
                        record->environment, record->excerpts,    record->noise,
                        record->metrics,     record->attachments};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_array_unref);
    g_clear_pointer(&record->line_filter, g_byte_array_unref);
    g_clear_pointer(&record->result_sets, g_ptr_array_unref);
    g_free(record);
}

Document *document_new(void)
{
    Document *document = g_new0(Document, 1);
    document->text = g_string_chunk_new(16 * 1024);
    document->free_text_end = G_MAXSIZE;
    document->records = g_ptr_array_new_with_free_func(record_free);
    document->pull_requests = g_array_new(FALSE, FALSE, sizeof(PullRequest));
    return document;
}

void document_free(Document *document)
{
    g_string_chunk_free(document->text);
    g_ptr_array_unref(document->records);
    g_array_unref(document->pull_requests);
    g_clear_pointer(&document->secrets, g_array_unref);
    g_free(document);
}

const char *document_text(Document *document, const char *text, gssize length)
{
    if (!text || length == 0 || (length < 0 && !*text))
        return NULL;
    return g_string_chunk_insert_len(document->text, text, length);
}

G_GNUC_PRINTF(2, 0)
static const char *format_text(Document *document, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return document_text(document, text, -1);
}

const char *document_printf(Document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(document, format, arguments);
    va_end(arguments);
    return text;
}

void document_warn(Document *document, const char *format, ...)
{
    if (document->warning)
        return;
    va_list arguments;
    va_start(arguments, format);
    document->warning = format_text(document, format, arguments);
    va_end(arguments);
}

void record_init(Record *record, RecordKind kind, Authority authority)
{
    *record = (Record){.kind = kind, .authority = authority, .updated_at = NAN};
    run_facts_init(&record->run);
    job_facts_init(&record->job);
}

Record *document_add_record(Document *document, RecordKind kind, Authority authority)
{
    Record *record = g_new(Record, 1);
    record_init(record, kind, authority);
    g_ptr_array_add(document->records, record);
    return record;
}

static void append(GArray **array, const void *item, guint size)
{
    enum { USUAL_LENGTH = 16 };
    if (!*array)
        *array = g_array_sized_new(FALSE, FALSE, size, USUAL_LENGTH);
    g_array_append_vals(*array, item, 1);
}

void record_add_step(Record *record, Step step)
{
    append(&record->steps, &step, sizeof step);
}

void record_add_annotation(Record *record, Annotation annotation)
{
    append(&record->annotations, &annotation, sizeof annotation);
}

void record_add_diagnostic(Record *record, Annotation diagnostic)
{
    append(&record->diagnostics, &diagnostic, sizeof diagnostic);
}

void record_add_environment(Record *record, EnvironmentEntry entry)
{
    append(&record->environment, &entry, sizeof entry);
}

void record_add_excerpt(Record *record, Excerpt excerpt)
{
    append(&record->excerpts, &excerpt, sizeof excerpt);
}

void record_add_noise(Record *record, guint32 key)
{
    append(&record->noise, &key, sizeof key);
}

void record_add_metric(Record *record, Metric metric)
{
    append(&record->metrics, &metric, sizeof metric);
}

void record_add_attachment(Record *record, Attachment attachment)
{
    append(&record->attachments, &attachment, sizeof attachment);
}

ResultSet *record_add_result_set(Record *record, const char *format)
{
    ResultSet *set = g_new0(ResultSet, 1);
    set->format = format;
    set->results = g_array_new(FALSE, FALSE, sizeof(Result));
    if (!record->result_sets)
        record->result_sets = g_ptr_array_new_with_free_func(result_set_free);
    g_ptr_array_add(record->result_sets, set);
    return set;
}

Result *result_set_add(ResultSet *set, const char *suite, const char *name, ResultStatus status)
{
    Result result = {.suite = suite, .name = name, .duration = NAN, .status = status};
    g_array_append_val(set->results, result);
    return &g_array_index(set->results, Result, set->results->len - 1);
}

TestCounts result_set_counts(const ResultSet *set)
{
    TestCounts counts = set->unnamed;
    for (guint i = 0; i < set->results->len; i++)
        test_counts_add(&counts, g_array_index(set->results, Result, i).status, 1);
    return counts;
}
