#include "readers/xml.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include "base/dates.h"
#include "base/numbers.h"
#include "base/span.h"
#include "readers/message.h"
#include "readers/xml_scrub.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

/* As SAX2 lays one out. */
typedef struct {
    const char *name, *prefix, *uri, *value, *end;
} Attribute;

struct Xml {
    Document *document;
    GTimeZone *zone;
    const XmlEvents *events;
    void *state;
    gboolean has_stray_ampersands;

    xmlParserCtxt *parser;
    const char *start, *root, *unread, *end;
    gsize parsed; /* up to the end of the root, or the damage */
    gboolean too_deep;
    int damaged_line;

    const char *open[XML_DEPTH_LIMIT];
    guint depth;
    const Attribute *attributes;
    int attribute_count;
    guint32 initials; /* a bit for each attribute's first letter, since most that are sought are
                         absent */
    GString *value;

    GString *text;
    guint gathered_depth; /* 0 unless text is being gathered */
    gboolean gathers_all;
};

static guint32 initial_of(const char *name)
{
    return 1U << ((guchar)name[0] % 32);
}

/* How many bytes of the root's text the parser has passed. libxml2 2.14 has a new way to ask. */
static gsize parser_position(const Xml *xml)
{
#if LIBXML_VERSION >= 21400
    unsigned long position = 0;
    xmlCtxtGetInputPosition(xml->parser, 0, NULL, NULL, NULL, &position);
    return position;
#else
    const xmlParserInput *input = xml->parser->input;
    return input->consumed + (gsize)(input->cur - input->base);
#endif
}

static void on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int attribute_count,
                     G_GNUC_UNUSED int defaulted_count, const xmlChar **attributes)
{
    Xml *xml = data;
    if (xml->depth == XML_DEPTH_LIMIT) {
        xml->too_deep = TRUE;
        xmlStopParser(xml->parser);
        return;
    }
    /* libxml2 announces an element before it has seen the end of its tag. */
    char next = xml->root[parser_position(xml)];
    if (next != '>' && next != '/')
        return;
    xml->open[xml->depth++] = (const char *)name;
    xml->attributes = (const Attribute *)attributes;
    xml->attribute_count = attribute_count;
    xml->initials = 0;
    for (int i = 0; i < attribute_count; i++)
        xml->initials |= initial_of(xml->attributes[i].name);
    xml->events->start(xml, (const char *)name, xml->state);
    xml->attribute_count = 0;
}

static void on_end(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                   G_GNUC_UNUSED const xmlChar *uri)
{
    Xml *xml = data;
    xml->events->end(xml, (const char *)name, xml->state);
    if (xml->gathered_depth == xml->depth)
        xml->gathered_depth = 0;
    if (--xml->depth == 0) {
        xml->parsed = parser_position(xml);
        xmlStopParser(xml->parser);
    }
}

static const char *restore_ampersands(const Xml *xml, GString *text)
{
    if (xml->has_stray_ampersands)
        g_strdelimit(text->str, (const char[]){XML_STRAY_AMPERSAND, '\0'}, '&');
    return text->len ? text->str : NULL;
}

static void on_text(void *data, const xmlChar *text, int length)
{
    Xml *xml = data;
    if (xml->events->text) {
        g_string_append_len(g_string_truncate(xml->text, 0), (const char *)text, length);
        restore_ampersands(xml, xml->text);
        xml->events->text(xml, xml->text->str, xml->text->len, xml->state);
    }
    if (!xml->gathered_depth)
        return;
    if (xml->gathers_all)
        g_string_append_len(xml->text, (const char *)text, length);
    else
        message_append(xml->text, (const char *)text, (gsize)length);
}

/* libxml2 2.12 made the error const. */
#if LIBXML_VERSION >= 21200
static void on_error(void *data, const xmlError *error)
#else
static void on_error(void *data, xmlError *error)
#endif
{
    Xml *xml = data;
    if (error->level != XML_ERR_FATAL || xml->damaged_line)
        return;
    xml->damaged_line = MAX(error->line, 1);
    xml->parsed = MAX(parser_position(xml), 1);
    /* libxml2 would read on to the end, and it is not safe to stop it from here. */
    xml->unread = xml->end;
}

