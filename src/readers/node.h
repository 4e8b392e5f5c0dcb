/* One part of a JSON or XML text. Members, elements and attributes are all nodes, and the items of
 * a JSON list are like an XML element that repeats: "steps": [a, b] is two nodes named "steps". */
#pragma once

#include "model/document.h"

typedef enum {
    NODE_CONTAINER,
    NODE_TEXT, /* or a number */
    NODE_BOOLEAN,
    NODE_EMPTY_LIST,
    NODE_NULL, /* or "" */
} NodeKind;

typedef struct Node Node;
struct Node {
    const char *name;
    const char *text; /* NULL for a container; see outline_text */
    guint length;
    guint kind : 3;
    guint is_escaped : 1;
    guint is_open : 1; /* the file is cut short or damaged inside it */
    Node *parent;
    Node *members;     /* the first child of the first name */
    Node *next_member; /* in the first child of one name, the first of the next name */
    Node *next;        /* the next sibling of the same name */
    Node *previous;    /* the one before, or for the first of them the last */
};

/* The functions below are for an outline without a vocabulary. Each takes NULL and nodes of the
 * wrong kind, and then answers "unknown". A `path` names members with dots between them
 * ("head.repo.name"), and "" is the node itself. Of a list it takes the first item. */

/* NULL also for null, "" and an empty list. */
const Node *node_get(const Node *node, const char *path);

/* Goes through the items of the list at `path`. */
#define FOR_EACH_NODE(item, node, path) \
    for (const Node *(item) = node_get(node, path); (item); (item) = (item)->next)

/* Whether it has this member, even one that is null. */
gboolean node_has(const Node *node, const char *name);

/* Whether that member is an object or a list of objects, even an empty one. */
gboolean node_has_objects(const Node *node, const char *name);

/* The number of items in the list at `path`. */
guint node_count(const Node *node, const char *path);

/* Borrowed from the outline. A number is given as it is written. */
const char *node_text(const Node *node, const char *path);
const char *node_copy(Document *document, const Node *node, const char *path);
gboolean node_is(const Node *node, const char *path, const char *text);
gint64 node_integer(const Node *node, const char *path);
double node_number(const Node *node, const char *path);
gboolean node_is_true(const Node *node, const char *path);
double node_date(const Node *node, const char *path, GTimeZone *zone);
