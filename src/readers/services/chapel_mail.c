#include "readers/services/chapel_mail.h"

#include "base/dates.h"
#include "base/text.h"
#include "model/findings.h"
#include "readers/consoles/chapel_line.h"
#include "readers/services/log.h"
#include "readers/services/page.h"

#define SUMMARY_HEADING "=== Summary ==="

enum { HEADER_BYTES = 16 * 1024 };

typedef enum {
    PART_NONE,
    PART_SUMMARY,
    PART_CURRENT,
    PART_UNRESOLVED,
    PART_RESOLVED,
    PART_ENVIRONMENT
} Part;

typedef struct {
    const Input *input;
    Document *document;
    const char *subject; /* of the next summary */
    Record *record;
    Part part;
    ResultSet *set; /* once the counts are known */
    TestCounts counts;
    gint64 futures_unnamed;
    gboolean url_next;
    gboolean failed;       /* outside any test */
    gboolean built_only;   /* no tests were asked for */
    gboolean summary_ends; /* its closing line is there */
    gboolean in_sections;  /* the first heading is there, but not yet the last */
} Mail;

static const char *configuration_of_subject(Document *document, const char *subject)
{
    Match match;
    return FIND("\\b(?:Cron|Debug|Dbug) +([^<\\s].*?)(?: +Failure)? *$", subject, &match)
               ? span_copy(document, match.groups[1])
               : NULL;
}

static void begin_mail(Mail *mail)
{
    Record *record = document_add_record(mail->document, RECORD_MAIL, AUTHORITY_PAGE);
    record->job.name = configuration_of_subject(mail->document, mail->subject);
    *mail = (Mail){mail->input, mail->document, .record = record, .part = PART_SUMMARY};
}

static void add_failure(Mail *mail, const char *text)
{
    if (!mail->failed)
        record_add_excerpt(mail->record, (Excerpt){document_text(mail->document, text, -1)});
    mail->failed = TRUE;
    service_add_annotation(mail->document, mail->record, (Annotation){LEVEL_ERROR, text});
}

static void read_revision(Mail *mail, const char *revision)
{
    RunFacts *run = &mail->record->run;
    Match match;
    if (FIND("^(https?://[^/]+/(.+))/commit/([0-9a-f]+)", revision, &match)) {
        run->project_url = span_copy(mail->document, match.groups[1]);
        run->project = span_copy(mail->document, match.groups[2]);
        run->commit = span_copy(mail->document, match.groups[3]);
    } else if (FIND("^r?[0-9a-f]+M?$", revision, NULL)) {
        run->commit = document_text(mail->document, revision, -1);
    }
}

static void read_field(Mail *mail, const char *text, const char *value)
{
    JobFacts *job = &mail->record->job;
    Match match;
    if (text_after(text, "Hostname:"))
        job->runner = document_text(mail->document, value, -1);
    else if (text_after(text, "Revision:"))
        read_revision(mail, value);
    else if (text_after(text, "Logfile:") &&
             FIND("(?:^|/)(?:day\\d-\\w{3}|debug)-([^/]+)\\.log$", value, &match))
        job->name = span_copy(mail->document, match.groups[1]);
    else if (text_after(text, "Started:"))
        job->started_at = date_parse(value, strlen(value), mail->input->zone);
    else if (text_after(text, "Ended:"))
        job->duration =
            service_elapsed(job->started_at, date_parse(value, strlen(value), mail->input->zone));
}

static void read_summary_line(Mail *mail, const char *text)
{
    Match match;
    if (mail->url_next && text_is_web_url(text)) {
        mail->record->job.url = document_text(mail->document, text, -1);
    } else if (FIND("^(?:Hostname|Revision|Logfile|Started|Ended):\\s*(.*)", text, &match)) {
        read_field(mail, text, match.groups[1].text);
    } else if (FIND(" run:\\s+(\\d{1,9})\\s+Successes.*?\\b(\\d{1,9})\\s+Failures", text, &match)) {
        mail->counts = (TestCounts){span_integer(match.groups[1]), span_integer(match.groups[2])};
        mail->set = mail->set ? mail->set : record_add_result_set(mail->record, "chapel");
    } else if (FIND("^\\d+\\s+Tests.*?\\b(\\d{1,9})\\s+Futures", text, &match)) {
        mail->futures_unnamed = span_integer(match.groups[1]);
    } else if (FIND("^ERROR |^\\w+ run:\\s+failed(?: new failures)?$", text, NULL)) {
        add_failure(mail, text);
    } else if (text_after(text, "Built compiler ")) {
        mail->built_only = TRUE;
    }
    mail->url_next = text_after(text, "View this job at") != NULL;
}

static void add_notice(Mail *mail, const char *message, const char *test)
{
    service_add_annotation(mail->document, mail->record, (Annotation){LEVEL_NOTICE, message, test});
}

static void read_resolved_line(Mail *mail, const char *text)
{
    ChapelLine line;
    if (mail->set && chapel_line_parse(mail->document, text, &line) && line.kind == CHAPEL_ORDINARY)
        add_notice(mail, NOTICE_RESOLVED, line.result.name);
}

