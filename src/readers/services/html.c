#include "readers/services/html.h"

#include <libxml/HTMLparser.h>

#include "base/text.h"
#include "readers/services/service.h"

typedef struct {
    GString *text;
    HtmlVisitor visit;
    void *state;
    guint preformatted; /* the depth within <pre> */
} Flattening;

gboolean html_is(const xmlNode *element, const char *name)
{
    return element->type == XML_ELEMENT_NODE && g_str_equal(element->name, name);
}

const char *html_attribute(const xmlNode *element, const char *name)
{
    const xmlAttr *attribute = element ? xmlHasProp(element, (const xmlChar *)name) : NULL;
    gboolean has_value = attribute && attribute->children && attribute->children->content;
    return has_value ? (const char *)attribute->children->content : "";
}

static gboolean holds(const char *value, const char *part)
{
    return *value && strstr(value, part);
}

const xmlNode *html_find(const xmlNode *root, const char *attribute, const char *part)
{
    for (const xmlNode *child = root ? root->children : NULL; child; child = child->next) {
        const xmlNode *found = holds(html_attribute(child, attribute), part)
                                   ? child
                                   : html_find(child, attribute, part);
        if (found)
            return found;
    }
    return NULL;
}

static void append_text(Flattening *flattening, const char *text)
{
    GString *out = flattening->text;
    for (; *text; text++) {
        gboolean is_fixed_space = text_after(text, "\u00a0") != NULL;
        text += is_fixed_space;
        if (!is_fixed_space && (flattening->preformatted || !g_ascii_isspace(*text)))
            g_string_append_c(out, *text);
        else if (out->len && !g_ascii_isspace(out->str[out->len - 1]))
            g_string_append_c(out, ' ');
    }
}

static void end_line(GString *text)
{
    if (text->len && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static void flatten(Flattening *flattening, const xmlNode *node);

static void flatten_element(Flattening *flattening, const xmlNode *element)
{
    const char *name = (const char *)element->name;
    if (FIND("^(?:script|style|template|svg|title|dialog|tool-tip)$", name, NULL) ||
        xmlHasProp(element, (const xmlChar *)"hidden") ||
        (flattening->visit && flattening->visit(element, flattening->state)))
        return;
    gboolean is_inline =
        FIND("^(?:a|b|i|em|strong|span|code|tt|img|small|sub|sup|g-emoji|(?:relative-)?time)$",
             name, NULL) &&
        !strstr(html_attribute(element, "class"), "d-block");
    if (!is_inline)
        end_line(flattening->text);
    flattening->preformatted += html_is(element, "pre");
    if (*html_attribute(element, "datetime"))
        append_text(flattening, html_attribute(element, "datetime"));
    else
        for (const xmlNode *child = element->children; child; child = child->next)
            flatten(flattening, child);
    flattening->preformatted -= html_is(element, "pre");
    if (!is_inline)
        end_line(flattening->text);
}

static void flatten(Flattening *flattening, const xmlNode *node)
{
    if (node && node->type == XML_TEXT_NODE && node->content)
        append_text(flattening, (const char *)node->content);
    else if (node && node->type == XML_ELEMENT_NODE)
        flatten_element(flattening, node);
}

char *html_text(const xmlNode *element)
{
    Flattening flattening = {g_string_new(NULL)};
    flatten(&flattening, element);
    return g_strstrip(g_string_free(flattening.text, FALSE));
}

char *html_to_text(const char *html, gsize length, HtmlVisitor visit, void *state)
{
    Flattening flattening = {g_string_new(NULL), visit, state};
    xmlDoc *tree = htmlReadMemory(html, (int)MIN(length, G_MAXINT), NULL, "UTF-8",
                                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                      HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
    for (const xmlNode *node = tree ? tree->children : NULL; node; node = node->next)
        flatten(&flattening, node);
    xmlFreeDoc(tree);
    return g_string_free(flattening.text, FALSE);
}
