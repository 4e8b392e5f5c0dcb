/* Walks XML as a stream of elements, forgiving what test runners get wrong: colour codes, control
 * characters, stray ampersands, bad UTF-8, and several documents in one file. Document types are
 * never read, so no entity is expanded and nothing is fetched. Names are without their prefix. */
#pragma once

#include "readers/reader.h"

enum { XML_DEPTH_LIMIT = 256 };

typedef struct Xml Xml;

/* An element that a cut or damage leaves open gets no `end`. */
typedef struct {
    void (*start)(Xml *xml, const char *name, void *state);
    void (*end)(Xml *xml, const char *name, void *state);
    /* Optional. After damage, `abandon` is called with the text from the last tag that was begun.
     * From then on each element that opens with `resume_at` is read as a document of its own. */
    void (*abandon)(void *state, const char *tag);
    const char *resume_at;
    /* Optional. All text, a piece at a time; it is not for use with xml_gather. */
    void (*text)(Xml *xml, const char *text, gsize length, void *state);
} XmlEvents;

/* Returns whether the text was whole; if not, the document has a warning that says why.
 * Overwrites the input's text. */
gboolean xml_walk(Input *input, Document *document, const XmlEvents *events, void *state);

/* How many bytes of the text lie behind the parser. */
gsize xml_position(const Xml *xml);

/* Of the current element; the root's is 1. */
guint xml_depth(const Xml *xml);
gboolean xml_parent_is(const Xml *xml, const char *name);

/* Attributes, during `start`. One that is missing or empty is NULL, NAN or FALSE. */
const char *xml_attribute(Xml *xml, const char *name); /* holds until the next call on `xml` */
const char *xml_copy(Xml *xml, const char *name);      /* lives as long as the document */
/* As xml_copy, but gives `previous` itself if that is the same text. */
const char *xml_copy_unless(Xml *xml, const char *name, const char *previous);
gboolean xml_has(const Xml *xml, const char *name); /* even if it is empty */
guint xml_attribute_count(const Xml *xml);
const char *xml_attribute_name(const Xml *xml, guint index);
gboolean xml_is(const Xml *xml, const char *name, const char *value); /* in any letter case */
double xml_number(const Xml *xml, const char *name);
double xml_duration(const Xml *xml, const char *name);
double xml_date(const Xml *xml, const char *name);
double xml_date_and_time(const Xml *xml, const char *date_name, const char *time_name);

/* During `start`, asks for the text of the element and its descendants. Of a long text, xml_gather
 * keeps as much as a message needs. Inside an element that is being gathered they do nothing. */
void xml_gather(Xml *xml);
void xml_gather_all(Xml *xml);

/* During `end`: the text, trimmed, if it was asked for and is not empty; else NULL. */
const char *xml_text(Xml *xml);
