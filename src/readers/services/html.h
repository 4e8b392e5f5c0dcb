/* Turns a saved page into the text that copying it from a browser would give. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

/* Sees each element that is shown. Returns TRUE to keep the element's content out of the text. */
typedef gboolean (*HtmlVisitor)(const xmlNode *element, void *state);

/* Blocks become lines, and a <relative-time> its exact time. `visit` may be NULL. */
char *html_to_text(const char *html, gsize length, HtmlVisitor visit, void *state);

/* The same for one element, trimmed; "" for NULL. */
char *html_text(const xmlNode *element);

gboolean html_is(const xmlNode *element, const char *name);

/* Borrowed. "" if there is no such attribute, or no element. */
const char *html_attribute(const xmlNode *element, const char *name);

/* The first element below `root` whose attribute holds `part`, or NULL. */
const xmlNode *html_find(const xmlNode *root, const char *attribute, const char *part);
