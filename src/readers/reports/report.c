#include "readers/reports/report.h"

#include "base/dates.h"
#include "base/text.h"
#include "readers/message.h"

enum { MOST_ATTACHMENTS = 8, LONGEST_PATH = 1000 };

static const ResultWord *find_row(const ResultWord *table, const char *word)
{
    while (table->word && !(word && g_ascii_strcasecmp(table->word, word) == 0))
        table++;
    return table;
}

ResultStatus outcome_find(const ResultWord *table, const char *word)
{
    return find_row(table, word)->status;
}

ResultStatus report_outcome(Report *report, const ResultWord *table, const char *word)
{
    const ResultWord *row = find_row(table, word);
    if (word && !row->word)
        document_warn(report->document, "the unknown outcome \"%.40s\" counts as a failure", word);
    return row->status;
}

void report_init(Report *report, Document *document, const char *format)
{
    Record *record = document_add_record(document, RECORD_REPORT, AUTHORITY_REPORT);
    *report = (Report){.document = document,
                       .record = record,
                       .job = &record->job,
                       .set = record_add_result_set(record, format),
                       .message = g_string_new(NULL),
                       .ended_at = NAN};
}

/* This waits for the end, since readers name results and fold their retries late. */
static void list_attachments(Report *report)
{
    for (guint i = 0; i < report->set->results->len; i++) {
        const Result *result = report_result(report, i);
        if (!result->attached || (!result_fails(result->status) && !result->retries))
            continue;
        for (const char *path = result->attached, *end; (end = strchr(path, '\n')); path = end + 1)
            record_add_attachment(report->record,
                                  (Attachment){result->suite, result->name,
                                               document_text(report->document, path, end - path)});
    }
}

void report_finish(Report *report, const Input *input, gboolean whole)
{
    list_attachments(report);
    JobFacts *job = report->job;
    if (isnan(job->duration) && report->ended_at > job->started_at)
        job->duration = report->ended_at - job->started_at;
    if (!whole || input->cut_short) {
        report->set->incomplete = TRUE;
        job->duration = NAN;
        document_warn(report->document, "the report is cut short");
    }
    g_string_free(g_steal_pointer(&report->message), TRUE);
}

const char *report_suite(Report *report, const char *text, gsize length)
{
    if (!length)
        return NULL;
    if (!report->suite || strncmp(report->suite, text, length) != 0 || report->suite[length])
        report->suite = document_text(report->document, text, (gssize)length);
    return report->suite;
}

/* Writers that cannot put ESC into their format spell it out. */
static void restore_escapes(GString *message)
{
    static const char *const spellings[] = {"[NON-XML-CHAR-0x1B][", "#x1B[", "␛["};
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(message, spellings[i], "\033[", 0);
}

void report_explain(Report *report, const char *text)
{
    GString *message = report->message;
    const char *last = message->str + MIN(report->last_paragraph, message->len);
    if (!text || !*text || strstr(last, text))
        return;
    /* A trace that opens with the message, perhaps after the exception's type, replaces it. */
    const char *repeated = *last ? strstr(text, last) : NULL;
    if (repeated && !memchr(text, '\n', (gsize)(repeated - text)))
        g_string_truncate(message, report->last_paragraph);
    else if (message->len)
        g_string_append_c(message, '\n');
    report->last_paragraph = message->len;
    message_append(message, text, strlen(text));
}

const char *report_take_message(Report *report)
{
    GString *message = report->message;
    if (!message->len)
        return NULL;
    restore_escapes(message);
    const char *text = document_text(report->document, g_strchomp(message->str), -1);
    report_drop_message(report);
    return text;
}

void report_drop_message(Report *report)
{
    g_string_truncate(report->message, 0);
    report->last_paragraph = 0;
}

void report_attach(Report *report, const char *path)
{
    if (!path || !*path || strlen(path) > LONGEST_PATH || strpbrk(path, "\r\n"))
        return;
    path += text_after(path, "file://") ? strlen("file://") : 0;
    if (strstr(path, "://") || text_after(path, "data:"))
        return;
    g_autofree char *line = g_strdelimit(g_strconcat(path, "\n", NULL), "\\", '/');
    const char *earlier = report->attached ? report->attached : "";
    guint count = 0;
    for (const char *at = earlier; *at; at = strchr(at, '\n') + 1)
        if (++count == MOST_ATTACHMENTS || text_after(at, line))
            return;
    report->attached = document_printf(report->document, "%s%s", earlier, line);
}

Result *report_add(Report *report, const char *suite, const char *name, ResultStatus status,
                   double duration)
{
    Result *result = result_set_add(report->set, suite, name ? name : "(unnamed)", status);
    result->duration = duration >= 0 ? duration : NAN;
    result->message = report_take_message(report);
    result->attached = g_steal_pointer(&report->attached);
    return result;
}

void report_locate(Report *report, Result *result, const char *file, double line)
{
    if (!file)
        return;
    file += text_after(file, "./") ? 2 : 0;
    if (g_strcmp0(report->file, file) != 0)
        report->file = document_text(report->document, file, -1);
    result->file = report->file;
    result->line = line >= 1 && line <= G_MAXINT32 ? (guint)line : 0;
}

static gboolean failed_since(const Report *report, guint first)
{
    for (guint i = report->set->results->len; i > first; i--)
        if (result_fails(report_result(report, i - 1)->status))
            return TRUE;
    return FALSE;
}

gboolean report_counts_itself(const Report *report, guint first, ResultStatus status)
{
    return report->set->results->len == first ||
           (result_fails(status) && !failed_since(report, first));
}

void report_fail_suite(Report *report, const char *suite, guint first)
{
    if (!failed_since(report, first))
        report_add(report, suite, OUTSIDE_ANY_TEST, RESULT_ERROR, NAN);
    report_drop_message(report);
}

void report_doubt(Report *report, const char *reason)
{
    report->set->incomplete = TRUE;
    document_warn(report->document, "%s", reason);
}

void report_expect_failure(Report *report)
{
    if (!failed_since(report, 0))
        report_doubt(report, "the report's summary has a failure that none of its tests has");
}

void report_expect_total(Report *report, double stated, guint listed)
{
    if (stated > listed)
        report_doubt(report,
                     document_printf(report->document,
                                     "the report's summary counts %.0f tests, but it lists only %u",
                                     stated, listed));
}

void report_span(Report *report, double start, double end)
{
    if (start >= FIRST_REAL_MOMENT)
        report->job->started_at = fmin(report->job->started_at, start);
    if (end >= FIRST_REAL_MOMENT)
        report->ended_at = fmax(report->ended_at, end);
}

void report_host(Report *report, const char *host)
{
    static const char *const placeholders[] = {"localhost", "tbd", "unknown", "(empty)", NULL};
    const char **known = &report->job->runner;
    if (!host || report->several_hosts || g_strcmp0(*known, host) == 0 ||
        g_strv_contains(placeholders, host))
        return;
    report->several_hosts = *known != NULL;
    *known = *known ? NULL : document_text(report->document, host, -1);
}
