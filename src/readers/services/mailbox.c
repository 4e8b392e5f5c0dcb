/* Mail as it is stored: one message (.eml), or an mbox of many. */
#include <gmime/gmime.h>

#include "readers/services/chapel_mail.h"
#include "readers/services/html.h"
#include "readers/services/log.h"

enum { HEADER_BYTES = 32 * 1024 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeStream, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeParser, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMessage, g_object_unref)

static void read_message(Input *input, Document *document, GMimeMessage *message);

static void start_gmime(void)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        g_mime_init();
        g_once_init_leave(&started, 1);
    }
}

static void read_text_part(Input *input, Document *document, const char *subject, GMimeObject *part)
{
    g_autofree char *text = g_mime_text_part_get_text(GMIME_TEXT_PART(part));
    if (text && g_mime_content_type_is_type(g_mime_object_get_content_type(part), "text", "html")) {
        g_autofree char *html = text;
        text = html_to_text(html, strlen(html), NULL, NULL);
    }
    if (text)
        chapel_mail_read(input, document, subject, text, strlen(text));
}

static void read_part(Input *input, Document *document, const char *subject, GMimeObject *part)
{
    if (GMIME_IS_TEXT_PART(part)) {
        read_text_part(input, document, subject, part);
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        read_message(input, document, g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)));
    } else if (GMIME_IS_MULTIPART(part)) {
        /* Alternatives say the same, so the first that holds a summary is enough. */
        gboolean alternatives = g_mime_content_type_is_type(g_mime_object_get_content_type(part),
                                                            "multipart", "alternative");
        guint before = document->records->len;
        for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(part)); i++)
            if (!alternatives || document->records->len == before)
                read_part(input, document, subject,
                          g_mime_multipart_get_part(GMIME_MULTIPART(part), i));
    }
}

static void read_message(Input *input, Document *document, GMimeMessage *message)
{
    if (message)
        read_part(input, document, g_mime_message_get_subject(message),
                  g_mime_message_get_mime_part(message));
}

static gboolean is_mbox(const Input *input)
{
    return g_str_has_prefix(input->text, "From ");
}

static gboolean recognises(Input *input)
{
    g_autofree char *start = g_strndup(input->text, 80);
    return (is_mbox(input) || FIND("\\A[A-Za-z][\\w-]*:\\s", start, NULL)) &&
           log_has_line(input, "From:", HEADER_BYTES) &&
           (log_has_line(input, "Subject:", HEADER_BYTES) ||
            log_has_line(input, "Date:", HEADER_BYTES));
}

static gboolean read_mailbox(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    start_gmime();
    /* The stream borrows the text, which may be a year of mail. */
    GByteArray bytes = {(guint8 *)input->text, (guint)MIN(input->length, G_MAXUINT)};
    g_autoptr(GMimeStream) stream = g_mime_stream_mem_new_with_byte_array(&bytes);
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);
    g_autoptr(GMimeParser) parser = g_mime_parser_new_with_stream(stream);
    g_mime_parser_set_format(parser, is_mbox(input) ? GMIME_FORMAT_MBOX : GMIME_FORMAT_MESSAGE);
    do {
        g_autoptr(GMimeMessage) message = g_mime_parser_construct_message(parser, NULL);
        if (!message)
            break;
        read_message(input, document, message);
    } while (is_mbox(input) && !g_mime_parser_eos(parser));

    /* A mail that was pasted with its headers may lack the blank line after them. */
    if (document->records->len == 0)
        chapel_mail_read(input, document, NULL, input->text, input->length);
    return document->records->len > 0;
}

const Reader mailbox_reader = {"mail", recognises, read_mailbox};