static int on_read(void *data, char *buffer, int size)
{
    Xml *xml = data;
    gsize length = MIN((gsize)size, (gsize)(xml->end - xml->unread));
    memcpy(buffer, xml->unread, length);
    xml->unread += length;
    return (int)length;
}

/* Parses the element at `root`, and returns where it ends or is damaged. */
static const char *parse_root(Xml *xml, const char *root)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .serror = on_error};
    xml->root = xml->unread = root;
    xml->parsed = (gsize)(xml->end - root);
    xml->depth = xml->gathered_depth = 0;
    xml->damaged_line = 0;
    g_autoptr(xmlParserCtxt) parser =
        xmlCreateIOParserCtxt(&handler, xml, on_read, NULL, xml, XML_CHAR_ENCODING_NONE);
    xml->parser = parser;
    /* With no document type, NOENT only decodes "&amp;" in attributes. */
    xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOENT);
    xmlParseDocument(parser);
    return MIN(root + xml->parsed, xml->end);
}

static int count_lines(const char *at, const char *end)
{
    int count = 0;
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

static void warn_of_damage(const Xml *xml, const char *text, const char *root, const char *stop)
{
    if (xml->too_deep)
        document_warn(xml->document,
                      "elements nest deeper than the limit of %d; the rest is left out",
                      XML_DEPTH_LIMIT);
    else if (!strchr(stop, '>'))
        document_warn(xml->document, "the XML is cut short");
    else
        document_warn(xml->document, "the XML is damaged in line %d, so tests may be missing",
                      count_lines(text, root) + xml->damaged_line);
}

/* Valid UTF-8 from text that is not, by way of the encoding that it declares. */
static char *convert_to_utf8(const char *text, gsize length)
{
    g_auto(GStrv) parts = NULL;
    if (text_after(text, "<?xml")) {
        g_autofree char *declaration = g_strndup(text, strcspn(text, ">"));
        const char *encoding = strstr(declaration, "encoding");
        parts = encoding ? g_strsplit_set(encoding, "\"'", 3) : NULL;
    }
    char *converted = NULL;
    /* A declaration that can be read as ASCII is not in UTF-16, whatever it says. */
    if (parts && parts[1] && g_ascii_strncasecmp(parts[1], "UTF", 3) != 0)
        converted = g_convert(text, (gssize)length, "UTF-8", parts[1], NULL, NULL, NULL);
    return converted ? converted : g_utf8_make_valid(text, (gssize)length);
}

/* The root of a further document, past whatever a runner printed between the two. */
static const char *find_next_root(const char *at, const char *first_root)
{
    g_autofree char *opening = g_strndup(first_root, strcspn(first_root, " \t\r\n/>"));
    /* So that <testsuite> may follow <testsuites>. */
    if (g_str_has_suffix(opening, "s"))
        opening[strlen(opening) - 1] = '\0';
    return strstr(at, opening);
}

static gboolean parse_documents(Xml *xml, const char *text)
{
    const XmlEvents *events = xml->events;
    const char *first_root = xml_skip_prolog(text);
    first_root = first_root ? first_root : xml->end;
    gboolean whole = TRUE;
    for (const char *root = first_root; root;) {
        const char *stop = parse_root(xml, root);
        if (xml->damaged_line || xml->too_deep) {
            if (whole)
                warn_of_damage(xml, text, root, stop);
            if (!events->abandon || xml->too_deep)
                return FALSE;
            const char *tag = text_find_last(root, '<', (gsize)(stop - root));
            events->abandon(xml->state, tag ? tag : "");
            whole = FALSE;
        }
        root = whole ? find_next_root(stop, first_root) : strstr(stop, events->resume_at);
    }
    return whole;
}

gboolean xml_walk(Input *input, Document *document, const XmlEvents *events, void *state)
{
    Scrubbed scrubbed = xml_scrub(input->text, input->length);
    input->length = scrubbed.length;
    g_autofree char *converted = NULL;
    if (scrubbed.has_invalid_utf8)
        converted = convert_to_utf8(input->text, input->length);
    const char *text = converted ? converted : input->text;

    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) gathered = g_string_new(NULL);
    Xml xml = {.document = document,
               .zone = input->zone,
               .events = events,
               .state = state,
               .has_stray_ampersands = scrubbed.has_stray_ampersands,
               .start = text,
               .end = text + (converted ? strlen(converted) : input->length),
               .value = value,
               .text = gathered};
    return parse_documents(&xml, text);
}

