/* A reader turns the text of one file into a Document. It knows no SQL, no HTML and no other file,
 * and runs on any thread. */
#pragma once

#include "base/long_text.h"
#include "readers/node.h"

typedef struct {
    const char *path; /* its place, with '/' between folders and archives and no ".gz" */
    /* Without a BOM and converted from UTF-16, but not checked to be valid UTF-8. A NUL follows the
     * end, and others may precede it. The reader that is chosen may overwrite it. */
    char *text;
    gsize length;
    GTimeZone *zone;               /* of times that name none */
    const struct Formats *formats; /* the project's own; may be NULL */
    gboolean cut_short;            /* its container says that the end is missing */

    /* Of a very long text, `text` is only the start, and this has all of it. It is owned. */
    LongText *whole;

    /* For input_xml_root and input_json. */
    char xml_root[32];
    gboolean xml_sniffed, json_parsed;
    gboolean is_json, is_json_list;
    struct Outline *outline;
    const Node *first_object;
    gsize json_end;                           /* where what follows that object begins */
    const struct ReportFormat *report_format; /* the description that reader_find chose, if any */
} Input;

typedef struct {
    const char *format; /* as the sources view shows it */
    /* Decides by content, and quickly: every file is offered to each reader in turn. */
    gboolean (*recognises)(Input *input);
    /* A damaged file gives what was readable, document_warn, and TRUE. FALSE with an error means
     * that nothing could be read; FALSE without one, that the file holds nothing of use. */
    gboolean (*read)(Input *input, Document *document, GError **error);

    /* It looks beyond the start of `text` only with Lines and the functions below, so it can read a
     * text of any length. */
    gboolean reads_by_lines;
} Reader;

/* The first reader in the table that recognises the input, or NULL. */
const Reader *reader_find(Input *input);

/* The reader of a source's format, or NULL. */
const Reader *reader_named(const char *format);

void input_clear(Input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

/* Frees XML or JSON of what a terminal added: colours, and lines that were printed before it. */
void input_unwrap(Input *input);

/* The '<' of the root element; NULL if the text is not XML. */
const char *xml_skip_prolog(const char *text);

/* The local name of the root element; "" if the text is not XML. */
const char *input_xml_root(Input *input);

/* Whether the text starts with a JSON object, a list of them or an empty list. The first object is
 * parsed, once. If it is cut short, it has the members that are whole, and `cut_short` is set. */
gboolean input_is_json(Input *input);

/* That object, or NULL. In JSON lines it is the first line. */
const Node *input_first_object(Input *input);

/* The same, but NULL for an item of a list. */
const Node *input_json(Input *input);

/* Whether the first `within` bytes hold `text`. */
gboolean input_starts_near(const Input *input, const char *text, gsize within);

/* These see the whole text, however long it is. */

gsize input_whole_length(const Input *input);
gboolean input_holds(const Input *input, const char *text);

/* Moves the window to lines that hold the byte at `offset`. FALSE if the text ends before that. */
gboolean input_show(const Input *input, gsize offset, TextWindow *window);

static inline gboolean input_show_next(const Input *input, TextWindow *window)
{
    return input_show(input, text_window_end(window), window);
}

/* Appends the text from offset `start` to `end`. */
void input_copy(const Input *input, gsize start, gsize end, GString *out);

/* Lets `edit` shorten whole lines in place. It returns their new length. */
void input_edit(Input *input, gsize (*edit)(char *lines, gsize length));
