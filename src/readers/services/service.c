#include "readers/services/service.h"

#include "base/error.h"
#include "base/text.h"
#include "readers/outline.h"

enum { CLOCK_SKEW = 5, SHORTEST_COMMIT = 7, LONGEST_COMMIT = 64 };

void service_add_step(Document *document, Record *record, Step step)
{
    if (array_length(record->steps) < MOST_STEPS)
        record_add_step(record, step);
    else
        document_warn(document, "only the first %d steps of a job are kept", MOST_STEPS);
}

static gboolean has_room_for(const Record *record, Level level)
{
    /* Once the job has its fill, only errors get in, up to as many again. */
    return array_length(record->annotations) < MOST_ANNOTATIONS * (level == LEVEL_ERROR ? 2 : 1);
}

void service_add_annotation(Document *document, Record *record, Annotation annotation)
{
    if (!annotation.message || !*annotation.message)
        return;
    if (!has_room_for(record, annotation.level)) {
        document_warn(document, "only the first %d annotations of a job are kept",
                      MOST_ANNOTATIONS);
        return;
    }
    gsize length = text_fit_words(annotation.message, strlen(annotation.message), MESSAGE_LIMIT);
    annotation.message = document_text(document, annotation.message, (gssize)length);
    annotation.file = document_text(document, annotation.file, -1);
    record_add_annotation(record, annotation);
}

EnvironmentEntry *service_add_environment(Document *document, Record *record, const char *key,
                                          const char *value)
{
    guint count = array_length(record->environment);
    if (!key || !*key || !value || !*value || count >= MOST_ENVIRONMENT)
        return NULL;
    for (guint i = 0; i < count; i++)
        if (g_str_equal(g_array_index(record->environment, EnvironmentEntry, i).key, key))
            return NULL;
    record_add_environment(record, (EnvironmentEntry){document_text(document, key, -1),
                                                      document_text(document, value, -1)});
    return &g_array_index(record->environment, EnvironmentEntry, count);
}

double service_elapsed(double start, double end)
{
    return end >= start ? end - start : end >= start - CLOCK_SKEW ? 0 : NAN;
}

Status service_status(const StatusWord *words, const char *word)
{
    for (; word && words->word; words++)
        if (g_ascii_strcasecmp(words->word, word) == 0)
            return words->status;
    return STATUS_UNKNOWN;
}

void service_read_ref(Document *document, RunFacts *run, const char *ref)
{
    if (!ref)
        return;
    if (pull_request_of_ref(ref)) {
        run->pull_request = pull_request_of_ref(ref);
        run->event = run->event ? run->event : "pull_request";
        return;
    }
    run->branch = document_text(document, branch_of_ref(ref), -1);

    const char *queued = run->branch ? text_after(run->branch, "gh-readonly-queue/") : NULL;
    if (queued && (queued = g_strrstr(queued, "/pr-"))) {
        run->pull_request = g_ascii_strtoll(queued + strlen("/pr-"), NULL, 10);
        run->event = "merge_group";
    }
}

gsize service_commit_length(const char *text)
{
    gsize length = strspn(text, "0123456789abcdef");
    gboolean whole_word = !g_ascii_isalnum(text[length]);
    return whole_word && length >= SHORTEST_COMMIT && length <= LONGEST_COMMIT ? length : 0;
}

const char *service_project_of_remote(Document *document, const char *remote)
{
    Match match;
    return FIND("(?:://[^/\\s]+/|@[\\w.-]+:(?!//))([\\w.-]+/[\\w./-]+?)(?:\\.git)?/?(?:\\s|$)",
                remote, &match)
               ? span_copy(document, match.groups[1])
               : NULL;
}

const char *service_file_name(const Input *input)
{
    const char *slash = strrchr(input->path, '/');
    return slash ? slash + 1 : input->path;
}

/* Steps over what lies between objects, and counts the arrays that are open. Files that were
 * joined keep their byte order marks. */
static gsize skip_to_object(const char *text, gsize at, gssize *open_arrays)
{
    for (gsize end = at + strspn(text + at, "[], \t\r\n\ufeff"); at < end; at++)
        *open_arrays += (text[at] == '[') - (text[at] == ']');
    return at;
}

/* What is missing may have failed, so the record at the cut must keep its run from passing. */
static void doubt_last_record(Document *document)
{
    if (document->records->len == 0)
        return;
    Record *last = g_ptr_array_index(document->records, document->records->len - 1);
    if (last->run.status == STATUS_SUCCESS)
        last->run.status = STATUS_UNKNOWN;
    if (last->job.status == STATUS_SUCCESS || last->job.status == STATUS_SKIPPED) {
        last->job.status = STATUS_UNKNOWN;
        last->status_stated = FALSE;
    }
    if (last->result_sets)
        ((ResultSet *)g_ptr_array_index(last->result_sets, 0))->incomplete = TRUE;
}

gboolean service_read_json(Input *input, Document *document, JsonVisitor visit, GError **error)
{
    gssize open_arrays = 0;
    gsize at = skip_to_object(input->text, 0, &open_arrays);
    if (input_first_object(input)) {
        visit(input_first_object(input), document);
        at = input->json_end;
    }
    while (input->outline && (at = skip_to_object(input->text, at, &open_arrays)) < input->length) {
        const char *next = input->text + at, *end = input->text + input->length;
        const Node *object = outline_read_object(input->outline, &next, end);
        if (!object || (object->is_open && next < end)) {
            document_warn(document, "the JSON is malformed after byte %" G_GSIZE_FORMAT, at);
            break;
        }
        input->cut_short |= object->is_open;
        visit(object, document);
        at = (gsize)(next - input->text);
    }
    input->cut_short |= open_arrays > 0;
    if (input->cut_short)
        document_warn(document, "the JSON is cut short");
    if (input->cut_short || at < input->length)
        doubt_last_record(document);
    if (document->records->len || document->pull_requests->len)
        return TRUE;
    return document->warning ? error_fail(error, "%s", document->warning) : FALSE;
}

const char *service_join_json(Document *document, const Node *item, const char *path,
                              const char *separator)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (; item; item = item->next) {
        const char *text = node_text(item, path);
        if (text)
            g_string_append(g_string_append(joined, joined->len ? separator : ""), text);
    }
    return document_text(document, joined->str, -1);
}
