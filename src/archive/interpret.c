#include "archive/interpret.h"

#include "archive/names.h"
#include "archive/stream.h"
#include "base/decode.h"
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/secrets/known.h"
#include "readers/outline.h"

/* A list of texts or numbers, which input_is_json passes over since no report is one. */
static gboolean is_plain_list(const Input *input)
{
    g_autoptr(json_object) value = json_tokener_parse(input->text);
    return json_object_is_type(value, json_type_array);
}

/* Why nothing came of a file. It is an error only if it looks like a report that went wrong. */
static const char *explain_unused(Input *input, gboolean recognised, Document *document,
                                  GError **error)
{
    gboolean named_json = name_has_extension(input->path, "json");
    gboolean named_xml =
        name_has_extension(input->path, "xml") || name_has_extension(input->path, "trx");
    gboolean empty = !input->text[strspn(input->text, " \t\r\n")];
    gboolean is_json =
        input_is_json(input) ? !input->cut_short : named_json && is_plain_list(input);
    gboolean is_xml = *input_xml_root(input) && strchr(strrchr(input->text, '<'), '>');
    const char *root = input_xml_root(input);
    if (named_xml && (g_ascii_strcasecmp(root, "html") == 0 || g_str_equal(root, "Error"))) {
        error_fail(error, "a web page or a server's error message, saved in a report's place");
        return NULL;
    }
    if (recognised && (is_json || is_xml))
        return "holds nothing about runs, jobs or tests";
    if (is_json)
        return "JSON of no kind that cidash knows";
    if (is_xml)
        return document_printf(document, "XML of no kind that cidash knows: its root is <%s>",
                               input_xml_root(input));
    /* Such as an error page that was saved in an archive's place. */
    if (name_length_unpacked(input->path) < strlen(input->path)) {
        error_fail(error, empty ? "empty, though named like an archive"
                                : "not an archive, though named like one");
        return NULL;
    }
    /* Jenkins leaves an empty changelog for a build without new commits. */
    gboolean may_be_empty = strstr(input->path, "changelog") != NULL;
    if ((!named_json && !named_xml) || (empty && may_be_empty))
        return empty ? "empty" : "text of no kind that cidash knows";
    if (empty)
        error_fail(error, "empty, so whatever was to write it did not finish");
    else
        error_fail(error, "not valid %s, or cut short before it says anything",
                   named_json ? "JSON" : "XML");
    return NULL;
}

/* What a file implies is no success where its end is missing, even if the reader saw no gap. */
static void distrust(Document *document)
{
    for (guint i = 0; i < document->records->len; i++) {
        Record *record = document->records->pdata[i];
        if (!record->status_stated && record->job.status == STATUS_SUCCESS)
            record->job.status = STATUS_UNKNOWN;
        for (guint j = 0; record->result_sets && j < record->result_sets->len; j++)
            ((ResultSet *)record->result_sets->pdata[j])->incomplete = TRUE;
    }
}

/* Where `fetch` puts those of GitHub, GitLab and Jenkins. */
static gboolean is_fetched_artifact(const char *path)
{
    static Pattern *artifact;
    pattern_once(&artifact,
                 "(?:^|/)\\d+-\\d+/(?:[^/]+/)?artifacts(?:\\.zip)?/|/archive-artifacts/");
    return pattern_matches(artifact, path, strlen(path));
}

/* Whoever opens a pull request writes its artifacts. They may tell of their own run's tests, but
 * cannot describe runs, give a service's word or add notes. Returns whether anything is left. */
static gboolean confine_to_own_run(Document *document)
{
    document->note = NULL;
    g_array_set_size(document->pull_requests, 0);
    for (guint i = document->records->len; i-- > 0;) {
        Record *record = document->records->pdata[i];
        gboolean is_history = record->kind == RECORD_FIGURES && record->run.workflow;
        run_facts_init(&record->run);
        if (record->kind == RECORD_RUN || record->kind == RECORD_JOB ||
            record->kind == RECORD_MAIL || is_history)
            g_ptr_array_remove_index(document->records, i);
    }
    return document->records->len > 0;
}

