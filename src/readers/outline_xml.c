#include "readers/message.h"
#include "readers/outline.h"
#include "readers/xml.h"

typedef struct {
    Outline *outline;
    Node *root;
    Node *node;    /* the innermost element that is wanted */
    guint depth;   /* of that element */
    GString *text; /* of that element, since its last child */
} Builder;

static void set_text(Outline *outline, Node *node, const char *text)
{
    node->length = (guint)strlen(text);
    node->kind = NODE_TEXT;
    node->text = outline_copy(outline, text, node->length);
}

/* An element's text is the first that lies directly in it. */
static void keep_text(Builder *builder)
{
    if (builder->text->len && !builder->node->text && *g_strstrip(builder->text->str))
        set_text(builder->outline, builder->node, builder->text->str);
    g_string_truncate(builder->text, 0);
}

static void add_attributes(Outline *outline, Node *element, Xml *xml)
{
    Node *member = NULL;
    for (guint i = 0; i < xml_attribute_count(xml); i++) {
        const char *name = outline_name(outline, xml_attribute_name(xml, i));
        const char *value = name ? xml_attribute(xml, name) : NULL;
        if (value)
            set_text(outline, outline_add(outline, element, name, &member), value);
    }
}

static void start_element(Xml *xml, const char *name, void *state)
{
    Builder *builder = state;
    if (xml_depth(xml) != builder->depth + 1)
        return;
    name = builder->node ? outline_name(builder->outline, name) : "";
    if (!name)
        return;
    if (builder->node)
        keep_text(builder);
    Node *member = NULL;
    builder->node = outline_add(builder->outline, builder->node, name, &member);
    builder->node->is_open = TRUE;
    if (builder->depth++ == 0)
        builder->root = builder->node;
    add_attributes(builder->outline, builder->node, xml);
}

static void add_text(Xml *xml, const char *text, gsize length, void *state)
{
    Builder *builder = state;
    if (xml_depth(xml) == builder->depth)
        message_append(builder->text, text, length);
}

static void end_element(Xml *xml, G_GNUC_UNUSED const char *name, void *state)
{
    Builder *builder = state;
    if (xml_depth(xml) != builder->depth)
        return;
    keep_text(builder);
    builder->node->is_open = FALSE;
    builder->node = builder->node->parent;
    if (--builder->depth == 0)
        outline_end_root(builder->outline, g_steal_pointer(&builder->root));
}

gboolean outline_read_xml(Outline *outline, Input *input, Document *document)
{
    static const XmlEvents events = {start_element, end_element, .text = add_text};
    g_autoptr(GString) text = g_string_new(NULL);
    Builder builder = {.outline = outline, .text = text};
    gboolean whole = xml_walk(input, document, &events, &builder);
    if (builder.root)
        outline_end_root(outline, builder.root);
    return whole;
}
