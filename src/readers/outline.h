/* A JSON or XML text as a tree of nodes. With a vocabulary, whatever has a name that a description
 * never mentions is passed over, so output, screenshots and coverage take no memory. Without one
 * the tree has everything, for the functions of node.h. */
#pragma once

#include <json.h>

#include "readers/node.h"
#include "readers/reader.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* The names that a description mentions. */
typedef struct {
    GHashTable *names;   /* nodes and paths point to these, and so compare names as pointers */
    gboolean everything; /* it has a wildcard */
} Vocabulary;

void vocabulary_init(Vocabulary *vocabulary);
void vocabulary_clear(Vocabulary *vocabulary);

/* Returns the vocabulary's own copy. */
const char *vocabulary_add(Vocabulary *vocabulary, const char *name);

typedef struct Outline Outline;

/* Called for each report in the file: each XML document, JSON object, or item of a top-level list.
 * The nodes hold until it returns. It returns whether to go on. */
typedef gboolean (*RootVisitor)(Outline *outline, const Node *root, gpointer data);

struct Outline {
    const Vocabulary *vocabulary; /* may be NULL */
    RootVisitor visit;
    gpointer data;
    /* Of each JSON list only the first item is wanted, and an empty list is a node too. */
    gboolean is_sample;

    GPtrArray *blocks; /* that hold the nodes and their texts */
    char *room, *room_end;
    gsize count;
    gsize effort;            /* how many nodes the paths have visited */
    GHashTable *other_names; /* that only a wildcard asks for; NULL until there is one */
    GString *scratch;
    json_tokener *tokener;
};

void outline_init(Outline *outline, const Vocabulary *vocabulary, RootVisitor visit, gpointer data);
void outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

/* These return whether the text was whole. If it was not, the document has a warning, unless it is
 * NULL, which only the first allows. Text around the reports is passed over. */
gboolean outline_read_json(Outline *outline, const Input *input, Document *document);
gboolean outline_read_xml(Outline *outline, Input *input, Document *document);

/* Reads the JSON object at `*at` and moves past it, in place of all earlier nodes. If it is not
 * whole, it is open, and `*at` is at the damage or, where it is cut short, at `end`. NULL if no
 * object starts there. A NUL must follow `end`. */
const Node *outline_read_object(Outline *outline, const char **at, const char *end);

/* Where the input's JSON starts, or NULL if it is none. */
const char *outline_find_json(const Input *input);

/* A node's text, which holds until the next call; NULL for a container. */
const char *outline_text(Outline *outline, const Node *node);

/* For the two readers above. */

/* Memory that holds as long as the nodes. */
void *outline_new_block(Outline *outline, gsize size);

static inline void *outline_allocate(Outline *outline, gsize size)
{
    size += -size % G_ALIGNOF(Node);
    if (size > (gsize)(outline->room_end - outline->room))
        return outline_new_block(outline, size);
    outline->room += size;
    return outline->room - size;
}

static inline const char *outline_copy(Outline *outline, const char *text, gsize length)
{
    char *copy = memcpy(outline_allocate(outline, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

void outline_forget_nodes(Outline *outline);

/* The name as a node keeps it, or NULL if it is not wanted. */
const char *outline_name(Outline *outline, const char *name);

/* Adds a last child to `parent`, or a node that stands alone if that is NULL. Siblings of the same
 * name are sought from the member `*from` on, or from the first if that is NULL, and `*from` is set
 * to the first of them. */
Node *outline_add(Outline *outline, Node *parent, const char *name, Node **from);

/* Gives the root to the visitor and forgets its nodes. Returns what the visitor does. */
gboolean outline_end_root(Outline *outline, const Node *root);