/* A long text stays in its blocks only if its start shows that it is read a line at a time. */
static gboolean is_read_by_lines(Input *input)
{
    g_autofree char *start = g_memdup2(input->text, input->length + 1), *copy = NULL;
    Input trial = *input;
    trial.cut_short = FALSE;
    trial.text = decode_bytes(start, &trial.length, &copy, NULL);
    const Reader *reader = trial.text && !copy ? reader_find(&trial) : NULL;
    trial.whole = NULL; /* it was only lent */
    input_clear(&trial);
    /* JSON that goes on beyond the start may be a report, whatever the file is named. */
    return reader && reader->reads_by_lines && !trial.cut_short;
}

/* `copy` is set to memory that the text lies in. The text is NULL after an error. */
static void take_text(Input *input, Piece *piece, char **copy, GError **error)
{
    input->text = piece->bytes;
    input->length = piece->length;
    input->whole = g_steal_pointer(&piece->whole);
    if (input->whole && !is_read_by_lines(input)) {
        g_autoptr(LongText) whole = g_steal_pointer(&input->whole);
        g_free(piece->bytes);
        input->text = piece->bytes = long_text_join(whole);
        input->length = long_text_length(whole);
    }
    if (input->text)
        input->text = decode_bytes(input->text, &input->length, copy, error);
    else
        error_fail(error, TOO_LARGE_FOR_MEMORY);
}

static gboolean may_show_failure(const Record *record)
{
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++)
        if (result_set_counts(record->result_sets->pdata[i]).failed)
            return TRUE;
    return record->excerpts != NULL;
}

static void spot_in_record(const Record *record, SpottedSecrets *spotted)
{
    for (guint i = 0; i < array_length(record->steps); i++)
        secrets_spot(spotted, span_of(g_array_index(record->steps, Step, i).name));
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        const GArray *results = ((const ResultSet *)record->result_sets->pdata[i])->results;
        for (guint j = 0; j < results->len; j++)
            if (g_array_index(results, Result, j).message)
                secrets_spot(spotted, span_of(g_array_index(results, Result, j).message));
    }
}

/* The SecretTrace of the values that a file shows to be secrets. Next to none of a passing job's
 * text is kept, so there only the start is searched, where a job sets its variables. */
static GArray *spot_secrets(const Input *input, const Document *document)
{
    enum { SETUP_BYTES = 16 * 1024 };
    SpottedSecrets spotted = {0};
    gboolean shows_failure = FALSE;
    for (guint i = 0; i < document->records->len; i++) {
        shows_failure |= may_show_failure(document->records->pdata[i]);
        if (document->free_text_end < input->length)
            spot_in_record(document->records->pdata[i], &spotted);
    }
    gsize end = shows_failure ? MAX(document->free_text_end, SETUP_BYTES)
                              : MIN(document->free_text_end, SETUP_BYTES);
    g_auto(TextWindow) window = {0};
    while (text_window_end(&window) < end && input_show_next(input, &window))
        secrets_spot(&spotted,
                     (Span){window.lines.text, MIN(window.lines.length, end - window.offset)});
    return secrets_trace(&spotted);
}

void interpret_piece(Piece *piece, const Settings *settings, Source *source, Document *document)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_strndup(piece->path, name_length_unrotated(piece->path));
    g_auto(Input) input = {.path = path,
                           .zone = settings->timezone,
                           .formats = settings->formats,
                           .cut_short = piece->message != NULL};
    if (piece->message)
        document_warn(document, "%s", piece->message);

    g_autofree char *copy = NULL;
    take_text(&input, piece, &copy, &error);
    const Reader *reader = input.text ? reader_find(&input) : NULL;
    gboolean understood = reader && reader->read(&input, document, &error);
    document->secrets = input.text ? spot_secrets(&input, document) : NULL;
    if (understood && is_fetched_artifact(path) && !confine_to_own_run(document)) {
        source->status = SOURCE_SKIPPED;
        source->message = "an artifact may give only its own run's results, logs and figures";
        return;
    }
    if (understood) {
        if (input.cut_short) {
            document_warn(document, "cut short; what came before was kept");
            distrust(document);
        }
        source->format = reader->format;
        source->status = document->warning ? SOURCE_PARTIAL : SOURCE_OK;
        source->message = document->warning;
        return;
    }
    source->format = reader && error ? reader->format : NULL;
    const char *cause =
        error || !input.text ? NULL : explain_unused(&input, reader != NULL, document, &error);
    source->status = error || piece->message ? SOURCE_ERROR : SOURCE_SKIPPED;
    source->message = document_text(document,
                                    piece->message ? piece->message
                                    : error        ? error->message
                                                   : cause,
                                    -1);
}
