/* Markdown: a known issue if it lies under a `notes` folder, else the summary of a job. */
#include "base/text.h"
#include "readers/services/service.h"

/* GitHub's own limit for a step's summary. */
enum { LONGEST_MARKDOWN = 1024 * 1024 };

static const char *copy_markdown(const Input *input, Document *document)
{
    if (input->length > LONGEST_MARKDOWN)
        document_warn(document, "only its first %d bytes are kept", LONGEST_MARKDOWN);
    g_autoptr(GString) text = g_string_new_len(
        input->text, (gssize)text_fit_words(input->text, input->length, LONGEST_MARKDOWN));
    gsize length = text_strip_controls(text->str, text->len);
    return text->str[strspn(text->str, " \t\n")]
               ? document_text(document, text->str, (gssize)length)
               : NULL;
}

static gboolean recognises_summary(Input *input)
{
    return FIND("(?i)\\.(?:md|markdown)$", input->path, NULL);
}

static gboolean read_summary(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    const char *text = copy_markdown(input, document);
    if (text)
        document_add_record(document, RECORD_ATTACHMENT, AUTHORITY_LOG)->job.summary = text;
    return text != NULL;
}

const Reader summary_reader = {"markdown", recognises_summary, read_summary};

static gboolean recognises_note(Input *input)
{
    return recognises_summary(input) && FIND("(?:^|/)notes/", input->path, NULL);
}

static gboolean read_note(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    document->note = copy_markdown(input, document);
    return document->note != NULL;
}

const Reader note_reader = {"note", recognises_note, read_note};
