#include "readers/node.h"

#include "base/dates.h"
#include "base/numbers.h"

/* The member that the path's first name stands for. Moves `*path` to the next name. */
static const Node *take_member(const Node *node, const char **path)
{
    const char *name = *path;
    for (const Node *member = node ? node->members : NULL; member; member = member->next_member) {
        gsize i = 0;
        while (member->name[i] == name[i] && name[i])
            i++;
        if (!member->name[i] && (!name[i] || name[i] == '.')) {
            *path += i + (name[i] == '.');
            return member;
        }
    }
    return NULL;
}

const Node *node_get(const Node *node, const char *path)
{
    while (node && *path)
        node = take_member(node, &path);
    return node && node->kind < NODE_EMPTY_LIST ? node : NULL;
}

gboolean node_has(const Node *node, const char *name)
{
    return take_member(node, &name) != NULL;
}

gboolean node_has_objects(const Node *node, const char *name)
{
    node = take_member(node, &name);
    return node && (node->kind == NODE_CONTAINER || node->kind == NODE_EMPTY_LIST);
}

guint node_count(const Node *node, const char *path)
{
    guint count = 0;
    FOR_EACH_NODE(item, node, path)
        count++;
    return count;
}

static const Node *text_node(const Node *node, const char *path)
{
    node = node_get(node, path);
    return node && node->kind == NODE_TEXT ? node : NULL;
}

const char *node_text(const Node *node, const char *path)
{
    node = text_node(node, path);
    return node ? node->text : NULL;
}

const char *node_copy(Document *document, const Node *node, const char *path)
{
    node = text_node(node, path);
    return node ? document_text(document, node->text, node->length) : NULL;
}

gboolean node_is(const Node *node, const char *path, const char *text)
{
    return g_strcmp0(node_text(node, path), text) == 0;
}

gint64 node_integer(const Node *node, const char *path)
{
    node = text_node(node, path);
    return node ? g_ascii_strtoll(node->text, NULL, 10) : 0;
}

double node_number(const Node *node, const char *path)
{
    node = text_node(node, path);
    return node ? number_parse(node->text, node->length) : NAN;
}

gboolean node_is_true(const Node *node, const char *path)
{
    node = node_get(node, path);
    return node && node->kind == NODE_BOOLEAN && *node->text == 't';
}

double node_date(const Node *node, const char *path, GTimeZone *zone)
{
    node = text_node(node, path);
    return node ? date_parse(node->text, node->length, zone) : NAN;
}
