#include "site/engine/markdown.h"

#include "base/text.h"

#include <cmark.h>

enum { DEEPEST_HEADING = 6 };

static cmark_node *text_node(const char *text)
{
    cmark_node *node = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(node, text);
    return node;
}

/* Frees `node`. Its children go to `heir`, if there is one. */
static void replace(cmark_node *node, cmark_node *heir)
{
    for (cmark_node *child; (child = cmark_node_first_child(node));)
        if (heir)
            cmark_node_append_child(heir, child);
        else
            cmark_node_insert_before(node, child);
    if (heir)
        cmark_node_insert_before(node, heir);
    cmark_node_free(node);
}

static void defuse_link(cmark_node *node)
{
    const char *url = cmark_node_get_url(node);
    gboolean nested = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_LINK;
    cmark_node *link = NULL;
    if (text_is_web_url(url) && !nested) {
        link = cmark_node_new(CMARK_NODE_LINK);
        cmark_node_set_url(link, url);
        if (!cmark_node_first_child(node))
            cmark_node_append_child(link, text_node(url));
    }
    replace(node, link);
}

/* Comments are dropped: pull request templates are full of them. */
static void defuse_html(cmark_node *node)
{
    const char *html = cmark_node_get_literal(node);
    const char *comment_end = g_str_has_prefix(html, "<!--") ? strstr(html, "-->") : NULL;
    const char *shown = comment_end ? comment_end + strlen("-->") : html;
    cmark_node *text = shown[strspn(shown, " \t\n")] ? text_node(shown) : NULL;
    if (text && cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK) {
        cmark_node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
        cmark_node_append_child(paragraph, text);
        text = paragraph;
    }
    replace(node, text);
}

/* CommonMark has no tables, but with their rows kept apart, static/tables.js can restore them. */
static void keep_table_rows(cmark_node *paragraph)
{
    cmark_node *first = cmark_node_first_child(paragraph);
    if (cmark_node_get_type(first) != CMARK_NODE_TEXT || *cmark_node_get_literal(first) != '|')
        return;
    for (cmark_node *node = first, *next; node; node = next) {
        next = cmark_node_next(node);
        if (cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK)
            replace(node, cmark_node_new(CMARK_NODE_LINEBREAK));
    }
}

char *markdown_to_html(const char *text, int level)
{
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_VALIDATE_UTF8);

    /* Gathered first, since the tree must not change under its iterator. Children come first. */
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    cmark_iter *iterator = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(iterator)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(iterator);
        cmark_node_type type = cmark_node_get_type(node);
        if (event == CMARK_EVENT_EXIT || type == CMARK_NODE_HTML_BLOCK ||
            type == CMARK_NODE_HTML_INLINE)
            g_ptr_array_add(nodes, node);
    }
    cmark_iter_free(iterator);

    int previous = level;
    for (guint i = 0; i < nodes->len; i++) {
        cmark_node *node = nodes->pdata[i];
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
            defuse_link(node);
        } else if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE) {
            defuse_html(node);
        } else if (type == CMARK_NODE_PARAGRAPH) {
            keep_table_rows(node);
        } else if (type == CMARK_NODE_HEADING) {
            /* Screen readers expect no level to be skipped. */
            previous = MIN(level + cmark_node_get_heading_level(node), previous + 1);
            cmark_node_set_heading_level(node, MIN(previous, DEEPEST_HEADING));
        }
    }
    char *html = cmark_render_html(document, CMARK_OPT_DEFAULT);
    cmark_node_free(document);
    return html;
}