gsize xml_position(const Xml *xml)
{
    return (gsize)(xml->root - xml->start) + parser_position(xml);
}

guint xml_depth(const Xml *xml)
{
    return xml->depth;
}

gboolean xml_parent_is(const Xml *xml, const char *name)
{
    return xml->depth > 1 && strcmp(xml->open[xml->depth - 2], name) == 0;
}

static inline Span find_value(const Xml *xml, const char *name)
{
    int count = xml->initials & initial_of(name) ? xml->attribute_count : 0;
    for (int i = 0; i < count; i++) {
        const Attribute *attribute = &xml->attributes[i];
        if (attribute->name[0] == name[0] && strcmp(attribute->name, name) == 0)
            return (Span){attribute->value, (gsize)(attribute->end - attribute->value)};
    }
    return (Span){"", 0};
}

const char *xml_attribute(Xml *xml, const char *name)
{
    Span value = find_value(xml, name);
    if (!value.length)
        return NULL;
    g_string_append_len(g_string_truncate(xml->value, 0), value.text, (gssize)value.length);
    return restore_ampersands(xml, xml->value);
}

const char *xml_copy_unless(Xml *xml, const char *name, const char *previous)
{
    Span value = find_value(xml, name);
    if (!value.length)
        return NULL;
    if (xml->has_stray_ampersands)
        value.text = xml_attribute(xml, name);
    if (previous && strncmp(previous, value.text, value.length) == 0 && !previous[value.length])
        return previous;
    return document_text(xml->document, value.text, (gssize)value.length);
}

const char *xml_copy(Xml *xml, const char *name)
{
    return xml_copy_unless(xml, name, NULL);
}

gboolean xml_has(const Xml *xml, const char *name)
{
    for (int i = 0; i < xml->attribute_count; i++)
        if (xml->attributes[i].name[0] == name[0] && strcmp(xml->attributes[i].name, name) == 0)
            return TRUE;
    return FALSE;
}

guint xml_attribute_count(const Xml *xml)
{
    return (guint)xml->attribute_count;
}

const char *xml_attribute_name(const Xml *xml, guint index)
{
    return xml->attributes[index].name;
}

gboolean xml_is(const Xml *xml, const char *name, const char *value)
{
    Span found = find_value(xml, name);
    return found.length && found.length == strlen(value) &&
           g_ascii_strncasecmp(found.text, value, found.length) == 0;
}

double xml_number(const Xml *xml, const char *name)
{
    Span value = find_value(xml, name);
    return value.length ? number_parse(value.text, value.length) : NAN;
}

double xml_duration(const Xml *xml, const char *name)
{
    Span value = find_value(xml, name);
    return value.length ? duration_parse(value.text, value.length) : NAN;
}

double xml_date(const Xml *xml, const char *name)
{
    Span value = find_value(xml, name);
    return value.length ? date_parse(value.text, value.length, xml->zone) : NAN;
}

double xml_date_and_time(const Xml *xml, const char *date_name, const char *time_name)
{
    Span date = find_value(xml, date_name);
    Span time = find_value(xml, time_name);
    g_autofree char *text =
        g_strdup_printf("%.*s %.*s", (int)date.length, date.text, (int)time.length, time.text);
    return date_parse(text, strlen(text), xml->zone);
}

static void gather(Xml *xml, gboolean all)
{
    if (xml->gathered_depth)
        return;
    xml->gathered_depth = xml->depth;
    xml->gathers_all = all;
    g_string_truncate(xml->text, 0);
}

void xml_gather(Xml *xml)
{
    gather(xml, FALSE);
}

void xml_gather_all(Xml *xml)
{
    gather(xml, TRUE);
}

const char *xml_text(Xml *xml)
{
    if (xml->gathered_depth != xml->depth || !restore_ampersands(xml, xml->text))
        return NULL;
    const char *text = g_strchomp(xml->text->str);
    text += strspn(text, " \t\r\n");
    return *text ? text : NULL;
}