/* Where the harness failed there are no counts, and the sections are another night's. */
static void read_section_line(Mail *mail, const char *text)
{
    ChapelLine line;
    if (text_after(text, "Error when running ")) {
        add_failure(mail, text);
    } else if (mail->set && text_after(text, "[Warning")) {
        service_add_annotation(mail->document, mail->record, (Annotation){LEVEL_WARNING, text});
    } else if (mail->set && chapel_line_parse(mail->document, text, &line)) {
        if (mail->part == PART_UNRESOLVED && line.kind == CHAPEL_ORDINARY)
            add_notice(mail, NOTICE_UNRESOLVED, line.result.name);
        g_array_append_val(mail->set->results, line.result);
        mail->futures_unnamed -= line.kind == CHAPEL_FUTURE;
    }
}

/* A star marks a value from the process's environment, and a plus one from a chplconfig file. */
static void read_environment_line(Mail *mail, const char *text)
{
    Match match;
    if (!FIND("^([A-Z][A-Z0-9_]+):\\s*(.*?)(?:(?:^|\\s+|(?<=\\s))([*+]))?$", text, &match))
        return;
    EnvironmentEntry *entry = service_add_environment(mail->document, mail->record,
                                                      span_copy(mail->document, match.groups[1]),
                                                      span_copy(mail->document, match.groups[2]));
    if (entry)
        entry->overridden = match.groups[3].text != NULL;
}

static void finish_mail(Mail *mail)
{
    if (!mail->record)
        return;
    gboolean whole = mail->summary_ends && !mail->in_sections;
    TestCounts named = mail->set ? result_set_counts(mail->set) : (TestCounts){0};
    if (mail->set) {
        mail->set->unnamed =
            (TestCounts){MAX(mail->counts.passed - named.passed, 0),
                         MAX(mail->counts.failed - named.failed, 0), MAX(mail->futures_unnamed, 0)};
        mail->set->incomplete = !whole || named.failed < mail->counts.failed;
    }
    if (!whole)
        document_warn(mail->document, "a nightly mail is cut short");
    if (mail->failed || mail->counts.failed > 0 || named.failed > 0)
        mail->record->job.status = STATUS_FAILURE;
    else if (whole && (mail->set || mail->built_only) && !mail->input->cut_short)
        mail->record->job.status = STATUS_SUCCESS;
}

static void read_heading(Mail *mail, const char *title)
{
    mail->part = text_after(title, "Resolved")     ? PART_RESOLVED
                 : text_after(title, "Unresolved") ? PART_UNRESOLVED
                                                   : PART_CURRENT;
    if (text_after(title, "New Errors"))
        mail->in_sections = TRUE;
    else if (text_after(title, "New Failing Future") || text_after(title, "Unresolved Future"))
        mail->in_sections = FALSE;
}

static void read_line(Mail *mail, const char *text)
{
    const char *rest = NULL;
    if (text_after(text, SUMMARY_HEADING)) {
        finish_mail(mail);
        begin_mail(mail);
    } else if ((rest = text_after(text, "Subject: "))) {
        mail->subject = document_text(mail->document, rest, -1);
    } else if (!mail->record) {
        if (!mail->subject && FIND("^(?:\\[.*\\] )?(?:Cron|Debug) \\S", text, NULL))
            mail->subject = document_text(mail->document, text, -1);
    } else if (text_after(text, "=== End Summary")) {
        mail->summary_ends = TRUE;
        mail->part = PART_NONE;
    } else if (text_after(text, "=== Chapel Environment")) {
        mail->in_sections = FALSE;
        mail->part = PART_ENVIRONMENT;
    } else if ((rest = text_after(text, "--- "))) {
        read_heading(mail, rest);
    } else if (mail->part == PART_SUMMARY) {
        read_summary_line(mail, text);
    } else if (mail->part == PART_CURRENT || mail->part == PART_UNRESOLVED) {
        read_section_line(mail, text);
    } else if (mail->part == PART_RESOLVED) {
        read_resolved_line(mail, text);
    } else if (mail->part == PART_ENVIRONMENT) {
        read_environment_line(mail, text);
    }
}

void chapel_mail_read(const Input *input, Document *document, const char *subject, const char *text,
                      gsize length)
{
    Mail mail = {input, document, subject};
    g_autoptr(GString) plain = g_string_new(NULL);
    g_auto(Lines) lines;
    lines_init(&lines, text, length);
    while (lines_next(&lines)) {
        g_string_replace(g_string_assign(plain, lines.text), "\u00a0", " ", 0);
        char *line = g_strstrip(plain->str);
        /* Web archives put the mail in a table, whose edge a copy keeps. */
        if (g_str_has_suffix(line, "|"))
            line[strlen(line) - 1] = '\0';
        if (*g_strchomp(line))
            read_line(&mail, line);
    }
    finish_mail(&mail);
}

static gboolean recognises(Input *input)
{
    if (page_is_html(input))
        return page_holds(input, SUMMARY_HEADING) && page_holds(input, "Hostname:");
    return log_has_line(input, SUMMARY_HEADING, HEADER_BYTES) &&
           log_has_line(input, "Hostname:", HEADER_BYTES) &&
           log_has_line(input, "Revision:", HEADER_BYTES);
}

static gboolean read_mail_text(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    g_autofree char *flat =
        page_is_html(input) ? html_to_text(input->text, input->length, NULL, NULL) : NULL;
    chapel_mail_read(input, document, NULL, flat ? flat : input->text,
                     flat ? strlen(flat) : input->length);
    return document->records->len > 0;
}

const Reader chapel_mail_reader = {"chapel-mail", recognises, read_mail_text};
