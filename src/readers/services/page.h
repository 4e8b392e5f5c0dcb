/* A page of github.com, pasted as text or saved as HTML, as lines for one grammar to read. */
#pragma once

#include "readers/services/html.h"
#include "readers/services/service.h"

/* How the facts of a run begin. */
#define PAGE_TRIGGER "(?:Triggered via|Manually triggered|Re-run triggered)"

typedef struct {
    const Input *input;
    Document *document;
    gboolean is_html;
    GPtrArray *lines; /* trimmed, without blank lines and the labels of the site's controls */

    /* From the heading "TITLE #NUMBER" and what stands above it. */
    guint heading; /* its line; 0 where there is none */
    const char *title;
    gint64 number;
    const char *above; /* the line before it, unless that is the site's navigation */
    const char *project;
    gboolean is_private;
} SavedPage;

/* `visit` sees the elements of an HTML page, and may be NULL. */
void page_init(SavedPage *page, Input *input, Document *document, HtmlVisitor visit, void *state);
void page_clear(SavedPage *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedPage, page_clear)

/* "" past the end. */
const char *page_line(const SavedPage *page, guint index);

/* The first line from `from` on that matches, or the number of lines. */
#define PAGE_FIND(page, from, source) \
    ({ \
        static Pattern *of_line; \
        page_find(page, from, pattern_once(&of_line, source)); \
    })
guint page_find(const SavedPage *page, guint from, const Pattern *pattern);

/* Up to `count` lines as one text. */
char *page_join(const SavedPage *page, guint from, guint count, const char *separator);

/* Seconds, if the line is a duration such as "1m 47s" and nothing else. */
double page_duration(const char *line);

/* The first date in `text`. Those relative to the day of the copy are unknown. */
double page_date(const SavedPage *page, const char *text, Span *where);

/* Whether the input is HTML of a size that a page can have. */
gboolean page_is_html(Input *input);

/* Whether a pasted page has a line that starts with `text`, or a saved one holds it anywhere. */
gboolean page_holds(Input *input, const char *text);
